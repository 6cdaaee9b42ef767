package io.secstream.scheduler;

import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;

/** A component that only takes up a place. */
final class IdleSpout extends BaseRichSpout {
  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {}

  @Override
  public void nextTuple() {}
}

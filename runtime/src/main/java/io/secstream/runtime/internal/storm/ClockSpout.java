package io.secstream.runtime.internal.storm;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.Ticker;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs an app's {@link Ticker}. It emits no tuples. */
final class ClockSpout extends BaseRichSpout {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(ClockSpout.class);

  private final KafkaAccess kafka;
  private final String planJson;
  private transient @Nullable Ticker ticker;

  ClockSpout(KafkaAccess kafka, String planJson) {
    this.kafka = kafka;
    this.planJson = planJson;
  }

  @Override
  public void open(
      Map<String, Object> config, TopologyContext context, SpoutOutputCollector collector) {
    ticker = new Ticker(kafka, PlanJson.read(planJson));
  }

  @Override
  public void nextTuple() {
    try {
      requireNonNull(ticker).step();
    } catch (InterruptException e) {
      throw e;
    } catch (KafkaException e) {
      LOG.warn("The clock cannot reach Kafka and will try again", e);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}

  @Override
  public void close() {
    if (ticker != null) {
      ticker.close();
    }
  }
}

package io.secstream.benchmarks.internal.pipeline;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Sums plaintext loads by the hour, and emits an hour once every sender's watermark is past it. */
final class HourlySumBolt extends BaseBasicBolt {
  static final String LOADS = "loads";
  static final String WATERMARKS = "watermarks";
  static final String RESULTS = "results";

  private final int senders;
  private final boolean perMeter;
  private final boolean last;
  private final HashMap<Integer, Long> watermarks = new HashMap<>();
  private final TreeMap<Long, Map<String, long[]>> hours = new TreeMap<>();

  /** The {@code last} bolt emits results; any other emits loads and watermarks for the next. */
  HourlySumBolt(int senders, boolean perMeter, boolean last) {
    this.senders = senders;
    this.perMeter = perMeter;
    this.last = last;
  }

  static Fields fieldsOf(String stream) {
    return switch (stream) {
      case LOADS -> new Fields("meter", "time", "watts");
      case WATERMARKS -> new Fields("time");
      default -> new Fields("message");
    };
  }

  @Override
  public void execute(Tuple tuple, BasicOutputCollector collector) {
    if (tuple.getSourceStreamId().equals(LOADS)) {
      add(tuple.getString(0), tuple.getLong(1), tuple.getLong(2));
      return;
    }
    watermarks.put(tuple.getSourceTask(), tuple.getLong(0));
    if (watermarks.size() == senders) {
      advanceTo(Collections.min(watermarks.values()), collector);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    for (String stream : List.of(LOADS, WATERMARKS, RESULTS)) {
      declarer.declareStream(stream, fieldsOf(stream));
    }
  }

  private void add(String meter, long timeMillis, long watts) {
    long hour = timeMillis - Math.floorMod(timeMillis, MeterLoad.HOUR_MILLIS);
    Map<String, long[]> sums = hours.computeIfAbsent(hour, absent -> new HashMap<>());
    long[] sum =
        sums.computeIfAbsent(perMeter ? meter : HourlySum.ALL_METERS, absent -> new long[1]);
    sum[0] += watts;
  }

  private void advanceTo(long watermark, BasicOutputCollector collector) {
    Map<Long, Map<String, long[]>> closed = hours.headMap(watermark - MeterLoad.HOUR_MILLIS, true);
    closed.forEach((hour, sums) -> sums.forEach((key, sum) -> emit(hour, key, sum[0], collector)));
    closed.clear();
    if (!last) {
      collector.emit(WATERMARKS, new Values(watermark));
    }
  }

  private void emit(long hour, String meter, long watts, BasicOutputCollector collector) {
    if (last) {
      collector.emit(RESULTS, new Values((Object) new PlainRecord(hour, watts, meter).toBytes()));
    } else {
      collector.emit(LOADS, new Values(meter, hour, watts));
    }
  }
}

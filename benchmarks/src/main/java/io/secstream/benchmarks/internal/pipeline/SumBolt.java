package io.secstream.benchmarks.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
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

/** Sums plaintext amounts, and emits a window once every sender's watermark is past it. */
final class SumBolt extends BaseBasicBolt {
  static final String AMOUNTS = "amounts";
  static final String WATERMARKS = "watermarks";
  static final String RESULTS = "results";

  private final MeterQuery query;
  private final int senders;
  private final boolean last;
  private final HashMap<Integer, Long> watermarks = new HashMap<>();
  private final TreeMap<Long, Map<String, long[]>> open = new TreeMap<>();

  /** The {@code last} bolt emits results; any other emits amounts and watermarks for the next. */
  SumBolt(MeterQuery query, int senders, boolean last) {
    this.query = query;
    this.senders = senders;
    this.last = last;
  }

  static Fields fieldsOf(String stream) {
    return switch (stream) {
      case AMOUNTS -> new Fields("meter", "time", "amount");
      case WATERMARKS -> new Fields("time");
      default -> new Fields("message");
    };
  }

  static Sum parseResult(byte[] message) {
    String[] cells = new String(message, UTF_8).split(",", -1);
    return new Sum(
        Long.parseLong(cells[0]), cells[1], Long.parseLong(cells[2]), Integer.parseInt(cells[3]));
  }

  @Override
  public void execute(Tuple tuple, BasicOutputCollector collector) {
    if (tuple.getSourceStreamId().equals(AMOUNTS)) {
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
    for (String stream : List.of(AMOUNTS, WATERMARKS, RESULTS)) {
      declarer.declareStream(stream, fieldsOf(stream));
    }
  }

  private void add(String meter, long timeMillis, long amount) {
    Map<String, long[]> sums =
        open.computeIfAbsent(query.summed.startMillis(timeMillis), absent -> new HashMap<>());
    long[] sum =
        sums.computeIfAbsent(query.isPerMeter() ? meter : Sum.ALL_METERS, absent -> new long[1]);
    sum[0] += amount;
  }

  private void advanceTo(long watermark, BasicOutputCollector collector) {
    boolean ranks = last && query.ranked != null;
    MeterQuery.Span window = ranks ? requireNonNull(query.ranked) : query.summed;
    while (!open.isEmpty() && open.firstKey() < window.startMillis(watermark)) {
      List<Sum> sums = removeWindow(window);
      (ranks ? Sum.ranked(sums) : sums).forEach(sum -> emit(sum, collector));
    }
    if (!last) {
      collector.emit(WATERMARKS, new Values(watermark));
    }
  }

  private List<Sum> removeWindow(MeterQuery.Span window) {
    long first = window.startMillis(open.firstKey());
    List<Sum> sums = new ArrayList<>();
    while (!open.isEmpty() && window.startMillis(open.firstKey()) == first) {
      Map.Entry<Long, Map<String, long[]>> slice = open.pollFirstEntry();
      slice
          .getValue()
          .forEach((meter, sum) -> sums.add(new Sum(slice.getKey(), meter, sum[0], Sum.UNRANKED)));
    }
    return sums;
  }

  private void emit(Sum sum, BasicOutputCollector collector) {
    if (last) {
      String message =
          sum.startMillis() + "," + sum.meter() + "," + sum.amount() + "," + sum.rank();
      collector.emit(RESULTS, new Values((Object) message.getBytes(UTF_8)));
    } else {
      collector.emit(AMOUNTS, new Values(sum.meter(), sum.startMillis(), sum.amount()));
    }
  }
}

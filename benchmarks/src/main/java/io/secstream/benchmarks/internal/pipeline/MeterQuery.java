package io.secstream.benchmarks.internal.pipeline;

import io.secstream.api.SecTopology;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.topologies.internal.smartmeter.SmartMeter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A node of the smart-meter application, with what it means in plain arithmetic. */
enum MeterQuery {
  Q1("q1_readings", Span.MINUTE, Measure.READINGS, null),
  Q2("q2_consumption", Span.MINUTE, Measure.WATTS, null),
  Q3("q3_peaks", Span.TEN_SECONDS, Measure.WATTS, Span.MINUTE),
  Q4("q4_top_consumers", Span.MONTH, Measure.WATTS, Span.MONTH),
  Q5("q5_series", Span.TEN_SECONDS, Measure.WATTS, null),
  Q6("q6_billing", Span.MONTH, Measure.COST, null),
  Q6_VERTEX("public_bills", Span.MONTH, Measure.COST, null);

  private static final long HOUR_MILLIS = 3_600_000;

  enum Span {
    TEN_SECONDS,
    MINUTE,
    MONTH;

    long startMillis(long timeMillis) {
      return switch (this) {
        case TEN_SECONDS -> timeMillis - timeMillis % 10_000;
        case MINUTE -> timeMillis - timeMillis % 60_000;
        case MONTH ->
            LocalDate.ofEpochDay(timeMillis / (24 * HOUR_MILLIS)).withDayOfMonth(1).toEpochDay()
                * (24 * HOUR_MILLIS);
      };
    }
  }

  /** With what the application's value is multiplied to give a {@link Sum#amount}. */
  private enum Measure {
    READINGS(1),
    WATTS(1000),
    COST(1000 * 100 * 60);

    final int units;

    Measure(int units) {
      this.units = units;
    }
  }

  private final String node;
  private final Measure measure;
  final Span summed;

  /** The window within which sums are ranked, if they are. */
  final @Nullable Span ranked;

  MeterQuery(String node, Span summed, Measure measure, @Nullable Span ranked) {
    this.node = node;
    this.summed = summed;
    this.measure = measure;
    this.ranked = ranked;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isPerMeter() {
    return summed == Span.MONTH;
  }

  /** The public tariff. */
  static int cents(long timeMillis) {
    long hour = timeMillis / HOUR_MILLIS % 24;
    return hour < 7 ? 12 : hour < 17 ? 18 : 30;
  }

  long amountOf(long timeMillis, long watts) {
    return switch (measure) {
      case READINGS -> 1;
      case WATTS -> watts;
      case COST -> watts * cents(timeMillis);
    };
  }

  /** An app of this name that has only this node. */
  SecTopology topology(String name) {
    SecTopology whole = SmartMeter.withPublicTariff();
    SecTopology.Builder app = SecTopology.builder(name).stream(MeterLoad.schema());
    whole.queries().stream()
        .filter(query -> query.name().equals(node))
        .forEach(query -> app.query(node, query.sql(), query.emit()));
    whole.vertices().stream()
        .filter(vertex -> vertex.name().equals(node))
        .forEach(vertex -> app.vertex(node, vertex.type(), vertex.grouping()));
    return app.build();
  }

  /** Every node's row ends in the time that it sums, perhaps a meter, and the amount. */
  Sum read(Result result) {
    if (result.failure() != null) {
      throw new RunFailedException("a result failed: " + result.failure());
    }
    List<Value> row = result.values();
    int last = row.size() - 1;
    BigDecimal amount = ((Value.Decimal) row.get(last)).value();
    return new Sum(
        ((Value.Time) row.get(isPerMeter() ? last - 2 : last - 1)).epochMillis(),
        isPerMeter() ? ((Value.Text) row.get(last - 1)).value() : Sum.ALL_METERS,
        // A bill is a quotient, which has been rounded far below these units.
        amount
            .multiply(BigDecimal.valueOf(measure.units))
            .setScale(1, RoundingMode.HALF_UP)
            .longValueExact(),
        ranked == null ? Sum.UNRANKED : ((Value.Decimal) result.key().get(0)).value().intValue());
  }

  /** The right results of a round. */
  List<Sum> answers(MeterLoad load, int round, int ticks) {
    Map<Long, long[]> totals = new TreeMap<>();
    for (int tick = 0; tick < ticks; tick++) {
      long time = load.timeMillis(round, tick);
      long[] byMeter =
          totals.computeIfAbsent(
              summed.startMillis(time), absent -> new long[isPerMeter() ? load.meters() : 1]);
      for (int meter = 0; meter < load.meters(); meter++) {
        byMeter[meter % byMeter.length] +=
            amountOf(time, MeterLoad.watts(meter, MeterLoad.level(meter, tick)));
      }
    }
    List<Sum> sums = new ArrayList<>();
    totals.forEach(
        (start, byMeter) -> {
          for (int meter = 0; meter < byMeter.length; meter++) {
            String name = isPerMeter() ? MeterLoad.name(meter) : Sum.ALL_METERS;
            sums.add(new Sum(start, name, byMeter[meter], Sum.UNRANKED));
          }
        });
    Span window = ranked;
    return window == null
        ? sums
        : sums.stream()
            .collect(Collectors.groupingBy(sum -> window.startMillis(sum.startMillis())))
            .values()
            .stream()
            .flatMap(ofWindow -> Sum.ranked(ofWindow).stream())
            .toList();
  }
}

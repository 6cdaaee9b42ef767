package io.secstream.cli.internal.demo;

import io.secstream.topologies.internal.smartmeter.MeterReading;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the smart-meter application must give, computed the obvious way, as lines of its result
 * files.
 */
final class PlainAnswers {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration SLIDE = Duration.ofMinutes(10);
  private static final int MEAN_DECIMALS = 9;

  private PlainAnswers() {}

  static Map<String, List<String>> of(List<MeterReading> readings) {
    return Map.of("hourly", hourly(readings), "last_hour", lastHour(readings));
  }

  private static List<String> hourly(List<MeterReading> readings) {
    Map<Instant, List<BigDecimal>> loads = new TreeMap<>();
    for (MeterReading reading : readings) {
      loads
          .computeIfAbsent(reading.time().truncatedTo(ChronoUnit.HOURS), hour -> new ArrayList<>())
          .add(reading.kw());
    }
    List<String> lines = new ArrayList<>(List.of("window_start,n,total,mean_kw"));
    loads.forEach(
        (hour, values) -> {
          BigDecimal total = values.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
          BigDecimal mean =
              total.divide(BigDecimal.valueOf(values.size()), MEAN_DECIMALS, RoundingMode.HALF_UP);
          lines.add(hour + "," + values.size() + "," + total + "," + mean);
        });
    return lines;
  }

  private static List<String> lastHour(List<MeterReading> readings) {
    Map<String, BigDecimal> totals = new TreeMap<>();
    for (MeterReading reading : readings) {
      Instant hour = reading.time().truncatedTo(ChronoUnit.HOURS);
      for (Instant end = hour; !end.minus(HOUR).isAfter(reading.time()); end = end.plus(SLIDE)) {
        if (reading.time().isBefore(end)) {
          totals.merge(end + "," + reading.meter(), reading.kw(), BigDecimal::add);
        }
      }
    }
    List<String> lines = new ArrayList<>(List.of("window_end,meter,total"));
    totals.forEach((key, total) -> lines.add(key + "," + total));
    return lines;
  }
}

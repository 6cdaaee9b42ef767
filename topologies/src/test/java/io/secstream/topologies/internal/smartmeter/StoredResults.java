package io.secstream.topologies.internal.smartmeter;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The results of the app that {@link StoredAppTest} stores, computed in the clear. */
final class StoredResults {
  private StoredResults() {}

  static void assertHourly(List<Result> results, List<MeterReading> readings) {
    Map<Instant, List<BigDecimal>> hours = new TreeMap<>();
    for (MeterReading reading : readings) {
      hours
          .computeIfAbsent(reading.time().truncatedTo(ChronoUnit.HOURS), hour -> new ArrayList<>())
          .add(reading.kw());
    }
    List<String> rows = new ArrayList<>();
    hours.forEach(
        (hour, loads) -> {
          BigDecimal total = loads.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
          rows.add(
              row(
                  hour,
                  loads.size(),
                  total,
                  total.divide(BigDecimal.valueOf(loads.size()), 12, RoundingMode.HALF_UP)));
        });
    assertThat(results.stream().map(StoredResults::row)).containsExactlyInAnyOrderElementsOf(rows);
  }

  static void assertLastHour(List<Result> results, List<MeterReading> readings) {
    record Key(Instant end, String meter) {}
    Map<Key, BigDecimal> totals = new HashMap<>();
    for (MeterReading reading : readings) {
      long slot = Math.floorDiv(reading.time().getEpochSecond(), 600);
      for (long end = slot + 1; end <= slot + 6; end++) {
        totals.merge(
            new Key(Instant.ofEpochSecond(end * 600), reading.meter()),
            reading.kw(),
            BigDecimal::add);
      }
    }
    List<String> rows = new ArrayList<>();
    totals.forEach((key, total) -> rows.add(row(key.end(), key.meter(), total)));
    assertThat(results.stream().map(StoredResults::row)).containsExactlyInAnyOrderElementsOf(rows);
  }

  private static String row(Result result) {
    assertThat(result.failure()).isNull();
    return row(result.values().toArray());
  }

  /** Six decimals are all that a mean is promised, and more than any sum here has. */
  private static String row(Object... values) {
    return Arrays.stream(values)
        .map(Value::from)
        .map(
            value ->
                value instanceof Value.Decimal number
                    ? number.value().setScale(6, RoundingMode.HALF_UP).toPlainString()
                    : value.toText(ZoneOffset.UTC))
        .collect(Collectors.joining(","));
  }
}

package io.secstream.cli.internal.demo;

import io.secstream.topologies.internal.smartmeter.MeterReading;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the smart-meter application must give, computed the obvious way. */
final class PlainAnswers {
  private static final Pattern LAST_ZEROS = Pattern.compile("(\\.0+|(\\.\\d*[1-9])0+)$");
  private static final Comparator<Map.Entry<String, BigDecimal>> GREATEST_FIRST =
      Map.Entry.comparingByValue(Comparator.reverseOrder());

  private final List<MeterReading> readings;

  PlainAnswers(List<MeterReading> readings) {
    this.readings = readings;
  }

  /** Whether these lines of a query's or vertex's file, without the header, are its right rows. */
  boolean match(String node, List<String> lines) {
    Stream<String> rows = lines.stream().map(line -> LAST_ZEROS.matcher(line).replaceFirst("$2"));
    // A vertex's rows of one time are in no fixed order.
    return (node.startsWith("q") ? rows : rows.sorted())
        .toList()
        .equals(rowsOf(node).map(row -> row.getKey() + "," + text(row.getValue())).toList());
  }

  private Stream<Map.Entry<String, BigDecimal>> rowsOf(String node) {
    return switch (node) {
      case "q1_readings" -> sums(each -> floor(each, 60), each -> BigDecimal.ONE);
      case "q2_consumption" -> sums(each -> floor(each, 60), MeterReading::kw);
      case "q3_peaks" -> ranked(each -> floor(each, 60) + "," + floor(each, 10));
      case "q4_top_consumers" -> ranked(PlainAnswers::account);
      case "q5_series" -> sums(each -> floor(each, 10), MeterReading::kw);
      case "use_by_hour" -> sums(each -> account(each) + "," + hour(each), MeterReading::kw);
      case "q6_billing", "public_bills", "secret_bills" ->
          sums(PlainAnswers::account, PlainAnswers::cost);
      default -> throw new IllegalArgumentException("no plain computation gives " + node);
    };
  }

  private Stream<Map.Entry<String, BigDecimal>> sums(
      Function<MeterReading, String> key, Function<MeterReading, BigDecimal> term) {
    Map<String, BigDecimal> sums = new TreeMap<>();
    readings.forEach(each -> sums.merge(key.apply(each), term.apply(each), BigDecimal::add));
    return sums.entrySet().stream();
  }

  /** Loads by their window, which starts the key, and then by size. Ties keep their keys' order. */
  private Stream<Map.Entry<String, BigDecimal>> ranked(Function<MeterReading, String> key) {
    Comparator<Map.Entry<String, BigDecimal>> byWindow =
        Comparator.comparing(row -> row.getKey().substring(0, row.getKey().indexOf(',')));
    return sums(key, MeterReading::kw).sorted(byWindow.thenComparing(GREATEST_FIRST));
  }

  private static String floor(MeterReading reading, int seconds) {
    return Instant.ofEpochSecond(reading.time().getEpochSecond() / seconds * seconds).toString();
  }

  private static String account(MeterReading reading) {
    return reading.time().toString().substring(0, "2025-01".length())
        + "-01T00:00:00Z,"
        + reading.meter();
  }

  private static int hour(MeterReading reading) {
    return reading.time().atOffset(ZoneOffset.UTC).getHour();
  }

  /** A minute of a kilowatt costs a sixtieth of 0.12, 0.18 or 0.30. */
  private static BigDecimal cost(MeterReading reading) {
    int thousandths = hour(reading) < 7 ? 2 : hour(reading) < 17 ? 3 : 5;
    return reading.kw().multiply(BigDecimal.valueOf(thousandths, 3));
  }

  private static String text(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }
}

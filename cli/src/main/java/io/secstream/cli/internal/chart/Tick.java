package io.secstream.cli.internal.chart;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A place on an axis, with its text. */
record Tick(double at, String text) {
  private static final int WANTED = 5;
  private static final int LONGEST_PLAIN_NUMBER = 11;
  private static final long[] SECONDS = {
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200
  };
  private static final int[] DAYS = {1, 2, 7, 14};
  private static final int[] MONTHS = {1, 2, 3, 6, 12, 24, 60, 120, 600, 1200, 6000, 24_000};

  /** Round numbers, of which the first and the last enclose the range. */
  static List<Tick> ofNumbers(BigDecimal least, BigDecimal greatest) {
    BigDecimal span =
        greatest.compareTo(least) > 0
            ? greatest.subtract(least)
            : greatest.abs().max(BigDecimal.ONE);
    // A picture cannot show finer steps than a double holds.
    span =
        span.max(greatest.abs().max(least.abs()).movePointLeft(12))
            .max(BigDecimal.ONE.movePointLeft(30));
    BigDecimal rough = span.divide(BigDecimal.valueOf(WANTED), MathContext.DECIMAL64);
    int exponent = rough.precision() - rough.scale() - 1;
    BigDecimal step =
        IntStream.of(1, 2, 5, 10)
            .mapToObj(digit -> BigDecimal.valueOf(digit).scaleByPowerOfTen(exponent))
            .filter(round -> round.compareTo(rough) >= 0)
            .findFirst()
            .orElseThrow()
            .stripTrailingZeros();
    List<Tick> ticks = new ArrayList<>();
    BigDecimal at = least.divide(step, 0, RoundingMode.FLOOR).multiply(step);
    for (; ticks.size() < 2 || at.subtract(step).compareTo(greatest) < 0; at = at.add(step)) {
      ticks.add(new Tick(at.doubleValue(), textOf(at)));
    }
    return ticks;
  }

  /** Round times of the zone's clock and calendar, within the range. None past 10,000 years. */
  static List<Tick> ofTimes(long fromMillis, long toMillis, ZoneId zone) {
    ZonedDateTime day = Instant.ofEpochMilli(fromMillis).atZone(zone).truncatedTo(ChronoUnit.DAYS);
    Duration rough = Duration.ofMillis(toMillis).minusMillis(fromMillis).dividedBy(WANTED);
    for (long seconds : SECONDS) {
      if (Duration.ofSeconds(seconds).compareTo(rough) >= 0) {
        String pattern = seconds < 60 ? "HH:mm:ss" : seconds < 7200 ? "HH:mm" : "d MMM HH:mm";
        return walk(day, Duration.ofSeconds(seconds), pattern, fromMillis, toMillis);
      }
    }
    for (int days : DAYS) {
      if (days > rough.toDays()) {
        return walk(day, Period.ofDays(days), "d MMM uuuu", fromMillis, toMillis);
      }
    }
    for (int months : MONTHS) {
      if (31L * months > rough.toDays()) {
        String pattern = months < 12 ? "MMM uuuu" : "uuuu";
        return walk(day.withDayOfYear(1), Period.ofMonths(months), pattern, fromMillis, toMillis);
      }
    }
    return List.of();
  }

  private static List<Tick> walk(
      ZonedDateTime start, TemporalAmount step, String pattern, long fromMillis, long toMillis) {
    // As instants, since a step past either end may not fit a long of milliseconds.
    Instant from = Instant.ofEpochMilli(fromMillis);
    Instant to = Instant.ofEpochMilli(toMillis);
    ZonedDateTime first = start;
    if (step instanceof Duration fixed) {
      first =
          start.plus(
              fixed.multipliedBy(Duration.between(start.toInstant(), from).dividedBy(fixed)));
    }
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    return Stream.iterate(first, time -> !time.toInstant().isAfter(to), time -> time.plus(step))
        .filter(time -> !time.toInstant().isBefore(from))
        .map(time -> new Tick((double) time.toInstant().toEpochMilli(), format.format(time)))
        .toList();
  }

  private static String textOf(BigDecimal number) {
    String plain = String.format(Locale.ROOT, "%,." + Math.max(0, number.scale()) + "f", number);
    String scientific = number.stripTrailingZeros().toString();
    return plain.length() <= Math.max(LONGEST_PLAIN_NUMBER, scientific.length())
        ? plain
        : scientific;
  }
}

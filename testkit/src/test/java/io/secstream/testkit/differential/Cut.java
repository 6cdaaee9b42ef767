package io.secstream.testkit.differential;

import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** A way to cut time into windows, computed with java.time alone. */
sealed interface Cut {
  /** It includes its start and excludes its end. */
  record Span(long startMillis, long endMillis) {}

  List<Span> windowsOf(long millis, ZoneId zone);

  /** What FLOOR cuts by. */
  static Cut ofUnit(String unit) {
    return switch (unit) {
      case "MINUTE" -> new Fixed(1);
      case "HOUR" -> new Fixed(60);
      case "DAY" -> new Fixed(24 * 60);
      default -> new Calendar(1, unit);
    };
  }

  /** A window starts whenever the wall clock reaches a multiple of its size. */
  record Fixed(long minutes) implements Cut {
    @Override
    public List<Span> windowsOf(long millis, ZoneId zone) {
      return List.of(holding(millis, zone));
    }

    Span holding(long millis, ZoneId zone) {
      long seconds = minutes * 60;
      NavigableSet<Long> starts = new TreeSet<>();
      for (int day = -1; day <= 1; day++) {
        Instant instant = Instant.ofEpochMilli(millis);
        ZoneOffset offset = zone.getRules().getOffset(instant.plus(Duration.ofDays(day)));
        long step = Math.floorDiv(instant.getEpochSecond() + offset.getTotalSeconds(), seconds);
        for (long near = step - 2; near <= step + 2; near++) {
          reached(LocalDateTime.ofEpochSecond(near * seconds, 0, ZoneOffset.UTC), zone)
              .forEach(start -> starts.add(start.toEpochMilli()));
        }
      }
      return new Span(starts.headSet(millis, true).last(), starts.tailSet(millis, false).first());
    }

    /** A time that the clock shows twice counts twice only for windows that fit between. */
    private List<Instant> reached(LocalDateTime wall, ZoneId zone) {
      ZoneOffsetTransition change = zone.getRules().getTransition(wall);
      if (change != null && change.isGap()) {
        return List.of(change.getInstant());
      }
      Instant first = wall.atZone(zone).toInstant();
      return change != null && minutes <= change.getDuration().abs().toMinutes()
          ? List.of(first, first.minus(change.getDuration()))
          : List.of(first);
    }
  }

  /** A window starts at each slide, and lasts a fixed number of slices. */
  record Hopping(long slideMinutes, long sizeMinutes) implements Cut {
    @Override
    public List<Span> windowsOf(long millis, ZoneId zone) {
      Fixed slices =
          new Fixed(
              BigInteger.valueOf(slideMinutes).gcd(BigInteger.valueOf(sizeMinutes)).longValue());
      List<Span> windows = new ArrayList<>();
      for (long before = millis; ; ) {
        long start = new Fixed(slideMinutes).holding(before, zone).startMillis();
        long end = start;
        for (long length = 0; length < sizeMinutes; length += slices.minutes()) {
          end = slices.holding(end, zone).endMillis();
        }
        if (end <= millis) {
          return windows;
        }
        windows.add(new Span(start, end));
        before = start - 1;
      }
    }
  }

  /** Weeks are counted from the first Monday of 1970, and the other units from its New Year. */
  record Calendar(int count, String unit) implements Cut {
    @Override
    public List<Span> windowsOf(long millis, ZoneId zone) {
      LocalDate date = Instant.ofEpochMilli(millis).atZone(zone).toLocalDate();
      boolean weeks = unit.equals("WEEK");
      ChronoUnit step = weeks ? ChronoUnit.WEEKS : ChronoUnit.MONTHS;
      int steps = count * (unit.equals("YEAR") ? 12 : unit.equals("QUARTER") ? 3 : 1);
      LocalDate origin = LocalDate.of(1970, 1, weeks ? 5 : 1);
      LocalDate first = weeks ? date.with(DayOfWeek.MONDAY) : date.withDayOfMonth(1);
      while (step.between(origin, first) % steps != 0) {
        first = first.minus(1, step);
      }
      return List.of(new Span(midnight(first, zone), midnight(first.plus(steps, step), zone)));
    }

    private static long midnight(LocalDate date, ZoneId zone) {
      return date.atStartOfDay(zone).toInstant().toEpochMilli();
    }
  }

  /** A total without a window. */
  record Endless() implements Cut {
    @Override
    public List<Span> windowsOf(long millis, ZoneId zone) {
      return List.of(new Span(0, 0));
    }
  }
}

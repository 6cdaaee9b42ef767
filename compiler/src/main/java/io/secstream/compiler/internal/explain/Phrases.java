package io.secstream.compiler.internal.explain;

import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.query.Cadence;
import io.secstream.protocol.internal.window.CalendarWindows;
import io.secstream.protocol.internal.window.HoppingWindows;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.Field;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** Amounts, lists and times as people write them. */
public final class Phrases {
  private Phrases() {}

  static String count(int amount, String noun) {
    return amount + " " + noun + (amount == 1 ? "" : "s");
  }

  /** In the app file's spelling, with the largest unit that divides it. */
  public static String duration(Duration duration) {
    for (ChronoUnit unit :
        List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS)) {
      if (duration.truncatedTo(unit).equals(duration)) {
        return duration.dividedBy(unit.getDuration())
            + unit.name().substring(0, 1).toLowerCase(Locale.ROOT);
      }
    }
    return duration.toMillis() + "ms";
  }

  /** What follows "kept". Zero has no limit. */
  public static String retention(Duration retention) {
    return retention.isZero() ? "without a limit" : "for " + duration(retention);
  }

  public static String index(HistoryPlan.Index index) {
    return index.name().toLowerCase(Locale.ROOT);
  }

  /** As in "a, b and c". There must be an item. */
  static String and(List<String> items) {
    int last = items.size() - 1;
    return last == 0
        ? items.get(0)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }

  static String sensitivity(Field field) {
    return field.sensitivity().name().toLowerCase(Locale.ROOT);
  }

  /** What follows "each" to name a window. */
  static String window(Windowing windows) {
    if (windows instanceof HoppingWindows hopping) {
      return "%s window that starts every %s"
          .formatted(duration(hopping.size()), duration(hopping.slide()));
    } else if (windows instanceof CalendarWindows calendar) {
      String span =
          calendar.months() > 0 ? count(calendar.months(), "month") : count(calendar.days(), "day");
      return switch (span) {
        case "1 day", "1 month" -> span.substring(2);
        case "7 days" -> "week";
        case "12 months" -> "year";
        default -> span;
      };
    }
    return windows instanceof Windows fixed ? duration(fixed.size()) + " window" : "endless window";
  }

  /** What follows "each" to name the span over which the cloud sums. */
  static String slice(Windowing windows) {
    return windows instanceof HoppingWindows
        ? duration(windows.grid().size()) + " slice"
        : window(windows);
  }

  /** When an open window's rows are given. */
  static String early(Cadence cadence) {
    return cadence.followsEachChange() ? "on each change" : "every " + duration(cadence.period());
  }
}

package io.secstream.compiler.internal.explain;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** Amounts as people write them. */
final class Phrases {
  private Phrases() {}

  static String count(int amount, String noun) {
    return amount + " " + noun + (amount == 1 ? "" : "s");
  }

  /** In the app file's spelling, with the largest unit that divides it. */
  static String duration(Duration duration) {
    for (ChronoUnit unit :
        List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS)) {
      if (duration.truncatedTo(unit).equals(duration)) {
        return duration.dividedBy(unit.getDuration())
            + unit.name().substring(0, 1).toLowerCase(Locale.ROOT);
      }
    }
    return duration.toMillis() + "ms";
  }
}

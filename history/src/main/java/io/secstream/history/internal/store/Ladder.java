package io.secstream.history.internal.store;

import io.secstream.history.internal.form.PartForm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The spans of time over which a part's sums are rolled up, shortest first. Each is a multiple of
 * the one before, so any range of panes is a few dozen roll-ups at most, and one more for each 256
 * days.
 *
 * @param byDevice whether each device has roll-ups of its own, or all share them
 */
record Ladder(List<Long> spans, boolean byDevice) {
  private static final List<Duration> AIMS =
      List.of(
          Duration.ofMinutes(1),
          Duration.ofHours(1),
          Duration.ofDays(1),
          Duration.ofDays(16),
          Duration.ofDays(256));

  /** Those that a part has. The last is the one for all devices, if there is one. */
  static List<Ladder> allOf(PartForm form) {
    List<Long> spans = new ArrayList<>();
    long span = form.paneMillis();
    for (Duration aim : AIMS) {
      span *= Math.max(1, aim.toMillis() / span);
      spans.add(span);
    }
    List<Ladder> ladders = new ArrayList<>();
    if (form.part().hasReadings()) {
      // A device's minute would often hold one reading.
      ladders.add(new Ladder(spans.stream().skip(1).distinct().toList(), true));
    }
    if (!form.masksGrow()) {
      ladders.add(new Ladder(spans.stream().distinct().toList(), false));
    }
    return ladders;
  }

  static long floor(long millis, long span) {
    return millis - Math.floorMod(millis, span);
  }
}

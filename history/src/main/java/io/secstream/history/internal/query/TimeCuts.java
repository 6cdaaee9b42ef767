package io.secstream.history.internal.query;

import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range of time, cut for one layout. The cloud knows only panes, so it sums those that lie wholly
 * within the range and one slice, and sends the entries of any other.
 */
record TimeCuts(List<TimeSpan> summed, List<TimeSpan> listed) {

  static final TimeSpan ALL_TIME =
      TimeSpan.newBuilder()
          .setFromMillis(ValueType.Temporal.YEAR_1_MILLIS)
          .setUntilMillis(ValueType.Temporal.YEAR_10000_MILLIS)
          .build();

  /** Only the panes that meet an extent count. With no windows, all are listed. */
  static TimeCuts of(
      TimeSpan range, List<TimeSpan> extents, long paneMillis, @Nullable Windowing windows) {
    TimeCuts cuts = new TimeCuts(new ArrayList<>(), new ArrayList<>());
    long at = Long.MIN_VALUE;
    for (TimeSpan extent : extents) {
      at = Math.max(at, floor(Math.max(extent.getFromMillis(), range.getFromMillis()), paneMillis));
      long end =
          floor(
              Math.min(extent.getUntilMillis(), range.getUntilMillis()) + paneMillis - 1,
              paneMillis);
      while (at < end && range.getFromMillis() < range.getUntilMillis()) {
        long whole =
            windows == null || at < range.getFromMillis()
                ? at
                : floor(
                    Math.min(windows.sliceOf(at).endMillis(), range.getUntilMillis()), paneMillis);
        if (whole > at) {
          cuts.summed.add(span(at, whole));
          at = whole;
        } else {
          long next = windows == null ? end : at + paneMillis;
          append(cuts.listed, at, next);
          at = next;
        }
      }
    }
    return cuts;
  }

  /** So many spans of each kind, from one of them on. */
  TimeCuts piece(int start, int size) {
    return new TimeCuts(
        summed.stream().skip(start).limit(size).toList(),
        listed.stream().skip(start).limit(size).toList());
  }

  /** Adds a span that starts no earlier than the last, and joins the two if they meet. */
  static void append(List<TimeSpan> spans, long fromMillis, long untilMillis) {
    TimeSpan last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
    if (last == null || last.getUntilMillis() < fromMillis) {
      spans.add(span(fromMillis, untilMillis));
    } else {
      spans.set(
          spans.size() - 1,
          span(last.getFromMillis(), Math.max(last.getUntilMillis(), untilMillis)));
    }
  }

  static TimeSpan span(long fromMillis, long untilMillis) {
    return TimeSpan.newBuilder().setFromMillis(fromMillis).setUntilMillis(untilMillis).build();
  }

  private static long floor(long millis, long step) {
    return millis - Math.floorMod(millis, step);
  }
}

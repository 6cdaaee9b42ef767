package io.secstream.history.internal.query;

import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.wire.Found;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A range of time, cut for one layout. The cloud knows only panes, so it sums those that lie wholly
 * within the range and one slice, and sends the entries of any other.
 */
record TimeCuts(long paneMillis, List<TimeSpan> summed, List<TimeSpan> listed) {
  static final TimeSpan ALL_TIME =
      span(ValueType.Temporal.YEAR_1_MILLIS, ValueType.Temporal.YEAR_10000_MILLIS);

  /** Holds every pane, however long, and leaves room to add one. */
  static final TimeSpan ALL_PANES = span(Long.MIN_VALUE / 4, Long.MAX_VALUE / 4);

  /** One span of entries at most, so that one call gives them all. */
  static TimeCuts listing(TimeSpan range, List<TimeSpan> extents, long paneMillis) {
    Optional<TimeSpan> wanted =
        extents.isEmpty()
            ? Optional.empty()
            : overlap(
                range,
                span(
                    extents.get(0).getFromMillis(),
                    extents.get(extents.size() - 1).getUntilMillis()));
    return new TimeCuts(
        paneMillis, List.of(), wanted.map(span -> wholePanes(span, paneMillis)).stream().toList());
  }

  /** Only the panes that meet an extent count. Empty if it would take more than so many cuts. */
  static Optional<TimeCuts> summing(
      TimeSpan range, List<TimeSpan> extents, long paneMillis, Windowing windows, long mostCuts) {
    TimeCuts cuts = new TimeCuts(paneMillis, new ArrayList<>(), new ArrayList<>());
    long at = Long.MIN_VALUE;
    long made = 0;
    for (TimeSpan wanted : overlaps(extents, range)) {
      TimeSpan panes = wholePanes(wanted, paneMillis);
      at = Math.max(at, panes.getFromMillis());
      while (at < panes.getUntilMillis()) {
        if (++made > mostCuts) {
          return Optional.empty();
        }
        long whole =
            at < range.getFromMillis()
                ? at
                : floor(
                    Math.min(windows.sliceOf(at).endMillis(), range.getUntilMillis()), paneMillis);
        if (whole > at) {
          cuts.summed.add(span(at, whole));
          at = whole;
        } else {
          append(cuts.listed, at, at + paneMillis);
          at += paneMillis;
        }
      }
    }
    return Optional.of(cuts);
  }

  /**
   * Divides time into pieces with about so many spans each, at moments that start a pane in every
   * layout. A revised result may change its layout but not its time, so it stays in its piece.
   */
  static List<TimeSpan> piecesOf(Collection<TimeCuts> layouts, int spansEach) {
    long[] starts =
        layouts.stream()
            .flatMap(cuts -> Stream.concat(cuts.summed.stream(), cuts.listed.stream()))
            .mapToLong(TimeSpan::getFromMillis)
            .sorted()
            .toArray();
    BigInteger step =
        layouts.stream()
            .map(cuts -> BigInteger.valueOf(cuts.paneMillis))
            .reduce(BigInteger.ONE, (one, other) -> one.divide(one.gcd(other)).multiply(other));
    List<TimeSpan> pieces = new ArrayList<>();
    long from = ALL_PANES.getFromMillis();
    for (int i = spansEach; i < starts.length; i += spansEach) {
      BigInteger start = BigInteger.valueOf(starts[i]);
      BigInteger until = start.subtract(start.mod(step));
      if (until.compareTo(BigInteger.valueOf(from)) > 0) {
        pieces.add(span(from, until.longValueExact()));
        from = until.longValueExact();
      }
    }
    if (starts.length > 0) {
      pieces.add(span(from, ALL_PANES.getUntilMillis()));
    }
    return pieces;
  }

  TimeCuts within(TimeSpan piece) {
    return new TimeCuts(paneMillis, overlaps(summed, piece), overlaps(listed, piece));
  }

  /** Whether a call with these spans could bring this. */
  boolean asksFor(Found found) {
    long pane = found.getEntry().getReading().getPaneStartMillis();
    return found.hasEntry()
        ? (holds(summed, pane) || holds(listed, pane))
        : found.getGroups().getGroupsList().stream()
            .allMatch(group -> holds(summed, group.getFromMillis()));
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

  private static boolean holds(List<TimeSpan> rising, long millis) {
    int place =
        Collections.binarySearch(
            rising, span(millis, millis), Comparator.comparingLong(TimeSpan::getFromMillis));
    return place >= 0 || (place < -1 && millis < rising.get(-place - 2).getUntilMillis());
  }

  private static List<TimeSpan> overlaps(List<TimeSpan> spans, TimeSpan other) {
    return spans.stream().flatMap(span -> overlap(span, other).stream()).toList();
  }

  private static Optional<TimeSpan> overlap(TimeSpan one, TimeSpan other) {
    long from = Math.max(one.getFromMillis(), other.getFromMillis());
    long until = Math.min(one.getUntilMillis(), other.getUntilMillis());
    return from < until ? Optional.of(span(from, until)) : Optional.empty();
  }

  private static TimeSpan wholePanes(TimeSpan span, long paneMillis) {
    return span(
        floor(span.getFromMillis(), paneMillis),
        floor(span.getUntilMillis() + paneMillis - 1, paneMillis));
  }

  private static long floor(long millis, long step) {
    return millis - Math.floorMod(millis, step);
  }
}

package io.secstream.cli.internal.intake;

import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells the two passes through the hour that the clocks repeat by the order of one device's rows.
 * In 01:30, 02:00, 02:30, 02:00, 02:30, 03:00, the one step back is where the clocks changed. That
 * holds only if all other steps of the device go one way, oldest or newest first.
 */
final class RowOrder {
  /** Steps of one kind: how many there are, and the first of them. */
  private static final class Steps {
    long count;
    long line;
    long millis;
    long longestBesideMillis;
  }

  /** The steps from row to row that go forward, go back, and stay. */
  private record Moves(Steps rises, Steps falls, Steps ties) {
    Moves() {
      this(new Steps(), new Steps(), new Steps());
    }

    Steps of(long stepMillis) {
      return stepMillis > 0 ? rises : stepMillis < 0 ? falls : ties;
    }
  }

  private final Moves elsewhere = new Moves();
  private final Map<ZoneOffsetTransition, Moves> withinRepeats = new HashMap<>(2);
  private @Nullable ZoneOffsetTransition lastChange;
  private @Nullable Steps awaitingNext;
  private boolean started;
  private long lastMillis;
  private long lastStepMillis;

  /**
   * Takes the device's next row.
   *
   * @param localMillis what its clock showed
   * @param change the one that repeats that time, if any
   */
  void observe(long localMillis, @Nullable ZoneOffsetTransition change, long line) {
    if (started) {
      boolean isWithin = change != null && change.equals(lastChange);
      Moves moves =
          isWithin ? withinRepeats.computeIfAbsent(change, unused -> new Moves()) : elsewhere;
      add(moves, localMillis - lastMillis, line);
    }
    started = true;
    lastMillis = localMillis;
    lastChange = change;
  }

  /** The offset of a row whose time the change repeats; null if the order leaves it open. */
  @Nullable ZoneOffset offsetOf(long line, ZoneOffsetTransition change) {
    Moves within = withinRepeats.get(change);
    if (within == null) {
      return null;
    }
    boolean oldestFirst = elsewhere.falls.count == 0 && within.falls.count <= 1;
    boolean newestFirst = elsewhere.rises.count == 0 && within.rises.count <= 1;
    if (oldestFirst == newestFirst) {
      return null;
    }
    Steps back = oldestFirst ? within.falls : within.rises;
    // A device that reports once an hour shows the same time twice.
    Steps turn = back.count == 0 && elsewhere.ties.count == 0 ? within.ties : back;
    if (turn.count != 1 || !isChangeOfClocks(turn, change)) {
      return null;
    }
    return (line < turn.line) == oldestFirst ? change.getOffsetBefore() : change.getOffsetAfter();
  }

  private void add(Moves moves, long stepMillis, long line) {
    long length = Math.abs(stepMillis);
    if (awaitingNext != null) {
      awaitingNext.longestBesideMillis = Math.max(awaitingNext.longestBesideMillis, length);
      awaitingNext = null;
    }
    Steps steps = moves.of(stepMillis);
    if (steps.count++ == 0) {
      steps.line = line;
      steps.millis = length;
      steps.longestBesideMillis = lastStepMillis;
      awaitingNext = steps;
    }
    lastStepMillis = length;
  }

  /** Two swapped rows, or a doubled one, would imply a pause far longer than those around it. */
  private static boolean isChangeOfClocks(Steps turn, ZoneOffsetTransition change) {
    long pauseMillis = change.getDuration().abs().toMillis() - turn.millis;
    return pauseMillis <= turn.millis || 2 * pauseMillis < 3 * turn.longestBesideMillis;
  }
}

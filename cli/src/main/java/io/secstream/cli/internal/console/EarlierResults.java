package io.secstream.cli.internal.console;

import io.secstream.cli.internal.run.ResultReader;

/**
 * Reads an app's results backwards, a stretch at a time. Most records only tell of progress, so the
 * last rows of long windows lie far back.
 */
final class EarlierResults {
  private static final long FIRST_STRETCH = 200;
  private static final long LONGEST_STRETCH = 50_000;

  /** About six days of a live app's commits. */
  private static final long MOST_OFFSETS = 500_000;

  private static final long MOST_ROWS = 1_000_000;

  private final ResultReader reader;
  private final RecentResults recent;
  private final long floor;
  private long reached;
  private long stretch = FIRST_STRETCH;
  private long rows;

  /** The reader must be its own. */
  EarlierResults(ResultReader reader, long beforeOffset, RecentResults recent) {
    this.reader = reader;
    this.recent = recent;
    floor = beforeOffset - MOST_OFFSETS;
    reached = beforeOffset;
  }

  /** Returns false, and reads nothing, once it has gone far enough. */
  boolean readMore() {
    if (reached <= floor
        || rows >= MOST_ROWS
        || reader.plan().resultColumns().keySet().stream().allMatch(recent::isFull)) {
      return false;
    }
    long from = Math.max(reader.oldest(), reached - stretch);
    if (from >= reached) {
      reached = floor;
      return false;
    }
    reader.readBetween(
        from,
        reached,
        result -> {
          rows++;
          recent.accept(result);
        });
    reached = from;
    stretch = Math.min(LONGEST_STRETCH, 2 * stretch);
    return true;
  }
}

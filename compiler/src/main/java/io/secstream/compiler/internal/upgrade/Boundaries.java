package io.secstream.compiler.internal.upgrade;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.EndlessWindow;

/** Where the windows of a query or vertex begin. A query without windows can begin at any pane. */
record Boundaries(Plan plan, Operator node) {
  private static final int MOST_TRIES = 500;

  boolean isEndless() {
    return node.gathers().stream().anyMatch(gather -> gather.windows() instanceof EndlessWindow);
  }

  /** The first start of a window at or after this time. */
  long nextStart(long timeMillis) {
    if (timeMillis <= ValueType.Temporal.YEAR_1_MILLIS) {
      return Long.MIN_VALUE;
    }
    if (node instanceof Operator.RunQuery run && !isEndless()) {
      return run.query().windowing(run.query().root()).nextStartMillis(timeMillis);
    }
    long pane = plan.hasSource(node.stream()) ? plan.contract(node.stream()).pane().toMillis() : 1;
    return node.vertexCode()
        .map(code -> code.steps().nextStartMillis(timeMillis))
        .orElse(timeMillis + Math.floorMod(-timeMillis, pane));
  }

  /** The first start of a window that needs no reading from before this time. */
  long firstWholeStart(long timeMillis) {
    return nextStart(reachesBack(timeMillis) ? latestStart(timeMillis - 1) + 1 : timeMillis);
  }

  /**
   * The first time at or after this at which both begin a window or, failing one, at which this
   * does.
   */
  long sharedStart(Boundaries other, long timeMillis) {
    long start = nextStart(timeMillis);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      if (other.nextStart(start) == start) {
        return start;
      }
      start = nextStart(other.nextStart(start));
    }
    return nextStart(timeMillis);
  }

  /** Whether a window that starts at this time may need readings from before it. */
  boolean reachesBack(long timeMillis) {
    return timeMillis > ValueType.Temporal.YEAR_1_MILLIS
        && latestStart(timeMillis - 1) >= timeMillis;
  }

  /** The time from which no reading matters to the windows that start before this one. */
  long needsUntil(long startMillis) {
    if (node instanceof Operator.RunQuery run) {
      Query query = run.query();
      return query.dueMillis(
          query.root(), query.windowing(query.root()).latestEndMillis(startMillis - 1));
    }
    return startMillis;
  }

  private long latestStart(long timeMillis) {
    return node instanceof Operator.RunQuery run && !isEndless()
        ? run.query().latestStartMillis(run.query().root(), timeMillis)
        : timeMillis;
  }
}

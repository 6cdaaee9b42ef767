package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.Map;
import java.util.TreeMap;

/**
 * The readings that an operator missed for lack of a table. If one comes again, that operator alone
 * takes it, and only once, so anybody may send it again any number of times.
 */
final class OwedReadings {
  private static final String MISSED = "missed/";
  private static final String MADE_UP = "made-up/";

  /** By a prefix and the operator's name. Two sets that only grow stay a few runs for each boot. */
  private final Map<String, RepeatFilter> sets = new TreeMap<>();

  boolean isEmpty() {
    return sets.isEmpty();
  }

  boolean isOwed(String operator, EnvelopeView reading) {
    return has(MISSED + operator, reading) && !has(MADE_UP + operator, reading);
  }

  /** It is remembered at least until the operator's deadline for it. */
  void owe(String operator, EnvelopeView reading, long deadlineMillis) {
    var unused = setOf(MISSED + operator).admit(reading, deadlineMillis);
  }

  /** Returns false if it cannot be remembered, and so must not count. */
  boolean settle(String operator, EnvelopeView reading, long deadlineMillis) {
    return setOf(MADE_UP + operator).admit(reading, deadlineMillis) == RepeatFilter.Verdict.FIRST;
  }

  void drain(long watermark, StateWriter state) {
    sets.forEach((name, set) -> set.drain(watermark, state.ownedBy(name)));
  }

  void restore(StateEntry entry) {
    setOf(entry.getOperator()).restore(entry.getSeen());
  }

  private boolean has(String name, EnvelopeView reading) {
    RepeatFilter set = sets.get(name);
    return set != null && set.has(reading);
  }

  private RepeatFilter setOf(String name) {
    return sets.computeIfAbsent(name, absent -> new RepeatFilter());
  }
}

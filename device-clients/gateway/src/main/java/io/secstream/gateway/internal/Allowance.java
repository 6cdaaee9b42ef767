package io.secstream.gateway.internal;

import java.util.HashMap;
import java.util.Map;

/** Bounds the work that is under way, in all and for each device. Thread-safe. */
final class Allowance {
  private final long forEach;
  private final long forAll;
  private final Map<String, Long> taken = new HashMap<>();
  private long total;

  Allowance(long forEach, long forAll) {
    this.forEach = forEach;
    this.forAll = forAll;
  }

  /** A device with nothing under way may exceed its share, or a large message could never pass. */
  synchronized void take(String user, long cost) throws Refusal {
    long own = taken.getOrDefault(user, 0L);
    if (own > 0 && own + cost > forEach) {
      throw new Refusal(Fate.OVER_ALLOWANCE, "too many of its earlier ones are still under way");
    }
    if (total + cost > forAll) {
      throw new Refusal(Fate.OVER_ALLOWANCE, "too many of all devices' are still under way");
    }
    taken.put(user, own + cost);
    total += cost;
  }

  synchronized void giveBack(String user, long cost) {
    taken.computeIfPresent(user, (same, own) -> own == cost ? null : own - cost);
    total -= cost;
  }
}

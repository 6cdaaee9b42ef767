package io.secstream.benchmarks.internal.pipeline;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * One result.
 *
 * @param startMillis the start of the time that it sums
 * @param meter {@link #ALL_METERS}, unless the query sums each
 * @param amount readings, watts, or watts times cents
 * @param rank its place in its window from 1, or {@link #UNRANKED}
 */
record Sum(long startMillis, String meter, long amount, int rank) {
  static final String ALL_METERS = "";
  static final int UNRANKED = 0;

  static final Comparator<Sum> GREATEST_FIRST =
      Comparator.comparingLong(Sum::amount)
          .reversed()
          .thenComparingLong(Sum::startMillis)
          .thenComparing(Sum::meter);

  static List<Sum> ranked(Collection<Sum> window) {
    List<Sum> ranked = new ArrayList<>();
    for (Sum sum : window.stream().sorted(GREATEST_FIRST).toList()) {
      ranked.add(new Sum(sum.startMillis, sum.meter, sum.amount, ranked.size() + 1));
    }
    return ranked;
  }
}

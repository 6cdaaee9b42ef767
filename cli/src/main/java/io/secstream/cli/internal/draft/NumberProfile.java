package io.secstream.cli.internal.draft;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The decimals and the outermost values of one column of numbers. */
final class NumberProfile {
  /** Enough to see past a few marks for missing values at either end. */
  private static final int KEPT_AT_EACH_END = 6;

  private final NavigableMap<BigDecimal, Long> lowest = new TreeMap<>();
  private final NavigableMap<BigDecimal, Long> highest = new TreeMap<>(Comparator.reverseOrder());
  private int mostDecimals;

  void observe(BigDecimal number) {
    mostDecimals = Math.max(mostDecimals, number.scale());
    keep(lowest, number);
    keep(highest, number);
  }

  int mostDecimals() {
    return mostDecimals;
  }

  /** The least and the greatest few values in rising order, each with how often it came. */
  NavigableMap<BigDecimal, Long> outermost() {
    NavigableMap<BigDecimal, Long> both = new TreeMap<>(lowest);
    both.putAll(highest);
    return both;
  }

  private static void keep(NavigableMap<BigDecimal, Long> end, BigDecimal number) {
    end.merge(number, 1L, Long::sum);
    if (end.size() > KEPT_AT_EACH_END) {
      end.pollLastEntry();
    }
  }
}

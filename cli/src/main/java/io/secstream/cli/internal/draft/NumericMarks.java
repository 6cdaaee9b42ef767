package io.secstream.cli.internal.draft;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The numbers of a column that seem to stand for a missing value, as -200 does among humidities.
 * Nothing can prove that, so the user is told of both kinds.
 *
 * @param taken those that look like a mark and lie apart from all other values
 * @param suspect those with only some of that against them, which stay values
 * @param largest the greatest magnitude but for those taken
 */
record NumericMarks(List<BigDecimal> taken, List<BigDecimal> suspect, BigDecimal largest) {
  /** Nines, and the ends of 16 and 32 bits. */
  private static final Pattern MARK_ANYWHERE =
      Pattern.compile(
          "-99(\\.9+)?|-?999+(\\.9+)?|-999\\.25|-?3276[78]|65535|-?214748364[78]|4294967295");

  /** Round numbers, and what failed thermometers and 8 bits show. */
  private static final Pattern MARK_IF_REPEATED = Pattern.compile("-[1-9]00+|-12[78]|-8888*");

  private static final Pattern PERHAPS_A_MARK = Pattern.compile("-1|-9|99(\\.9+)?|255");
  private static final BigDecimal APART_ABOVE = BigDecimal.TEN;
  private static final BigDecimal HALF = new BigDecimal("0.5");
  private static final int MOST_AT_ONE_END = 3;

  /**
   * {@code takenElsewhere} are the marks of other columns, which a dead sensor shows throughout.
   */
  static NumericMarks in(NumberProfile profile, Collection<BigDecimal> takenElsewhere) {
    NavigableMap<BigDecimal, Long> rest = profile.outermost();
    List<BigDecimal> taken = new ArrayList<>();
    List<BigDecimal> suspect = new ArrayList<>();
    // What lies at one end is judged against the values between both.
    NavigableMap<BigDecimal, Long> plain = new TreeMap<>(rest);
    List<BigDecimal> candidates = new ArrayList<>();
    peel(plain, candidates);
    peel(plain.descendingMap(), candidates);
    for (BigDecimal number : candidates) {
      boolean isKnown = takenElsewhere.stream().anyMatch(mark -> mark.compareTo(number) == 0);
      boolean repeats = rest.getOrDefault(number, 0L) > 1;
      boolean looksSure =
          isKnown
              || matches(MARK_ANYWHERE, number)
              || (repeats && matches(MARK_IF_REPEATED, number));
      if (plain.isEmpty() ? isKnown : looksSure && isApart(number, plain)) {
        taken.add(number.stripTrailingZeros());
      } else if (plain.isEmpty() ? looksSure : isSuspect(number, repeats, plain)) {
        suspect.add(number.stripTrailingZeros());
      }
    }
    taken.forEach(rest::remove);
    BigDecimal largest =
        rest.isEmpty() ? BigDecimal.ZERO : rest.firstKey().abs().max(rest.lastKey().abs());
    return new NumericMarks(taken, suspect, largest);
  }

  private static void peel(NavigableMap<BigDecimal, Long> values, List<BigDecimal> candidates) {
    for (int i = 0; i < MOST_AT_ONE_END && !values.isEmpty(); i++) {
      BigDecimal end = values.firstKey();
      if (!matches(MARK_ANYWHERE, end)
          && !matches(MARK_IF_REPEATED, end)
          && !matches(PERHAPS_A_MARK, end)) {
        return;
      }
      values.remove(end);
      candidates.add(end);
    }
  }

  /** A negative mark is far below the rest or the only negative value; a positive one towers. */
  private static boolean isApart(BigDecimal number, NavigableMap<BigDecimal, Long> others) {
    if (number.signum() > 0) {
      BigDecimal largest = others.firstKey().abs().max(others.lastKey().abs());
      return number.compareTo(largest.multiply(APART_ABOVE)) > 0;
    }
    return others.firstKey().signum() >= 0 || gap(number, others).compareTo(spread(others)) > 0;
  }

  private static boolean isSuspect(
      BigDecimal number, boolean repeats, NavigableMap<BigDecimal, Long> others) {
    boolean isOnlyNegative = number.signum() < 0 && others.firstKey().signum() >= 0;
    boolean isFar = gap(number, others).compareTo(spread(others).multiply(HALF)) > 0;
    return matches(PERHAPS_A_MARK, number)
        ? repeats && (isOnlyNegative || isFar)
        : repeats || isOnlyNegative || isFar;
  }

  private static BigDecimal gap(BigDecimal number, NavigableMap<BigDecimal, Long> others) {
    return others.firstKey().subtract(number).max(number.subtract(others.lastKey()));
  }

  private static BigDecimal spread(NavigableMap<BigDecimal, Long> values) {
    return values.lastKey().subtract(values.firstKey());
  }

  private static boolean matches(Pattern pattern, BigDecimal number) {
    return pattern.matcher(number.stripTrailingZeros().toPlainString()).matches();
  }
}

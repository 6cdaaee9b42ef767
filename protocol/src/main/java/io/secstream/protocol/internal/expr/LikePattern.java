package io.secstream.protocol.internal.expr;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A pattern of SQL's LIKE. Matching takes at most the product of the two lengths. */
public final class LikePattern {
  private static final int ANY_ONE = -1;
  private static final int ANY_RUN = -2;

  private final int[] symbols;

  private LikePattern(int[] symbols) {
    this.symbols = symbols;
  }

  /**
   * Reads a pattern, whose {@code escape} is one character or empty.
   *
   * @throws IllegalArgumentException if the pattern ends in its escape character
   */
  public static LikePattern of(String pattern, String escape) {
    IntStream.Builder symbols = IntStream.builder();
    boolean escaped = false;
    for (int symbol : pattern.codePoints().toArray()) {
      if (escaped) {
        symbols.add(symbol);
        escaped = false;
      } else if (!escape.isEmpty() && symbol == escape.codePointAt(0)) {
        escaped = true;
      } else {
        symbols.add(symbol == '%' ? ANY_RUN : symbol == '_' ? ANY_ONE : symbol);
      }
    }
    if (escaped) {
      throw new IllegalArgumentException("the pattern ends in its escape character; double it");
    }
    return new LikePattern(symbols.build().toArray());
  }

  /** The text before the first wildcard. */
  public String prefix() {
    return new String(symbols, 0, prefixLength());
  }

  /** Whether it matches just its prefix. */
  public boolean isExact() {
    return prefixLength() == symbols.length;
  }

  /** Whether it matches all that starts with its prefix, and nothing else. */
  public boolean isPrefixOnly() {
    return prefixLength() == symbols.length - 1 && symbols[symbols.length - 1] == ANY_RUN;
  }

  boolean matches(String text) {
    int[] letters = text.codePoints().toArray();
    int symbol = 0;
    int lastRun = -1;
    int runEnd = 0;
    for (int letter = 0; letter < letters.length; ) {
      if (symbol < symbols.length && symbols[symbol] == ANY_RUN) {
        lastRun = symbol++;
        runEnd = letter;
      } else if (symbol < symbols.length
          && (symbols[symbol] == ANY_ONE || symbols[symbol] == letters[letter])) {
        symbol++;
        letter++;
      } else if (lastRun >= 0) {
        symbol = lastRun + 1;
        letter = ++runEnd;
      } else {
        return false;
      }
    }
    return Arrays.stream(symbols, symbol, symbols.length).allMatch(rest -> rest == ANY_RUN);
  }

  private int prefixLength() {
    return (int) Arrays.stream(symbols).takeWhile(symbol -> symbol >= 0).count();
  }
}

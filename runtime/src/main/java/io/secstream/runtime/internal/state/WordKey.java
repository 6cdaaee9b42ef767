package io.secstream.runtime.internal.state;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Four words as a map key, which is quicker to fill, hash and compare than a {@link ByteKey}. It is
 * comparable so that chosen collisions cannot slow a hash map down.
 */
public final class WordKey implements Comparable<WordKey> {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final Comparator<WordKey> ORDER =
      Comparator.<WordKey>comparingLong(key -> key.first)
          .thenComparingLong(key -> key.second)
          .thenComparingLong(key -> key.third)
          .thenComparingLong(key -> key.fourth);

  private long first;
  private long second;
  private long third;
  private long fourth;

  /** Reuses this key for a look-up. One that a map holds must not be reused. */
  public WordKey probe(long first, long second, long third, long fourth) {
    this.first = first;
    this.second = second;
    this.third = third;
    this.fourth = fourth;
    return this;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WordKey key
        && first == key.first
        && second == key.second
        && third == key.third
        && fourth == key.fourth;
  }

  @Override
  public int hashCode() {
    long mixed =
        first
            + Long.rotateLeft(second, 13)
            + Long.rotateLeft(third, 29)
            + Long.rotateLeft(fourth, 47);
    return Long.hashCode(Long.hashCode(mixed) * GOLDEN_RATIO);
  }

  @Override
  public int compareTo(WordKey other) {
    return ORDER.compare(this, other);
  }
}

package io.secstream.crypto.internal.symmetric;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Big-endian numbers of whole 64-bit words that wrap around. No branch depends on a value. */
public final class Words {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final int TWO_WORDS = 2 * Long.BYTES;

  private Words() {}

  public static long get(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  public static void set(byte[] bytes, int at, long word) {
    LONGS.set(bytes, at, word);
  }

  /** Adds the number at {@code from} to that at {@code to}. */
  public static void add(byte[] target, int to, byte[] source, int from, int widthBytes) {
    accumulate(target, to, source, from, widthBytes, 0);
  }

  public static void subtract(byte[] target, int to, byte[] source, int from, int widthBytes) {
    accumulate(target, to, source, from, widthBytes, -1);
  }

  /**
   * Each signed number times the {@link CheckFactor}, plus its mask less the next mask, back to
   * back. It goes through all numbers for each word, since the JIT makes much more of long loops
   * than of many short ones.
   */
  public static byte[] telescope(
      long[] signed, byte[] masks, int from, int strideBytes, int widthBytes) {
    if (widthBytes == TWO_WORDS && strideBytes == TWO_WORDS) {
      return telescopeTwoWords(signed, masks, from);
    }
    byte[] sums = new byte[Math.multiplyExact(signed.length, widthBytes)];
    // What each number still adds to the words above.
    long[] rest = signed.clone();
    for (int word = widthBytes - Long.BYTES; word >= 0; word -= Long.BYTES) {
      long factor = word == widthBytes - Long.BYTES ? CheckFactor.VALUE : 1;
      long mask = get(masks, from + word);
      for (int i = 0; i < rest.length; i++) {
        long next = get(masks, from + word + (i + 1) * strideBytes);
        long low = rest[i] * factor;
        long masked = low + mask;
        long sum = masked - next;
        set(sums, i * widthBytes + word, sum);
        rest[i] =
            Math.multiplyHigh(rest[i], factor)
                + carry(low, mask, masked)
                - carry(sum, next, masked);
        mask = next;
      }
    }
    return sums;
  }

  /** The number's two's complement, cut or extended to the width. */
  public static byte[] of(BigInteger signed, int widthBytes) {
    byte[] minimal = signed.toByteArray();
    byte[] words = new byte[widthBytes];
    Arrays.fill(words, (byte) (signed.signum() >> 1));
    int kept = Math.min(minimal.length, widthBytes);
    System.arraycopy(minimal, minimal.length - kept, words, widthBytes - kept, kept);
    return words;
  }

  /** The narrowest width in one pass. Constant strides let the JIT drop most bounds checks. */
  private static byte[] telescopeTwoWords(long[] signed, byte[] masks, int from) {
    byte[] sums = new byte[Math.multiplyExact(signed.length, TWO_WORDS)];
    long maskHigh = get(masks, from);
    long maskLow = get(masks, from + Long.BYTES);
    for (int i = 0; i < signed.length; i++) {
      int at = i * TWO_WORDS;
      long nextHigh = get(masks, from + TWO_WORDS + at);
      long nextLow = get(masks, from + TWO_WORDS + Long.BYTES + at);
      long low = signed[i] * CheckFactor.VALUE;
      long high = Math.multiplyHigh(signed[i], CheckFactor.VALUE);
      long masked = low + maskLow;
      long sum = masked - nextLow;
      long carried = carry(low, maskLow, masked) - carry(sum, nextLow, masked);
      set(sums, at, high + maskHigh - nextHigh + carried);
      set(sums, at + Long.BYTES, sum);
      maskHigh = nextHigh;
      maskLow = nextLow;
    }
    return sums;
  }

  /**
   * With all bits of {@code flip} set, adds the source's complement and one, which subtracts it.
   */
  private static void accumulate(
      byte[] target, int to, byte[] source, int from, int widthBytes, long flip) {
    long carry = flip & 1;
    for (int at = widthBytes - Long.BYTES; at >= 0; at -= Long.BYTES) {
      long x = get(target, to + at);
      long y = get(source, from + at) ^ flip;
      long sum = x + y + carry;
      carry = carry(x, y, sum);
      set(target, to + at, sum);
    }
  }

  private static long carry(long x, long y, long sum) {
    return ((x & y) | ((x | y) & ~sum)) >>> 63;
  }
}

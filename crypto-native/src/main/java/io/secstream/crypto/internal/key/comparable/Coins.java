package io.secstream.crypto.internal.key.comparable;

import io.secstream.crypto.internal.primitive.Hmac;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** A repeatable random stream: HMAC(label ‖ 0), HMAC(label ‖ 1), … with four-byte counters. */
public final class Coins {
  private final Hmac function;
  private final byte[] label;
  private byte[] block = new byte[0];
  private int used;
  private int counter;

  public Coins(Hmac function, byte[] label) {
    this.function = function;
    this.label = label;
  }

  public byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    for (int i = 0; i < count; i++) {
      if (used == block.length) {
        block = function.of(label, ByteBuffer.allocate(Integer.BYTES).putInt(counter++).array());
        used = 0;
      }
      bytes[i] = block[used++];
    }
    return bytes;
  }

  boolean flip() {
    return bytes(1)[0] < 0;
  }

  /** Uniform from 0 to bound − 1. */
  BigInteger below(BigInteger bound) {
    int bits = bound.subtract(BigInteger.ONE).bitLength();
    while (true) {
      BigInteger candidate = new BigInteger(1, bytes((bits + 7) / 8)).shiftRight(-bits & 7);
      if (candidate.compareTo(bound) < 0) {
        return candidate;
      }
    }
  }

  /** Uniform among the multiples of 2⁻⁵³ in (0, 1]. */
  double fraction() {
    return (double) ((ByteBuffer.wrap(bytes(Long.BYTES)).getLong() >>> 11) + 1) * 0x1p-53;
  }
}

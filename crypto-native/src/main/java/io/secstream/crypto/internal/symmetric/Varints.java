package io.secstream.crypto.internal.symmetric;

import io.secstream.crypto.InvalidCiphertextException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** Unsigned 64-bit numbers in seven bits a byte, lowest first, as in Protocol Buffers. */
final class Varints {
  static final int MAX_BYTES = 10;

  private Varints() {}

  static void write(ByteBuffer out, long number) {
    long rest = number;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out.put((byte) (rest | 0x80));
    }
    out.put((byte) rest);
  }

  /** Throws {@link BufferUnderflowException} if the number is cut off. */
  static long read(ByteBuffer in) {
    long number = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = in.get();
      number |= (next & 0x7FL) << shift;
      if (next >= 0 && (shift < 63 || next <= 1)) {
        return number;
      }
    }
    throw new InvalidCiphertextException("An id list holds a number of more than 64 bits");
  }

  static long readAtMost(ByteBuffer in, long limit) {
    long number = read(in);
    if (number < 0 || number > limit) {
      throw new InvalidCiphertextException("An id list is damaged, or too long");
    }
    return number;
  }
}

package io.secstream.runtime.internal.sums;

import io.secstream.crypto.InvalidCiphertextException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/** Adds packed columns that are not encrypted: big-endian two's complement, in 32-bit words. */
final class PlainAdder implements Adder {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private final int widthBytes;

  PlainAdder(int widthBytes) {
    this.widthBytes = widthBytes;
  }

  @Override
  public boolean accepts(byte[] buffer, int offset, int length) {
    return length == widthBytes;
  }

  @Override
  public Total resume(byte[] sum) {
    if (sum.length != widthBytes) {
      throw new InvalidCiphertextException("It has " + sum.length + " bytes, not " + widthBytes);
    }
    Words total = new Words();
    total.accumulate(sum, 0, 1);
    return total;
  }

  @Override
  public Total newTotal() {
    return new Words();
  }

  @Override
  public List<byte[]> read(List<Total> totals) {
    return totals.stream().map(total -> ((Words) total).bytes.clone()).toList();
  }

  private final class Words implements Total {
    private final byte[] bytes = new byte[widthBytes];

    @Override
    public Adder adder() {
      return PlainAdder.this;
    }

    @Override
    public void add(ReadingColumns reading, int column) {
      accumulate(reading.buffer(), reading.columnStart(column), 1);
    }

    @Override
    public void add(Total other) {
      accumulate(((Words) other).bytes, 0, 1);
    }

    @Override
    public void subtract(ReadingColumns reading, int column) {
      accumulate(reading.buffer(), reading.columnStart(column), -1);
    }

    @Override
    public void subtract(Total other) {
      accumulate(((Words) other).bytes, 0, -1);
    }

    private void accumulate(byte[] buffer, int offset, int sign) {
      long carry = 0;
      for (int at = widthBytes - Integer.BYTES; at >= 0; at -= Integer.BYTES) {
        carry += word(bytes, at) + sign * word(buffer, offset + at);
        WORDS.set(bytes, at, (int) carry);
        carry >>= Integer.SIZE;
      }
    }
  }

  private static long word(byte[] buffer, int offset) {
    return Integer.toUnsignedLong((int) WORDS.get(buffer, offset));
  }
}

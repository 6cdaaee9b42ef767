package io.secstream.crypto.internal.kernel;

import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.loader.NativeBackend;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/** The kernel's table of the powers of one public base. Thread-safe. */
public final class PowerTable {
  private final Ring ring;
  private final int exponentBytes;
  private final ByteBuffer table;

  public PowerTable(Ring ring, BigInteger base, int exponentBytes) {
    int sizeBytes = Calls.ss_table_bytes(ring.memory(), exponentBytes);
    if (sizeBytes == 0) {
      throw new IllegalArgumentException("An exponent cannot have " + exponentBytes + " bytes");
    }
    this.ring = ring;
    this.exponentBytes = exponentBytes;
    this.table = Ring.allocate(sizeBytes);
    byte[] baseBytes = FixedWidth.encode(base, ring.numberBytes());
    Ring.check(Calls.ss_table_init(ring.memory(), baseBytes, exponentBytes, table));
  }

  /** The base raised to each exponent. */
  public List<byte[]> powers(List<byte[]> exponents) {
    for (byte[] exponent : exponents) {
      if (exponent.length != exponentBytes) {
        throw new IllegalArgumentException(
            "An exponent has %d bytes, not %d".formatted(exponent.length, exponentBytes));
      }
    }
    int count = exponents.size();
    byte[] batch = Batch.join(exponents, exponentBytes);
    byte[] powers = Batch.allocate(count, ring.numberBytes());
    Ring.check(Calls.ss_table_power(ring.memory(), table, batch, exponentBytes, count, powers));
    return Batch.split(powers, ring.numberBytes());
  }

  private static final class Calls {
    static {
      NativeBackend.bind(Calls.class);
    }

    static native int ss_table_bytes(ByteBuffer ring, int exponentBytes);

    static native int ss_table_init(
        ByteBuffer ring, byte[] base, int exponentBytes, ByteBuffer table);

    static native int ss_table_power(
        ByteBuffer ring,
        ByteBuffer table,
        byte[] exponents,
        int exponentBytes,
        int count,
        byte[] powers);
  }
}

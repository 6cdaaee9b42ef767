package io.secstream.crypto.internal.key.paillier;

import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.kernel.Batch;
import io.secstream.crypto.internal.kernel.Ring;
import io.secstream.crypto.internal.loader.NativeBackend;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/** Encryption in the C kernel, with a table of the base's powers. */
final class KernelMasking implements Masking {
  private final Ring ring;
  private final int ciphertextBytes;
  private final ByteBuffer table;

  KernelMasking(PaillierPublicKey key, Backend backend) {
    ring = new Ring(key.modulus(), backend);
    ciphertextBytes = key.ciphertextBytes();
    table = Ring.allocate(Calls.ss_table_bytes(ring.memory()));
    Calls.ss_table_init(ring.memory(), FixedWidth.encode(key.base(), ciphertextBytes), table);
  }

  @Override
  public int lanes() {
    return ring.lanes();
  }

  @Override
  public List<byte[]> masks(List<byte[]> exponents) {
    int count = exponents.size();
    byte[] masks = Batch.allocate(count, ciphertextBytes);
    Calls.ss_table_power(
        ring.memory(), table, Batch.join(exponents, ring.rootBytes() / 2), count, masks);
    return Batch.split(masks, ciphertextBytes);
  }

  @Override
  public List<byte[]> encrypt(List<BigInteger> plaintexts, List<byte[]> masks) {
    int count = plaintexts.size();
    int width = ring.rootBytes();
    List<byte[]> encoded = plaintexts.stream().map(m -> FixedWidth.encode(m, width)).toList();
    byte[] ciphertexts = Batch.allocate(count, ciphertextBytes);
    Calls.ss_encrypt(
        ring.memory(),
        Batch.join(encoded, width),
        Batch.join(masks.subList(0, count), ciphertextBytes),
        count,
        ciphertexts);
    return Batch.split(ciphertexts, ciphertextBytes);
  }

  private static final class Calls {
    static {
      NativeBackend.bind(Calls.class);
    }

    static native int ss_table_bytes(ByteBuffer ring);

    static native void ss_table_init(ByteBuffer ring, byte[] base, ByteBuffer table);

    static native void ss_table_power(
        ByteBuffer ring, ByteBuffer table, byte[] exponents, int count, byte[] powers);

    static native void ss_encrypt(
        ByteBuffer ring, byte[] plaintexts, byte[] masks, int count, byte[] ciphertexts);
  }
}

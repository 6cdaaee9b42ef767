package io.secstream.crypto.internal.key.paillier;

import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.kernel.Batch;
import io.secstream.crypto.internal.kernel.PowerTable;
import io.secstream.crypto.internal.kernel.Ring;
import io.secstream.crypto.internal.loader.NativeBackend;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/** Encryption in the C kernel, with a table of the base's powers. */
final class KernelMasking implements Masking {
  private final Ring ring;
  private final int ciphertextBytes;
  private final PowerTable table;

  KernelMasking(PaillierPublicKey key, Backend backend) {
    ring = Ring.moduloSquare(key.modulus(), backend);
    ciphertextBytes = key.ciphertextBytes();
    table = new PowerTable(ring, key.base(), key.randomnessBits() / Byte.SIZE);
  }

  @Override
  public int lanes() {
    return ring.lanes();
  }

  @Override
  public List<byte[]> masks(List<byte[]> exponents) {
    return table.powers(exponents);
  }

  @Override
  public List<byte[]> encrypt(List<BigInteger> plaintexts, List<byte[]> masks) {
    int count = plaintexts.size();
    int width = ring.rootBytes();
    List<byte[]> encoded = plaintexts.stream().map(m -> FixedWidth.encode(m, width)).toList();
    byte[] ciphertexts = Batch.allocate(count, ciphertextBytes);
    Ring.check(
        Calls.ss_encrypt(
            ring.memory(),
            Batch.join(encoded, width),
            Batch.join(masks.subList(0, count), ciphertextBytes),
            count,
            ciphertexts));
    return Batch.split(ciphertexts, ciphertextBytes);
  }

  private static final class Calls {
    static {
      NativeBackend.bind(Calls.class);
    }

    static native int ss_encrypt(
        ByteBuffer ring, byte[] plaintexts, byte[] masks, int count, byte[] ciphertexts);
  }
}

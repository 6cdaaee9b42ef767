package io.secstream.crypto.internal.key.paillier;

import io.secstream.crypto.Backend;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.kernel.Batch;
import io.secstream.crypto.internal.kernel.Ring;
import io.secstream.crypto.internal.loader.NativeBackend;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/** Decryption in the C kernel. */
final class KernelUnmasking implements Unmasking {
  private static final int NOT_A_CIPHERTEXT = 2;

  private final Ring p;
  private final Ring q;
  private final byte[] weights;
  private final byte[] orders;
  private final int orderBytes;

  KernelUnmasking(PrivateNumbers key, Backend backend) {
    p = Ring.moduloSquare(key.p(), backend);
    q = Ring.moduloSquare(key.q(), backend);
    weights =
        pair(
            Unmasking.weight(key.p(), key.pOrder(), key.q()),
            Unmasking.weight(key.q(), key.qOrder(), key.p()),
            p.rootBytes());
    orderBytes = key.pOrder().bitLength() / Byte.SIZE;
    orders = pair(key.pOrder(), key.qOrder(), orderBytes);
  }

  private static byte[] pair(BigInteger first, BigInteger second, int widthBytes) {
    return Batch.join(
        List.of(FixedWidth.encode(first, widthBytes), FixedWidth.encode(second, widthBytes)),
        widthBytes);
  }

  @Override
  public List<BigInteger> decrypt(List<byte[]> ciphertexts) {
    int count = ciphertexts.size();
    int plaintextBytes = 2 * p.rootBytes();
    byte[] batch = Batch.join(ciphertexts, 2 * plaintextBytes);
    byte[] plaintexts = Batch.allocate(count, plaintextBytes);
    int status =
        Calls.ss_decrypt(
            p.memory(),
            q.memory(),
            orders,
            orderBytes,
            weights,
            batch,
            count,
            plaintexts,
            p.workspace());
    if (status == NOT_A_CIPHERTEXT) {
      throw Unmasking.notACiphertext();
    }
    Ring.check(status);
    return Batch.split(plaintexts, plaintextBytes).stream().map(FixedWidth::decode).toList();
  }

  private static final class Calls {
    static {
      NativeBackend.bind(Calls.class);
    }

    static native int ss_decrypt(
        ByteBuffer p,
        ByteBuffer q,
        byte[] orders,
        int orderBytes,
        byte[] weights,
        byte[] ciphertexts,
        int count,
        byte[] plaintexts,
        ByteBuffer workspace);
  }
}

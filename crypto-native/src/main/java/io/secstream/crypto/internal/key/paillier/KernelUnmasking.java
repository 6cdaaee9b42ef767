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
  private static final int NOT_INVERTIBLE = 2;

  private static final ThreadLocal<ByteBuffer> WORKSPACE =
      ThreadLocal.withInitial(() -> Ring.allocate(0));

  private final Ring p;
  private final Ring q;
  private final byte[] weights;
  private final int workspaceBytes;

  KernelUnmasking(PrivateNumbers key, Backend backend) {
    p = new Ring(key.p(), backend);
    q = new Ring(key.q(), backend);
    int width = p.rootBytes();
    weights =
        Batch.join(
            List.of(
                FixedWidth.encode(Unmasking.weight(key.p(), key.q()), width),
                FixedWidth.encode(Unmasking.weight(key.q(), key.p()), width)),
            width);
    workspaceBytes = Calls.ss_workspace_bytes(p.memory());
  }

  @Override
  public List<BigInteger> decrypt(List<byte[]> ciphertexts) {
    if (WORKSPACE.get().capacity() < workspaceBytes) {
      WORKSPACE.set(Ring.allocate(workspaceBytes));
    }
    int count = ciphertexts.size();
    int plaintextBytes = 2 * p.rootBytes();
    byte[] batch = Batch.join(ciphertexts, 2 * plaintextBytes);
    byte[] plaintexts = Batch.allocate(count, plaintextBytes);
    int status =
        Calls.ss_decrypt(
            p.memory(), q.memory(), weights, batch, count, plaintexts, WORKSPACE.get());
    if (status == NOT_INVERTIBLE) {
      throw Unmasking.notInvertible();
    }
    Ring.check(status);
    return Batch.split(plaintexts, plaintextBytes).stream().map(FixedWidth::decode).toList();
  }

  private static final class Calls {
    static {
      NativeBackend.bind(Calls.class);
    }

    static native int ss_workspace_bytes(ByteBuffer prime);

    static native int ss_decrypt(
        ByteBuffer p,
        ByteBuffer q,
        byte[] weights,
        byte[] ciphertexts,
        int count,
        byte[] plaintexts,
        ByteBuffer workspace);
  }
}

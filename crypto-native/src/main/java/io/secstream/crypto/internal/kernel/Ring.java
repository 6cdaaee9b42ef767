package io.secstream.crypto.internal.kernel;

import com.sun.jna.Pointer;
import io.secstream.crypto.Backend;
import io.secstream.crypto.CryptoException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.loader.NativeBackend;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** The kernel's numbers modulo the square of a root; secstream_kernel.h has the contract. */
public final class Ring {
  private static final int ALIGNMENT_BYTES = 64;

  private final ByteBuffer memory;
  private final int rootBytes;
  private final int lanes;

  public Ring(BigInteger root, Backend backend) {
    backend.requireAvailable();
    Pointer handle = NativeBackend.named(backend.id()).handle();
    rootBytes = root.bitLength() / Byte.SIZE;
    lanes = Calls.ss_lanes(handle);
    memory = allocate(Calls.ss_ring_bytes(handle));
    check(Calls.ss_ring_init(memory, handle, FixedWidth.encode(root, rootBytes), rootBytes));
  }

  /** Memory that the kernel can use. The garbage collector frees it. */
  public static ByteBuffer allocate(int sizeBytes) {
    return ByteBuffer.allocateDirect(sizeBytes + 2 * ALIGNMENT_BYTES).alignedSlice(ALIGNMENT_BYTES);
  }

  /** Fails unless an {@code ss_status} is {@code SS_OK}. */
  public static void check(int status) {
    if (status != 0) {
      throw new CryptoException("The native kernel refused a call with status " + status);
    }
  }

  /** The {@code ss_ring}. */
  public ByteBuffer memory() {
    return memory;
  }

  public int rootBytes() {
    return rootBytes;
  }

  /** How many numbers the back end works on side by side. */
  public int lanes() {
    return lanes;
  }

  private static final class Calls {
    static {
      NativeBackend.bind(Calls.class);
    }

    static native int ss_lanes(Pointer backend);

    static native int ss_ring_bytes(Pointer backend);

    static native int ss_ring_init(ByteBuffer ring, Pointer backend, byte[] root, int rootBytes);
  }
}

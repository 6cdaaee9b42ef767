package io.secstream.crypto.internal.kernel;

import com.sun.jna.Pointer;
import io.secstream.crypto.Backend;
import io.secstream.crypto.CryptoException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.loader.NativeBackend;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** The kernel's numbers modulo a root or its square; secstream_kernel.h has the contract. */
public final class Ring {
  private static final int ALIGNMENT_BYTES = 64;
  private static final int ROOT_BYTES_STEP = 8;

  private static final ThreadLocal<ByteBuffer> WORKSPACE =
      ThreadLocal.withInitial(() -> allocate(0));

  private final ByteBuffer memory;
  private final int rootBytes;
  private final int digits;
  private final int lanes;
  private final int driftBits;
  private final int loadDrift;
  private final int workspaceBytes;

  private Ring(BigInteger root, int digits, Backend backend) {
    backend.requireAvailable();
    Pointer handle = NativeBackend.named(backend.id()).handle();
    this.digits = digits;
    rootBytes = ((root.bitLength() - 1) / (ROOT_BYTES_STEP * Byte.SIZE) + 1) * ROOT_BYTES_STEP;
    lanes = Calls.ss_lanes(handle);
    memory = allocate(Calls.ss_ring_bytes(handle));
    check(
        Calls.ss_ring_init(memory, handle, FixedWidth.encode(root, rootBytes), rootBytes, digits));
    driftBits = Calls.ss_drift_bits(memory);
    loadDrift = Calls.ss_load_drift(memory);
    workspaceBytes = Calls.ss_workspace_bytes(memory);
  }

  public static Ring modulo(BigInteger root, Backend backend) {
    return new Ring(root, 1, backend);
  }

  public static Ring moduloSquare(BigInteger root, Backend backend) {
    return new Ring(root, 2, backend);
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

  public int numberBytes() {
    return digits * rootBytes;
  }

  /** Montgomery's radix is 2 to this. */
  public int driftBits() {
    return driftBits;
  }

  /** How often {@code ss_multiply} divides a product of so many factors by the radix. */
  public long drift(int factors) {
    return (1L + loadDrift) * factors - 1;
  }

  /** The calling thread's workspace, large enough for this ring. */
  public ByteBuffer workspace() {
    if (WORKSPACE.get().capacity() < workspaceBytes) {
      WORKSPACE.set(allocate(workspaceBytes));
    }
    return WORKSPACE.get();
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

    static native int ss_ring_init(
        ByteBuffer ring, Pointer backend, byte[] root, int rootBytes, int digits);

    static native int ss_drift_bits(ByteBuffer ring);

    static native int ss_load_drift(ByteBuffer ring);

    static native int ss_workspace_bytes(ByteBuffer ring);
  }
}

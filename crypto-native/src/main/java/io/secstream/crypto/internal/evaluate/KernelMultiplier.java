package io.secstream.crypto.internal.evaluate;

import io.secstream.crypto.Backend;
import io.secstream.crypto.internal.kernel.Ring;
import io.secstream.crypto.internal.loader.NativeBackend;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Products in the C kernel. */
final class KernelMultiplier implements Multiplier {
  /** Enough to hide the cost of a call, and few enough to stay in the processor's cache. */
  private static final int FACTORS_PER_CALL = 256;

  /** By thread and not by adder, since there are many adders and most are idle. */
  private static final ThreadLocal<Staging> STAGING = ThreadLocal.withInitial(Staging::new);

  private final Ring ring;
  private final int widthBytes;
  private final int driftBits;

  KernelMultiplier(BigInteger modulus, Backend backend) {
    this.ring = new Ring(modulus, backend);
    this.widthBytes = 2 * ring.rootBytes();
    this.driftBits = Calls.ss_drift_bits(ring.memory());
  }

  @Override
  public int driftBits() {
    return driftBits;
  }

  @Override
  public List<byte[]> multiply(List<List<byte[]>> factorLists) {
    List<byte[]> products = new ArrayList<>(factorLists.size());
    while (products.size() < factorLists.size()) {
      int start = products.size();
      int end = start;
      int factors = 0;
      while (end < factorLists.size() && (factors < FACTORS_PER_CALL || end % ring.lanes() != 0)) {
        factors += factorLists.get(end++).size();
      }
      call(factorLists.subList(start, end), factors, products);
    }
    return products;
  }

  private void call(List<List<byte[]>> factorLists, int factorCount, List<byte[]> products) {
    int[] lengths = new int[factorLists.size()];
    Staging staging = STAGING.get();
    staging.reserve(factorCount * widthBytes, lengths.length * widthBytes);
    int offset = 0;
    for (int i = 0; i < lengths.length; i++) {
      lengths[i] = factorLists.get(i).size();
      for (byte[] factor : factorLists.get(i)) {
        staging.in.put(offset, factor, 0, widthBytes);
        offset += widthBytes;
      }
    }
    Ring.check(
        Calls.ss_multiply(
            ring.memory(), staging.in, factorCount, lengths, lengths.length, staging.out));
    for (int i = 0; i < lengths.length; i++) {
      byte[] product = new byte[widthBytes];
      staging.out.get(i * widthBytes, product);
      products.add(product);
    }
  }

  /** Native buffers, which spare the copy that JNA makes of an array. */
  private static final class Staging {
    ByteBuffer in = Ring.allocate(0);
    ByteBuffer out = Ring.allocate(0);

    void reserve(int inBytes, int outBytes) {
      in = atLeast(in, inBytes);
      out = atLeast(out, outBytes);
    }

    private static ByteBuffer atLeast(ByteBuffer buffer, int sizeBytes) {
      return buffer.capacity() >= sizeBytes ? buffer : Ring.allocate(sizeBytes + sizeBytes / 2);
    }
  }

  private static final class Calls {
    static {
      NativeBackend.bind(Calls.class);
    }

    static native int ss_drift_bits(ByteBuffer ring);

    static native int ss_multiply(
        ByteBuffer ring,
        ByteBuffer factors,
        int factorCount,
        int[] lengths,
        int count,
        ByteBuffer products);
  }
}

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

  KernelMultiplier(BigInteger modulus, Backend backend) {
    this.ring = Ring.moduloSquare(modulus, backend);
    this.widthBytes = ring.numberBytes();
  }

  @Override
  public int driftBits() {
    return ring.driftBits();
  }

  @Override
  public List<byte[]> multiply(List<List<byte[]>> factorLists) {
    return inBatches(
        factorLists,
        (in, factorCount, lengths, out) ->
            Calls.ss_multiply(ring.memory(), in, factorCount, lengths, lengths.length, out));
  }

  @Override
  public long drift(int factors) {
    return ring.drift(factors);
  }

  @Override
  public List<byte[]> pack(List<List<byte[]>> factorLists, int slotBits) {
    return inBatches(
        factorLists,
        (in, factorCount, lengths, out) ->
            Calls.ss_pack(ring.memory(), in, factorCount, lengths, lengths.length, slotBits, out));
  }

  private List<byte[]> inBatches(List<List<byte[]>> factorLists, Operation operation) {
    List<byte[]> products = new ArrayList<>(factorLists.size());
    while (products.size() < factorLists.size()) {
      int start = products.size();
      int end = start;
      int factors = 0;
      while (end < factorLists.size() && (factors < FACTORS_PER_CALL || end % ring.lanes() != 0)) {
        factors += factorLists.get(end++).size();
      }
      call(operation, factorLists.subList(start, end), factors, products);
    }
    return products;
  }

  private void call(
      Operation operation, List<List<byte[]>> factorLists, int factorCount, List<byte[]> products) {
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
    Ring.check(operation.run(staging.in, factorCount, lengths, staging.out));
    for (int i = 0; i < lengths.length; i++) {
      byte[] product = new byte[widthBytes];
      staging.out.get(i * widthBytes, product);
      products.add(product);
    }
  }

  private interface Operation {
    int run(ByteBuffer factors, int factorCount, int[] lengths, ByteBuffer products);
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

    static native int ss_pack(
        ByteBuffer ring,
        ByteBuffer factors,
        int factorCount,
        int[] lengths,
        int count,
        int slotBits,
        ByteBuffer products);

    static native int ss_multiply(
        ByteBuffer ring,
        ByteBuffer factors,
        int factorCount,
        int[] lengths,
        int count,
        ByteBuffer products);
  }
}

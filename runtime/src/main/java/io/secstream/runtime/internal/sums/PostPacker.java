package io.secstream.runtime.internal.sums;

import com.google.protobuf.ByteString;
import io.secstream.crypto.evaluate.PaillierAdder;
import io.secstream.crypto.evaluate.PaillierPacker;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.protocol.internal.wire.PackedSums;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Packs Paillier sums after encryption. A shift costs the cloud a squaring for each bit, which is
 * much less than the decryption that it saves the trusted tier.
 */
public final class PostPacker {
  /** The system property with which a benchmark shows what packing gains. */
  public static final String OFF_SWITCH = "secstream.unpacked";

  /** With fewer in a pack, the shifts and the check cost more than they save. */
  private static final int LEAST_PER_PACK = 4;

  private final SecureRandom random = new SecureRandom();
  private final PaillierPublicKey key;
  private final PaillierAdder adder;
  private final PaillierPacker packer;

  PostPacker(PaillierPublicKey key, PaillierAdder adder) {
    this.key = key;
    this.adder = adder;
    this.packer = new PaillierPacker(key);
  }

  /** A product of garbage can be no ciphertext at all. */
  public boolean accepts(byte[] sum) {
    return key.accepts(sum, 0, sum.length);
  }

  /** The packs and their check, if they are worth it. The caller says which sums they hold. */
  public Optional<PackedSums.Builder> pack(List<byte[]> sums, int slotBits) {
    int capacity = packer.capacity(slotBits);
    if (Math.min(sums.size(), capacity) < LEAST_PER_PACK || Boolean.getBoolean(OFF_SWITCH)) {
      return Optional.empty();
    }
    // Packs of equal length keep the kernel's lanes equally busy.
    int perPack = divideUp(sums.size(), divideUp(sums.size(), capacity));
    List<List<byte[]>> packs = new ArrayList<>();
    for (int start = 0; start < sums.size(); start += perPack) {
      packs.add(sums.subList(start, Math.min(sums.size(), start + perPack)));
    }
    List<Integer> weights = random.ints(sums.size()).boxed().toList();
    return Optional.of(
        PackedSums.newBuilder()
            .setSlotBits(slotBits)
            .setPerPack(perPack)
            .addAllPacks(packer.pack(packs, slotBits).stream().map(ByteString::copyFrom).toList())
            .addAllWeights(weights)
            .setCheck(ByteString.copyFrom(weightedTotal(sums, weights))));
  }

  /** For each bit of the weights, the total of the sums that have it, shifted to that bit. */
  private byte[] weightedTotal(List<byte[]> sums, List<Integer> weights) {
    List<PaillierAdder.Sum> byBit = Stream.generate(adder::newSum).limit(Integer.SIZE).toList();
    for (int i = 0; i < sums.size(); i++) {
      for (int bits = weights.get(i); bits != 0; bits &= bits - 1) {
        byBit.get(Integer.numberOfTrailingZeros(bits)).add(sums.get(i), 0);
      }
    }
    return packer.pack(List.of(adder.read(byBit)), 1).get(0);
  }

  private static int divideUp(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
  }
}

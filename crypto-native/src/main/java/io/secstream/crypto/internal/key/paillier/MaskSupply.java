package io.secstream.crypto.internal.key.paillier;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Makes random masks, each for one caller. No lock is held while they are computed. */
public final class MaskSupply {
  private final Masking masking;
  private final int exponentBytes;
  private final SecureRandom random = new SecureRandom();

  /** Masks from lanes that would have idled, so that single encryptions run at batch speed. */
  private final Queue<byte[]> surplus = new ConcurrentLinkedQueue<>();

  public MaskSupply(Masking masking, int exponentBytes) {
    this.masking = masking;
    this.exponentBytes = exponentBytes;
  }

  public List<byte[]> take(int count) {
    List<byte[]> masks = new ArrayList<>(count);
    byte[] spare;
    while (masks.size() < count && (spare = surplus.poll()) != null) {
      masks.add(spare);
    }
    int missing = count - masks.size();
    if (missing > 0) {
      List<byte[]> fresh = compute(missing + Math.floorMod(-missing, masking.lanes()));
      masks.addAll(fresh.subList(0, missing));
      surplus.addAll(fresh.subList(missing, fresh.size()));
    }
    return masks;
  }

  private List<byte[]> compute(int count) {
    List<byte[]> exponents = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      byte[] exponent = new byte[exponentBytes];
      random.nextBytes(exponent);
      exponents.add(exponent);
    }
    return masking.masks(exponents);
  }
}

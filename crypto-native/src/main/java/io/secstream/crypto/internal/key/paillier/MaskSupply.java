package io.secstream.crypto.internal.key.paillier;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Hands out random masks, each to one caller, once. No lock is held while masks are computed. */
public final class MaskSupply {
  private static final int POOL_CAPACITY = 16_384;

  /** Small enough that other threads see precomputed masks soon. */
  private static final int PRECOMPUTE_BATCH = 64;

  private final Masking masking;
  private final int exponentBytes;
  private final SecureRandom random = new SecureRandom();
  private final LinkedBlockingQueue<byte[]> pool = new LinkedBlockingQueue<>(POOL_CAPACITY);

  /** Masks from lanes that would have idled, so that single encryptions run at batch speed. */
  private final Queue<byte[]> surplus = new ConcurrentLinkedQueue<>();

  public MaskSupply(Masking masking, int exponentBytes) {
    this.masking = masking;
    this.exponentBytes = exponentBytes;
  }

  public List<byte[]> take(int count) {
    List<byte[]> masks = new ArrayList<>(count);
    pool.drainTo(masks, count);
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

  /** Adds up to so many masks to the pool, and says how many it added. */
  public int precompute(int count) {
    int added = 0;
    while (added < count && pool.remainingCapacity() > 0) {
      for (byte[] mask : compute(Math.min(count - added, PRECOMPUTE_BATCH))) {
        added += pool.offer(mask) ? 1 : 0;
      }
    }
    return added;
  }

  public int pooled() {
    return pool.size();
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

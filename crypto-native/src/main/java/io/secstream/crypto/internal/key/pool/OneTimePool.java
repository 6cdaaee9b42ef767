package io.secstream.crypto.internal.key.pool;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntFunction;

/**
 * Random values made ahead of time, each handed to one caller, once. It lives in memory only, and
 * holds no lock while values are computed.
 *
 * @param <T> what one encryption needs
 */
public final class OneTimePool<T> {
  /** Small enough that other threads see precomputed values soon. */
  private static final int BATCH = 32;

  private final IntFunction<List<T>> fresh;
  private final LinkedBlockingQueue<T> pool;

  /** A pool that asks the function for so many fresh values at a time. */
  public OneTimePool(int capacity, IntFunction<List<T>> fresh) {
    this.fresh = fresh;
    this.pool = new LinkedBlockingQueue<>(capacity);
  }

  /** So many values, computed now as far as the pool lacks them. */
  public List<T> take(int count) {
    List<T> values = new ArrayList<>(count);
    pool.drainTo(values, count);
    if (values.size() < count) {
      values.addAll(fresh.apply(count - values.size()));
    }
    return values;
  }

  /** Adds up to so many values, and says how many it added. */
  public int precompute(int count) {
    int added = 0;
    int wanted;
    while ((wanted = Math.min(count - added, pool.remainingCapacity())) > 0) {
      for (T value : fresh.apply(Math.min(wanted, BATCH))) {
        added += pool.offer(value) ? 1 : 0;
      }
    }
    return added;
  }

  public int size() {
    return pool.size();
  }
}

package io.secstream.crypto.internal.evaluate;

import java.util.ArrayList;
import java.util.List;

/**
 * A product modulo N² that is worked out lazily.
 *
 * <p>Its value is the product of its factors times R^drift, where R is the multiplier's radix.
 * Montgomery multiplication divides by R at every step; counting those divisions and undoing them
 * once, on reading, saves converting each ciphertext. Factors are never changed, so products share
 * them freely.
 */
public final class Product {
  /** A drift is undone digit by digit, so that a key needs only a few cached powers of R. */
  private static final int DRIFT_DIGIT_BITS = 6;

  private static final long DRIFT_DIGIT_MASK = (1L << DRIFT_DIGIT_BITS) - 1;

  /** Adding a sum to itself doubles its drift, which must not overflow. */
  private static final long MAX_SHARED_DRIFT = 1L << 24;

  private final ProductQueue queue;
  private List<byte[]> factors = List.of();
  private long drift;

  public Product(ProductQueue queue) {
    this.queue = queue;
  }

  /** Multiplies by a number that nobody will change. */
  public void multiply(byte[] factor) {
    append(factor, 0);
    queue.flushIfFull();
  }

  /** Multiplies by the value that another product of the same queue has now. */
  public void multiply(Product other) {
    if (other.factors.isEmpty()) {
      return;
    }
    if (other.drift > MAX_SHARED_DRIFT) {
      other.correct();
    }
    if (other.factors.size() > 1) {
      queue.flush();
    }
    append(other.factors.get(0), other.drift);
    queue.flushIfFull();
  }

  /** Queues the factors that bring the drift to zero at the next flush. */
  public void correct() {
    CiphertextGroup group = queue.group();
    long owed = factors.size() > 1 || drift != 0 ? drift + group.drift(factors.size()) : 0;
    for (int shift = 0; owed >>> shift != 0; shift += DRIFT_DIGIT_BITS) {
      long part = owed & (DRIFT_DIGIT_MASK << shift);
      if (part != 0) {
        // The correction is a factor too, and pays for its own drift.
        long exponent = part + group.drift(2) - group.drift(1);
        append(group.radixPower(exponent), -exponent);
      }
    }
    queue.flushIfFull();
  }

  /** The value, which the caller must not change. Flushes the queue if need be. */
  public byte[] exactValue() {
    correct();
    if (factors.size() > 1) {
      queue.flush();
    }
    return factors.isEmpty() ? queue.group().one() : factors.get(0);
  }

  List<byte[]> factors() {
    return factors;
  }

  /** Replaces the factors with what the multiplier made of them. */
  void collapse(byte[] product) {
    drift += queue.group().drift(factors.size());
    factors = List.of(product);
  }

  private void append(byte[] factor, long factorDrift) {
    drift += factorDrift;
    if (factors.isEmpty()) {
      factors = List.of(factor);
      return;
    }
    if (factors.size() == 1) {
      byte[] first = factors.get(0);
      factors = new ArrayList<>();
      factors.add(first);
      queue.enlist(this);
    }
    factors.add(factor);
    queue.countMultiplication();
  }
}

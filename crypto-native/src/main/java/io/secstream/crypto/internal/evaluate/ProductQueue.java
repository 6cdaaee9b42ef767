package io.secstream.crypto.internal.evaluate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The products that have multiplications waiting, and the choice of when to do them. */
public final class ProductQueue {
  // Each product costs half a multiplication extra per flush, so a batch grows with the number of
  // products in it, for as long as it stays in the processor's caches.
  private static final int MIN_BATCH = 512;
  private static final int MAX_BATCH = 4096;
  private static final int BATCH_PER_PRODUCT = 8;

  private static final Comparator<Product> LONGEST_FIRST =
      (a, b) -> Integer.compare(b.factors().size(), a.factors().size());

  private final CiphertextGroup group;
  private List<Product> waiting = new ArrayList<>();
  private int multiplications;

  public ProductQueue(CiphertextGroup group) {
    this.group = group;
  }

  /** Leaves every product with at most one factor. */
  public void flush() {
    if (waiting.isEmpty()) {
      return;
    }
    waiting.sort(LONGEST_FIRST);
    List<byte[]> results =
        group.multiplier().multiply(waiting.stream().map(Product::factors).toList());
    for (int i = 0; i < results.size(); i++) {
      waiting.get(i).collapse(results.get(i));
    }
    waiting = new ArrayList<>();
    multiplications = 0;
  }

  CiphertextGroup group() {
    return group;
  }

  void enlist(Product product) {
    waiting.add(product);
  }

  void countMultiplication() {
    multiplications++;
  }

  void flushIfFull() {
    if (multiplications >= MIN_BATCH
        && multiplications >= Math.min(MAX_BATCH, BATCH_PER_PRODUCT * waiting.size())) {
      flush();
    }
  }
}

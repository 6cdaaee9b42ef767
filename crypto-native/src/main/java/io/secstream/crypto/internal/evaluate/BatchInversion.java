package io.secstream.crypto.internal.evaluate;

import java.util.ArrayList;
import java.util.List;

/**
 * Inverts many products for the price of one inversion and three multiplications each, since 1/a =
 * b/(ab). Pairing them up as a tree makes each level one batch.
 */
public final class BatchInversion {
  private BatchInversion() {}

  /** The inverses, in order. The given products keep their values. */
  public static List<Product> invert(ProductQueue queue, List<Product> products) {
    if (products.size() <= 1) {
      return products.stream().map(product -> invertOne(queue, product)).toList();
    }
    List<Product> pairs = new ArrayList<>();
    for (int i = 0; i < products.size(); i += 2) {
      pairs.add(timesPartner(queue, products.get(i), products, i));
    }
    List<Product> pairInverses = invert(queue, pairs);
    List<Product> inverses = new ArrayList<>();
    for (int i = 0; i < products.size(); i++) {
      inverses.add(timesPartner(queue, pairInverses.get(i / 2), products, i));
    }
    return inverses;
  }

  private static Product invertOne(ProductQueue queue, Product product) {
    Product inverse = new Product(queue);
    inverse.multiply(queue.group().invert(product.exactValue()));
    return inverse;
  }

  /** The factor times the product that is paired with the one at the index, if there is one. */
  private static Product timesPartner(
      ProductQueue queue, Product factor, List<Product> products, int index) {
    Product result = new Product(queue);
    result.multiply(factor);
    int partner = index ^ 1;
    if (partner < products.size()) {
      result.multiply(products.get(partner));
    }
    return result;
  }
}

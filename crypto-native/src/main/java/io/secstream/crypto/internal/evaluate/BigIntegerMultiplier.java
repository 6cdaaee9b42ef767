package io.secstream.crypto.internal.evaluate;

import io.secstream.crypto.internal.format.FixedWidth;
import java.math.BigInteger;
import java.util.List;

/** Exact products in plain Java. */
record BigIntegerMultiplier(BigInteger modulusSquared) implements Multiplier {
  @Override
  public int driftBits() {
    return 0;
  }

  @Override
  public List<byte[]> multiply(List<List<byte[]>> factorLists) {
    return factorLists.stream().map(this::product).toList();
  }

  private byte[] product(List<byte[]> factors) {
    BigInteger product = BigInteger.ONE;
    for (byte[] factor : factors) {
      product = product.multiply(FixedWidth.decode(factor)).mod(modulusSquared);
    }
    return FixedWidth.encode(product, factors.get(0).length);
  }
}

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

  @Override
  public long drift(int factors) {
    return 0;
  }

  @Override
  public List<byte[]> pack(List<List<byte[]>> factorLists, int slotBits) {
    BigInteger shift = BigInteger.ONE.shiftLeft(slotBits);
    return factorLists.stream().map(factors -> packed(factors, shift)).toList();
  }

  private byte[] packed(List<byte[]> factors, BigInteger shift) {
    BigInteger product = BigInteger.ONE;
    for (int slot = factors.size() - 1; slot >= 0; slot--) {
      BigInteger shifted = product.modPow(shift, modulusSquared);
      product = shifted.multiply(FixedWidth.decode(factors.get(slot))).mod(modulusSquared);
    }
    return FixedWidth.encode(product, factors.get(0).length);
  }

  private byte[] product(List<byte[]> factors) {
    BigInteger product = BigInteger.ONE;
    for (byte[] factor : factors) {
      product = product.multiply(FixedWidth.decode(factor)).mod(modulusSquared);
    }
    return FixedWidth.encode(product, factors.get(0).length);
  }
}

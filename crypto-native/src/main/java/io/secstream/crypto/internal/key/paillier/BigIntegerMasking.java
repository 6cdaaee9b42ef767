package io.secstream.crypto.internal.key.paillier;

import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.format.FixedWidth;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Encryption in plain Java. Its timing depends on the secret exponent. */
final class BigIntegerMasking implements Masking {
  private final PaillierPublicKey key;
  private final BigInteger modulusSquared;

  BigIntegerMasking(PaillierPublicKey key) {
    this.key = key;
    this.modulusSquared = key.modulus().pow(2);
  }

  @Override
  public int lanes() {
    return 1;
  }

  @Override
  public List<byte[]> masks(List<byte[]> exponents) {
    return exponents.stream()
        .map(exponent -> key.base().modPow(FixedWidth.decode(exponent), modulusSquared))
        .map(mask -> FixedWidth.encode(mask, key.ciphertextBytes()))
        .toList();
  }

  @Override
  public List<byte[]> encrypt(List<BigInteger> plaintexts, List<byte[]> masks) {
    List<byte[]> ciphertexts = new ArrayList<>();
    for (int i = 0; i < plaintexts.size(); i++) {
      BigInteger bare = plaintexts.get(i).multiply(key.modulus()).add(BigInteger.ONE);
      BigInteger masked = bare.multiply(FixedWidth.decode(masks.get(i))).mod(modulusSquared);
      ciphertexts.add(FixedWidth.encode(masked, key.ciphertextBytes()));
    }
    return ciphertexts;
  }
}

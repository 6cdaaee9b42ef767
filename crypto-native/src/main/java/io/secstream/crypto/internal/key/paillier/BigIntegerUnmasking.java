package io.secstream.crypto.internal.key.paillier;

import static java.math.BigInteger.ONE;

import io.secstream.crypto.internal.format.FixedWidth;
import java.math.BigInteger;
import java.util.List;

/** Decryption in plain Java. Its timing depends on the private key. */
final class BigIntegerUnmasking implements Unmasking {
  private final BigInteger modulus;
  private final Half first;
  private final Half second;

  BigIntegerUnmasking(PrivateNumbers key) {
    this.modulus = key.modulus();
    this.first = new Half(key.p(), key.pOrder(), key.q());
    this.second = new Half(key.q(), key.qOrder(), key.p());
  }

  @Override
  public List<BigInteger> decrypt(List<byte[]> ciphertexts) {
    return ciphertexts.stream()
        .map(FixedWidth::decode)
        .map(ciphertext -> first.term(ciphertext).add(second.term(ciphertext)).mod(modulus))
        .toList();
  }

  private static final class Half {
    private final BigInteger prime;
    private final BigInteger order;
    private final BigInteger cofactor;
    private final BigInteger weight;

    Half(BigInteger prime, BigInteger order, BigInteger cofactor) {
      this.prime = prime;
      this.order = order;
      this.cofactor = cofactor;
      this.weight = Unmasking.weight(prime, order, cofactor);
    }

    BigInteger term(BigInteger ciphertext) {
      BigInteger[] digits = ciphertext.modPow(order, prime.pow(2)).divideAndRemainder(prime);
      if (!digits[1].equals(ONE)) {
        throw Unmasking.notACiphertext();
      }
      return digits[0].multiply(weight).mod(prime).multiply(cofactor);
    }
  }
}

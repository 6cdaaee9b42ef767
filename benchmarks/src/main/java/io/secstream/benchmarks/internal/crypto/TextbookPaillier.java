package io.secstream.benchmarks.internal.crypto;

import static java.math.BigInteger.ONE;

import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.key.paillier.PrivateNumbers;
import io.secstream.crypto.key.PaillierPrivateKey;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;

/** The baseline: Paillier as one writes it on BigInteger, with g = N + 1 and CRT decryption. */
final class TextbookPaillier implements Paillier {
  private final SecureRandom random = new SecureRandom();
  private final int ciphertextBytes;
  private final BigInteger modulus;
  private final BigInteger modulusSquared;
  private final Prime p;
  private final Prime q;

  TextbookPaillier(PaillierPrivateKey key) {
    PrivateNumbers numbers = PrivateNumbers.decode(key.toBytes().reveal());
    ciphertextBytes = key.publicKey().ciphertextBytes();
    modulus = numbers.modulus();
    modulusSquared = modulus.pow(2);
    p = new Prime(numbers.p(), numbers.p().pow(2), numbers.q().modInverse(numbers.p()));
    q = new Prime(numbers.q(), numbers.q().pow(2), numbers.p().modInverse(numbers.q()));
  }

  @Override
  public List<byte[]> encrypt(List<BigInteger> plaintexts) {
    return plaintexts.stream().map(this::encryptOne).toList();
  }

  @Override
  public List<byte[]> add(byte[] ciphertexts, int sumCount) {
    BigInteger[] sums = new BigInteger[sumCount];
    Arrays.fill(sums, ONE);
    for (int i = 0; i < ciphertexts.length / ciphertextBytes; i++) {
      BigInteger term = new BigInteger(1, ciphertexts, i * ciphertextBytes, ciphertextBytes);
      sums[i % sumCount] = sums[i % sumCount].multiply(term).mod(modulusSquared);
    }
    return Arrays.stream(sums).map(sum -> FixedWidth.encode(sum, ciphertextBytes)).toList();
  }

  @Override
  public List<BigInteger> decrypt(List<byte[]> ciphertexts) {
    return ciphertexts.stream().map(FixedWidth::decode).map(this::decryptOne).toList();
  }

  private byte[] encryptOne(BigInteger plaintext) {
    BigInteger mask = new BigInteger(modulus.bitLength(), random).modPow(modulus, modulusSquared);
    BigInteger ciphertext = plaintext.multiply(modulus).add(ONE).multiply(mask).mod(modulusSquared);
    return FixedWidth.encode(ciphertext, ciphertextBytes);
  }

  private BigInteger decryptOne(BigInteger ciphertext) {
    BigInteger modP = p.residue(ciphertext);
    BigInteger modQ = q.residue(ciphertext);
    BigInteger multiple = modP.subtract(modQ).multiply(p.inverseOfOther).mod(p.value);
    BigInteger plaintext = multiple.multiply(q.value).add(modQ);
    return plaintext.shiftLeft(1).compareTo(modulus) > 0 ? plaintext.subtract(modulus) : plaintext;
  }

  private record Prime(BigInteger value, BigInteger square, BigInteger inverseOfOther) {
    BigInteger residue(BigInteger ciphertext) {
      BigInteger logarithm = ciphertext.modPow(value.subtract(ONE), square).divide(value);
      return logarithm.multiply(inverseOfOther).negate().mod(value);
    }
  }
}

package io.secstream.crypto.internal.key.paillier;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.crypto.tink.subtle.Hkdf;
import io.secstream.crypto.CryptoException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.format.PaillierKeyFormat;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.util.function.Predicate;

/**
 * Turns a seed into a Paillier key. Stored seeds depend on this procedure, so it can never change;
 * docs/schemes.md specifies it.
 */
public final class KeyDerivation {
  private static final int MIN_SEED_BYTES = 16;

  /** Drawn beyond the size of N, so that the remainder modulo N is as good as uniform. */
  private static final int SURPLUS_BITS = 128;

  private static final BigInteger FOUR = BigInteger.valueOf(4);

  private final byte[] seed;
  private final String prefix;

  private KeyDerivation(byte[] seed, String scheme, int modulusBits) {
    if (seed.length < MIN_SEED_BYTES) {
      throw new InvalidKeyMaterialException(
          "A Paillier seed needs at least %d bytes, not %d".formatted(MIN_SEED_BYTES, seed.length));
    }
    this.seed = seed;
    this.prefix = "secstream/" + scheme + "/1/" + modulusBits + "/";
  }

  public static PrivateNumbers derive(byte[] seed, int modulusBits) {
    KeyDerivation source = new KeyDerivation(seed, "paillier", modulusBits);
    BigInteger p = PrimeSearch.first(source.start("p", modulusBits / 2), FOUR, any -> true);
    BigInteger q = PrimeSearch.first(source.start("q", modulusBits / 2), FOUR, partnerOf(p));
    BigInteger modulus = p.multiply(q);
    BigInteger x = source.draw("x", modulusBits + SURPLUS_BITS);
    BigInteger base = x.pow(2).negate().mod(modulus).modPow(modulus, modulus.pow(2));
    return PrivateNumbers.standard(p, q, base);
  }

  /** Each prime has a secret order of its own: one for both would let anyone factor N. */
  public static PrivateNumbers deriveSubgroup(byte[] seed, int modulusBits) {
    KeyDerivation source = new KeyDerivation(seed, "paillier-subgroup", modulusBits);
    int orderBits = PaillierKeyFormat.orderBits(modulusBits);
    BigInteger pOrder = PrimeSearch.first(source.start("alpha-p", orderBits), FOUR, any -> true);
    BigInteger qOrder =
        PrimeSearch.first(source.start("alpha-q", orderBits), FOUR, other -> !other.equals(pOrder));
    BigInteger p = primeWithOrder(source.start("p", modulusBits / 2), pOrder, any -> true);
    BigInteger q = primeWithOrder(source.start("q", modulusBits / 2), qOrder, partnerOf(p));
    BigInteger modulus = p.multiply(q);
    BigInteger cofactor = p.subtract(ONE).multiply(q.subtract(ONE)).divide(pOrder.multiply(qOrder));
    BigInteger x = source.draw("x", modulusBits + SURPLUS_BITS);
    BigInteger base = x.modPow(cofactor, modulus).modPow(modulus, modulus.pow(2));
    return new PrivateNumbers(p, q, base, pOrder, qOrder);
  }

  /** A prime that is 3 modulo 4, and 1 modulo the order. */
  private static BigInteger primeWithOrder(
      BigInteger start, BigInteger order, Predicate<BigInteger> suitable) {
    BigInteger step = order.multiply(FOUR);
    BigInteger residue = order.multiply(TWO).add(ONE);
    return PrimeSearch.first(start.add(residue.subtract(start).mod(step)), step, suitable);
  }

  private static Predicate<BigInteger> partnerOf(BigInteger p) {
    return q -> q.subtract(ONE).gcd(p.subtract(ONE)).equals(TWO);
  }

  /** The top two bits give N its full length; the low two make the number 3 modulo 4. */
  private BigInteger start(String name, int bits) {
    return draw(name, bits).setBit(bits - 1).setBit(bits - 2).setBit(1).setBit(0);
  }

  private BigInteger draw(String name, int bits) {
    byte[] info = (prefix + name).getBytes(US_ASCII);
    try {
      return FixedWidth.decode(
          Hkdf.computeHkdf("HMACSHA256", seed, new byte[0], info, bits / Byte.SIZE));
    } catch (GeneralSecurityException e) {
      throw new CryptoException("This Java platform cannot run HKDF-SHA256", e);
    }
  }
}

package io.secstream.crypto.internal.key.paillier;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.crypto.tink.subtle.Hkdf;
import io.secstream.crypto.CryptoException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.internal.format.FixedWidth;
import java.math.BigInteger;
import java.security.GeneralSecurityException;

/**
 * Turns a seed into a Paillier key. Stored seeds depend on this procedure, so it can never change;
 * docs/cryptography.md specifies it.
 */
public final class KeyDerivation {
  private static final int MIN_SEED_BYTES = 16;

  /** Drawn beyond the size of N, so that the remainder modulo N is as good as uniform. */
  private static final int SURPLUS_BITS = 128;

  private KeyDerivation() {}

  public static PrivateNumbers derive(byte[] seed, int modulusBits) {
    if (seed.length < MIN_SEED_BYTES) {
      throw new InvalidKeyMaterialException(
          "A Paillier seed needs at least %d bytes, not %d".formatted(MIN_SEED_BYTES, seed.length));
    }
    BigInteger p = PrimeSearch.first(start(seed, modulusBits, "p"), candidate -> true);
    BigInteger q =
        PrimeSearch.first(
            start(seed, modulusBits, "q"),
            candidate -> candidate.subtract(ONE).gcd(p.subtract(ONE)).equals(TWO));
    BigInteger modulus = p.multiply(q);
    BigInteger x = draw(seed, modulusBits, "x", modulusBits + SURPLUS_BITS);
    BigInteger base = x.pow(2).negate().mod(modulus).modPow(modulus, modulus.pow(2));
    return new PrivateNumbers(p, q, base);
  }

  /** The top two bits give N its full length; the low two make the number 3 modulo 4. */
  private static BigInteger start(byte[] seed, int modulusBits, String name) {
    int bits = modulusBits / 2;
    return draw(seed, modulusBits, name, bits)
        .setBit(bits - 1)
        .setBit(bits - 2)
        .setBit(1)
        .setBit(0);
  }

  private static BigInteger draw(byte[] seed, int modulusBits, String name, int bits) {
    byte[] info = ("secstream/paillier/1/" + modulusBits + "/" + name).getBytes(US_ASCII);
    try {
      return FixedWidth.decode(
          Hkdf.computeHkdf("HMACSHA256", seed, new byte[0], info, bits / Byte.SIZE));
    } catch (GeneralSecurityException e) {
      throw new CryptoException("This Java platform cannot run HKDF-SHA256", e);
    }
  }
}

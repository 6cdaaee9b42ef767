package io.secstream.crypto.evaluate;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.format.KeyFingerprint;
import io.secstream.crypto.internal.format.PaillierKeyFormat;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * The public half of a Paillier key, enough to encrypt and to add.
 *
 * <p>A ciphertext is (1 + mN)·base<sup>a</sup> mod N² for a fresh random a, as proposed by Damgård,
 * Jurik and Nielsen. It reveals nothing of m. It is not authenticated: whoever has this key can
 * make a ciphertext, or shift the value in one.
 *
 * <p>In the subgroup variant the base has a secret order of 512 bits, which makes a shorter and
 * both encryption and decryption faster. It also assumes that this subgroup is hard to recognise.
 */
public final class PaillierPublicKey {

  private final BigInteger modulus;
  private final BigInteger base;
  private final boolean subgroup;
  private final byte[] modulusSquared;

  private PaillierPublicKey(BigInteger modulus, BigInteger base, boolean subgroup) {
    this.subgroup = subgroup;
    this.modulus = modulus;
    this.base = base;
    this.modulusSquared = FixedWidth.encode(modulus.pow(2), 2 * modulus.bitLength() / Byte.SIZE);
  }

  /**
   * Reads what {@link #toBytes} wrote.
   *
   * @throws io.secstream.crypto.InvalidKeyMaterialException if the bytes are no public key
   */
  public static PaillierPublicKey parse(byte[] bytes) {
    PaillierKeyFormat.Contents contents = PaillierKeyFormat.PUBLIC.decode(bytes);
    BigInteger modulus = contents.numbers().get(0);
    BigInteger base = contents.numbers().get(1);
    if (modulus.bitLength() != contents.modulusBits() || !modulus.testBit(0)) {
      throw PaillierKeyFormat.PUBLIC.refusal("its modulus is damaged");
    }
    // A base that is 0 or ±1 modulo a factor of N would hide nothing, or give that factor away.
    BigInteger residue = base.mod(modulus);
    BigInteger cubeLessResidue = residue.pow(3).subtract(residue).mod(modulus);
    if (base.compareTo(modulus.pow(2)) >= 0
        || !cubeLessResidue.gcd(modulus).equals(BigInteger.ONE)) {
      throw PaillierKeyFormat.PUBLIC.refusal("its base is damaged");
    }
    return new PaillierPublicKey(modulus, base, contents.subgroup());
  }

  /** The stored form, which {@link #parse} reads. */
  public byte[] toBytes() {
    return PaillierKeyFormat.PUBLIC.encode(modulusBits(), subgroup, modulus, base);
  }

  /** N. */
  public BigInteger modulus() {
    return modulus;
  }

  /** The encryption of zero whose random powers hide plaintexts. */
  public BigInteger base() {
    return base;
  }

  /** Whether this is a key of the subgroup variant. */
  public boolean subgroup() {
    return subgroup;
  }

  /** The size of the random exponent of the base in each ciphertext. */
  public int randomnessBits() {
    return subgroup ? 2 * PaillierKeyFormat.orderBits(modulusBits()) : modulusBits() / 2;
  }

  public int modulusBits() {
    return modulus.bitLength();
  }

  /** The width of every ciphertext, which is big-endian: 512 bytes under a 2048-bit key. */
  public int ciphertextBytes() {
    return modulusSquared.length;
  }

  /**
   * Whether the range lies in the buffer, has the right length and holds a number c with 0 &lt; c
   * &lt; N². This cannot tell which key made a ciphertext.
   */
  public boolean accepts(byte[] buffer, int offset, int length) {
    if (length != modulusSquared.length || offset < 0 || offset > buffer.length - length) {
      return false;
    }
    int end = offset + length;
    if (Arrays.compareUnsigned(buffer, offset, end, modulusSquared, 0, length) >= 0) {
      return false;
    }
    for (int i = offset; i < end; i++) {
      if (buffer[i] != 0) {
        return true;
      }
    }
    return false;
  }

  /**
   * Like {@link #accepts}, but says what is wrong.
   *
   * @throws InvalidCiphertextException if the range is not accepted
   */
  public void check(byte[] buffer, int offset, int length) {
    if (!accepts(buffer, offset, length)) {
      boolean whole =
          length == ciphertextBytes() && offset >= 0 && offset <= buffer.length - length;
      String reason =
          whole ? "it is zero or not below N²" : "it is not " + ciphertextBytes() + " bytes long";
      throw new InvalidCiphertextException("Not a ciphertext of " + this + ": " + reason);
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PaillierPublicKey key
        && modulus.equals(key.modulus)
        && base.equals(key.base)
        && subgroup == key.subgroup;
  }

  @Override
  public int hashCode() {
    return modulus.intValue();
  }

  /** The size and the first bytes of the SHA-256 hash of {@link #toBytes}. */
  @Override
  public String toString() {
    return "paillier-%s:%s".formatted(modulusBits(), KeyFingerprint.of(toBytes()));
  }
}

package io.secstream.crypto.evaluate;

import io.secstream.crypto.Backend;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.internal.evaluate.CiphertextGroup;
import io.secstream.crypto.internal.format.FixedWidth;
import java.math.BigInteger;

/**
 * One Paillier ciphertext with its key and bound. {@link PaillierPublicKey} says what the scheme
 * guarantees. For long sums, {@link PaillierAdder} is several times faster.
 *
 * <p>A bound may take {@link SlotLayout#capacityBits} bits. The rest stay spare, so that decryption
 * notices a damaged ciphertext.
 */
public final class PaillierCiphertext implements AdditiveCiphertext<PaillierCiphertext> {
  private final PaillierPublicKey key;
  private final CiphertextGroup group;
  private final byte[] bytes;
  private final BigInteger bound;

  private PaillierCiphertext(
      PaillierPublicKey key, CiphertextGroup group, byte[] bytes, BigInteger bound) {
    this.key = key;
    this.group = group;
    this.bytes = bytes;
    this.bound = bound;
  }

  /**
   * Reads a ciphertext whose plaintext is known to lie between −bound and bound.
   *
   * @throws io.secstream.crypto.InvalidCiphertextException if the key does not accept the bytes
   * @throws PlaintextRangeException if the bound is negative or too large for the key
   */
  public static PaillierCiphertext parse(PaillierPublicKey key, byte[] bytes, BigInteger bound) {
    return parse(key, bytes, bound, Backend.active());
  }

  /** Like {@link #parse(PaillierPublicKey, byte[], BigInteger)}, on a chosen back end. */
  public static PaillierCiphertext parse(
      PaillierPublicKey key, byte[] bytes, BigInteger bound, Backend backend) {
    byte[] copy = bytes.clone();
    key.check(copy, 0, copy.length);
    return new PaillierCiphertext(key, PaillierGroups.of(key, backend), copy, checked(key, bound));
  }

  public PaillierPublicKey publicKey() {
    return key;
  }

  @Override
  public PaillierCiphertext add(PaillierCiphertext other) {
    requireSameKey(other);
    return times(other.bytes, other.bound);
  }

  @Override
  public PaillierCiphertext subtract(PaillierCiphertext other) {
    requireSameKey(other);
    return times(group.invert(other.bytes), other.bound);
  }

  @Override
  public PaillierCiphertext negate() {
    return result(group.invert(bytes), bound);
  }

  @Override
  public PaillierCiphertext add(BigInteger constant) {
    BigInteger modulus = key.modulus();
    BigInteger unmasked = constant.mod(modulus).multiply(modulus).add(BigInteger.ONE);
    return times(FixedWidth.encode(unmasked, bytes.length), constant.abs());
  }

  @Override
  public PaillierCiphertext multiply(BigInteger constant) {
    BigInteger productBound = checked(key, bound.multiply(constant.abs()));
    byte[] base = constant.signum() < 0 ? group.invert(bytes) : bytes;
    return result(group.power(base, constant.abs().mod(key.modulus())), productBound);
  }

  @Override
  public BigInteger bound() {
    return bound;
  }

  @Override
  public byte[] toBytes() {
    return bytes.clone();
  }

  @Override
  public String toString() {
    return "ciphertext under " + key;
  }

  private PaillierCiphertext times(byte[] factor, BigInteger factorBound) {
    BigInteger sumBound = checked(key, bound.add(factorBound));
    return result(group.multiply(bytes, factor), sumBound);
  }

  /** Numbers that only look like ciphertexts can multiply to zero. */
  private PaillierCiphertext result(byte[] number, BigInteger resultBound) {
    key.check(number, 0, number.length);
    return new PaillierCiphertext(key, group, number, resultBound);
  }

  private void requireSameKey(PaillierCiphertext other) {
    if (!key.equals(other.key)) {
      throw new KeyMismatchException("Cannot combine a %s with a %s".formatted(this, other));
    }
  }

  private static BigInteger checked(PaillierPublicKey key, BigInteger bound) {
    int capacityBits = SlotLayout.capacityBits(key.modulusBits());
    if (bound.signum() < 0 || bound.bitLength() > capacityBits) {
      throw new PlaintextRangeException(
          "A bound under %s lies between 0 and 2^%d, but this one %s"
              .formatted(
                  key,
                  capacityBits,
                  bound.signum() < 0 ? "is negative" : "has " + bound.bitLength() + " bits"));
    }
    return bound;
  }
}

package io.secstream.crypto.evaluate;

import io.secstream.crypto.Fraction;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.internal.multiplicative.FractionFormat;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Packs two numbers into one ElGamal or SMHE plaintext, so that one multiplication multiplies both.
 * The numbers cannot be negative, and there is no division.
 *
 * <p>With X = 2<sup>T</sup>, (2, 3) is 2 + 3X, and its product with (5, 7) is 10 + 29X + 21X². The
 * outer items are the results. Each further factor adds another middle item, which a public counter
 * keeps track of. Whoever decrypts sees the middle items too, and so more than the two products.
 */
public final class MultiplicativePacking {
  private final int valueBits;
  private final int maxFactors;
  private final int itemBits;
  private final BigInteger maxValue;

  private MultiplicativePacking(int valueBits, int maxFactors) {
    this.valueBits = valueBits;
    this.maxFactors = maxFactors;
    // The middle item is a sum of C(R, ⌊R/2⌋) products, and must not carry into the next.
    this.itemBits =
        valueBits * maxFactors + middleBinomial(maxFactors).subtract(BigInteger.ONE).bitLength();
    this.maxValue = BigInteger.ONE.shiftLeft(valueBits).subtract(BigInteger.ONE);
  }

  /**
   * A packing for products of up to so many pairs of numbers below 2<sup>valueBits</sup>.
   *
   * @param plaintextBits what the key holds, as {@link ElGamalPublicKey#plaintextBits}
   * @throws PlaintextRangeException if such a product might not fit, or a size is below 1
   */
  public static MultiplicativePacking of(int valueBits, int maxFactors, int plaintextBits) {
    // The product has at least M·R² bits; that is tested first, as it needs no large numbers.
    if (valueBits >= 1 && maxFactors >= 1 && valueBits <= plaintextBits / maxFactors / maxFactors) {
      MultiplicativePacking packing = new MultiplicativePacking(valueBits, maxFactors);
      if (packing.bound(maxFactors - 1).bitLength() <= plaintextBits) {
        return packing;
      }
    }
    throw new PlaintextRangeException(
        "Cannot pack %d factors of %d bits into %d bits; use fewer or narrower factors, or a larger group"
            .formatted(maxFactors, valueBits, plaintextBits));
  }

  /** T: the width of each item. */
  int itemBits() {
    return itemBits;
  }

  /**
   * The plaintext to encrypt for a pair.
   *
   * @throws PlaintextRangeException if a number is negative or not below 2<sup>valueBits</sup>
   */
  public BigInteger pack(BigInteger first, BigInteger second) {
    if (first.min(second).signum() < 0 || first.max(second).compareTo(maxValue) > 0) {
      throw new PlaintextRangeException(
          "A packed factor must be from 0 to 2^%d - 1".formatted(valueBits));
    }
    return first.add(second.shiftLeft(itemBits));
  }

  /**
   * Reads the ciphertext of a pair that this packing packed, or of a product of such pairs.
   *
   * @param scheme reads bytes with a bound: {@code (b, bound) -> ElGamalCiphertext.parse(key, b,
   *     bound)}
   * @throws InvalidCiphertextException if it is a quotient, or has more factors than this packing
   *     allows
   */
  public <C extends MultiplicativeCiphertext<C>> Packed<C> parse(
      byte[] bytes, BiFunction<byte[], BigInteger, C> scheme) {
    FractionFormat wire = FractionFormat.parse(bytes);
    if (wire.divided() || wire.factors() < 1 || wire.factors() > maxFactors) {
      throw new InvalidCiphertextException("Not a product of 1 to " + this);
    }
    int counter = wire.factors() - 1;
    return new Packed<>(this, scheme.apply(bytes, bound(counter)), counter);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof MultiplicativePacking that
        && valueBits == that.valueBits
        && maxFactors == that.maxFactors;
  }

  @Override
  public int hashCode() {
    return Objects.hash(valueBits, maxFactors);
  }

  @Override
  public String toString() {
    return "%d packed pairs of %d bits".formatted(maxFactors, valueBits);
  }

  private BigInteger bound(int counter) {
    return pack(maxValue, maxValue).pow(counter + 1);
  }

  private List<BigInteger> unpack(Fraction product, int counter) {
    BigInteger packed = product.numerator();
    BigInteger first = packed.mod(BigInteger.ONE.shiftLeft(itemBits));
    BigInteger last = packed.shiftRight((counter + 1) * itemBits);
    if (!product.isWhole()
        || packed.signum() < 0
        || first.max(last).compareTo(maxValue.pow(counter + 1)) > 0) {
      throw new InvalidCiphertextException("The plaintext is not a product of up to " + this);
    }
    return List.of(first, last);
  }

  private static BigInteger middleBinomial(int n) {
    BigInteger binomial = BigInteger.ONE;
    for (int k = 0; k < n / 2; k++) {
      binomial = binomial.multiply(BigInteger.valueOf(n - k)).divide(BigInteger.valueOf(k + 1L));
    }
    return binomial;
  }

  /**
   * An encrypted pair. Immutable and thread-safe.
   *
   * @param <C> the scheme's ciphertext class
   */
  public static final class Packed<C extends MultiplicativeCiphertext<C>> {
    private final MultiplicativePacking packing;
    private final C ciphertext;
    private final int counter;

    private Packed(MultiplicativePacking packing, C ciphertext, int counter) {
      this.packing = packing;
      this.ciphertext = ciphertext;
      this.counter = counter;
    }

    /**
     * Multiplies the first numbers, and the second ones.
     *
     * @throws PlaintextRangeException if that makes more factors than the packing allows
     * @throws KeyMismatchException if the other has another key or packing
     */
    public Packed<C> multiply(Packed<C> other) {
      if (!packing.equals(other.packing)) {
        throw new KeyMismatchException(
            "Cannot combine a packing for %s with one for %s".formatted(packing, other.packing));
      }
      int middleItems = counter + other.counter + 1;
      if (middleItems >= packing.maxFactors) {
        throw new PlaintextRangeException(
            "The packing holds a product of %s at most; decrypt it and encrypt it anew"
                .formatted(packing));
      }
      return new Packed<>(packing, ciphertext.multiply(other.ciphertext), middleItems);
    }

    /** How many items lie between the two results: one fewer than there are factors. */
    public int counter() {
      return counter;
    }

    /**
     * The two products.
     *
     * @param decryptor the scheme's decryption, as {@code decryptor::decrypt}
     * @throws InvalidCiphertextException if the plaintext cannot be a product of packed pairs
     */
    public List<BigInteger> unpack(Function<C, Fraction> decryptor) {
      return packing.unpack(decryptor.apply(ciphertext), counter);
    }

    /** The scheme's wire form, whose number of factors gives the counter. */
    public byte[] toBytes() {
      return ciphertext.toBytes();
    }
  }
}

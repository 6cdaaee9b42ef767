package io.secstream.crypto.evaluate;

import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.internal.curve.PointVector;
import io.secstream.crypto.internal.curve.Residues;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * An EC-ElGamal ciphertext with a public bound. {@link EcElGamalPublicKey} says what it hides.
 *
 * <p>Two limits make an operation throw {@link PlaintextRangeException}. The bound must stay within
 * {@link EcElGamalParameters#maxSum}. And residues, which cannot be reduced under encryption, must
 * stay within the 2<sup>35</sup> that decryption searches: a fresh one has up to 15 bits, and a
 * constant factor adds its own size, but at most 15 bits.
 */
public final class EcElGamalCiphertext implements AdditiveCiphertext<EcElGamalCiphertext> {
  private final EcElGamalPublicKey key;
  private final EcElGamalParameters parameters;
  private final PointVector points;
  private final BigInteger bound;
  private final long residueBound;

  private EcElGamalCiphertext(
      EcElGamalPublicKey key,
      EcElGamalParameters parameters,
      PointVector points,
      BigInteger bound,
      long residueBound) {
    this.key = key;
    this.parameters = parameters;
    this.points = points;
    this.bound = bound;
    this.residueBound = residueBound;
  }

  /**
   * Reads a ciphertext whose plaintext's magnitude is at most the bound.
   *
   * <p>The bytes do not say how far their residues have grown, so they count as a sum of the fewest
   * fresh ciphertexts that reach the bound. If they have grown further, later operations may pass
   * the limit on residues unrefused. Decryption then fails; it never gives a wrong number.
   *
   * @throws io.secstream.crypto.InvalidCiphertextException if the bytes are no ciphertext
   * @throws PlaintextRangeException if the bound is negative or above the parameters' largest sum
   */
  public static EcElGamalCiphertext parse(
      EcElGamalPublicKey key, EcElGamalParameters parameters, byte[] bytes, BigInteger bound) {
    requireRoom(parameters, bound);
    BigInteger maxValue = parameters.maxValue();
    BigInteger terms = bound.add(maxValue).subtract(BigInteger.ONE).divide(maxValue);
    long residueBound =
        bound.min(terms.multiply(BigInteger.valueOf(Residues.MAX_FRESH))).longValueExact();
    return new EcElGamalCiphertext(
        key, parameters, parameters.decode(bytes, 0, bytes.length), bound, residueBound);
  }

  public EcElGamalPublicKey publicKey() {
    return key;
  }

  public EcElGamalParameters parameters() {
    return parameters;
  }

  @Override
  public EcElGamalCiphertext add(EcElGamalCiphertext other) {
    if (!key.equals(other.key) || !parameters.equals(other.parameters)) {
      throw new KeyMismatchException(
          "Cannot combine a ciphertext under %s (%s) with one under %s (%s)"
              .formatted(key, parameters, other.key, other.parameters));
    }
    return with(
        points.add(other.points), bound.add(other.bound), residueBound + other.residueBound);
  }

  @Override
  public EcElGamalCiphertext subtract(EcElGamalCiphertext other) {
    return add(other.negate());
  }

  @Override
  public EcElGamalCiphertext negate() {
    return with(points.negate(), bound, residueBound);
  }

  @Override
  public EcElGamalCiphertext add(BigInteger constant) {
    int[] terms = parameters.residues().split(constant);
    return with(points.add(terms), bound.add(constant.abs()), residueBound + largest(terms));
  }

  @Override
  public EcElGamalCiphertext multiply(BigInteger constant) {
    int[] factors = parameters.residues().split(constant);
    return with(
        points.multiply(factors), bound.multiply(constant.abs()), residueBound * largest(factors));
  }

  @Override
  public BigInteger bound() {
    return bound;
  }

  @Override
  public byte[] toBytes() {
    return points.encode();
  }

  @Override
  public String toString() {
    return "ciphertext of " + key;
  }

  private EcElGamalCiphertext with(PointVector result, BigInteger newBound, long newResidueBound) {
    requireRoom(parameters, newBound);
    if (newResidueBound > Residues.MAX_GROWN) {
      throw new PlaintextRangeException(
          "The residues of this EC-ElGamal result could outgrow what decryption searches;"
              + " multiply the constants together first, or use Paillier");
    }
    return new EcElGamalCiphertext(key, parameters, result, newBound, newResidueBound);
  }

  private static void requireRoom(EcElGamalParameters parameters, BigInteger bound) {
    if (bound.signum() < 0 || bound.compareTo(parameters.maxSum()) > 0) {
      throw new PlaintextRangeException(
          "A bound is negative or too large for EC-ElGamal with %s; choose larger parameters"
              .formatted(parameters));
    }
  }

  private static long largest(int[] residues) {
    return Arrays.stream(residues).map(Math::abs).max().orElseThrow();
  }
}

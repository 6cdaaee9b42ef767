package io.secstream.crypto.evaluate;

import io.secstream.crypto.internal.multiplicative.EncryptedFraction;
import io.secstream.crypto.internal.multiplicative.MaskedSquare;
import io.secstream.crypto.internal.multiplicative.Part;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import io.secstream.crypto.internal.multiplicative.Tally;
import java.math.BigInteger;

/** A fraction under SMHE. {@link SmheParameters} says what it hides. */
public final class SmheCiphertext implements MultiplicativeCiphertext<SmheCiphertext> {
  private final SmheParameters parameters;
  private final EncryptedFraction<MaskedSquare, SaheTally> fraction;

  private SmheCiphertext(
      SmheParameters parameters, EncryptedFraction<MaskedSquare, SaheTally> fraction) {
    this.parameters = parameters;
    this.fraction = fraction;
  }

  /** Reads the ciphertext of a whole number whose magnitude is at most the bound. */
  public static SmheCiphertext parse(SmheParameters parameters, byte[] bytes, BigInteger bound) {
    return parse(parameters, bytes, bound, BigInteger.ONE);
  }

  /**
   * Reads a ciphertext, given the bounds that it had when it was written.
   *
   * @throws io.secstream.crypto.InvalidCiphertextException if the bytes are no ciphertext of this
   *     group
   * @throws io.secstream.crypto.PlaintextRangeException if the group cannot hold the bounds
   */
  public static SmheCiphertext parse(
      SmheParameters parameters,
      byte[] bytes,
      BigInteger numeratorBound,
      BigInteger denominatorBound) {
    SafePrimeGroup group = SafePrimeGroup.ofBits(parameters.groupBits());
    return new SmheCiphertext(
        parameters,
        EncryptedFraction.parse(
            bytes,
            group,
            numeratorBound,
            denominatorBound,
            part -> MaskedSquare.parse(group, part),
            (part, bound) ->
                new SaheTally(SaheCiphertext.parse(parameters.tallyParameters(), part, bound))));
  }

  public SmheParameters parameters() {
    return parameters;
  }

  @Override
  public SmheCiphertext multiply(SmheCiphertext other) {
    parameters.requireSame(other.parameters);
    return new SmheCiphertext(parameters, fraction.multiply(other.fraction));
  }

  @Override
  public SmheCiphertext multiply(BigInteger constant) {
    return new SmheCiphertext(parameters, fraction.multiply(constant));
  }

  @Override
  public SmheCiphertext divide(SmheCiphertext other) {
    return multiply(other.invert());
  }

  @Override
  public SmheCiphertext invert() {
    return new SmheCiphertext(parameters, fraction.invert());
  }

  /** The exponents that one value is raised to must have a product of at most 2<sup>62</sup>. */
  @Override
  public SmheCiphertext power(int exponent) {
    return new SmheCiphertext(parameters, fraction.power(exponent));
  }

  @Override
  public BigInteger numeratorBound() {
    return fraction.bounds().numerator();
  }

  @Override
  public BigInteger denominatorBound() {
    return fraction.bounds().denominator();
  }

  @Override
  public byte[] toBytes() {
    return fraction.toBytes();
  }

  @Override
  public String toString() {
    return "ciphertext of " + parameters;
  }

  private record SaheTally(SaheCiphertext count) implements Part<SaheTally> {
    @Override
    public SaheTally combine(SaheTally other) {
      return new SaheTally(count.add(other.count));
    }

    @Override
    public SaheTally repeat(long times) {
      return new SaheTally(count.multiply(BigInteger.valueOf(times)));
    }

    @Override
    public SaheTally withFactor(BigInteger factor) {
      return new SaheTally(count.add(Tally.of(factor)));
    }

    @Override
    public byte[] toBytes() {
      return count.toBytes();
    }
  }
}

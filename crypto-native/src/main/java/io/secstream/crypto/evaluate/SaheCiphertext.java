package io.secstream.crypto.evaluate;

import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.internal.symmetric.CheckFactor;
import io.secstream.crypto.internal.symmetric.MaskIds;
import io.secstream.crypto.internal.symmetric.MaskedValue;
import io.secstream.crypto.internal.symmetric.Words;
import java.math.BigInteger;

/** A number under SAHE. For long sums, {@link SaheSum} is faster. */
public final class SaheCiphertext implements AdditiveCiphertext<SaheCiphertext> {
  private final SaheParameters parameters;
  private final BigInteger value;
  private final MaskIds masks;
  private final BigInteger bound;

  private SaheCiphertext(
      SaheParameters parameters, BigInteger value, MaskIds masks, BigInteger bound) {
    if (bound.bitLength() > parameters.plaintextBits()) {
      throw new PlaintextRangeException(
          "The result could need %d bits, but %s holds %d; choose wider parameters"
              .formatted(bound.bitLength(), parameters, parameters.plaintextBits()));
    }
    this.parameters = parameters;
    this.value = new BigInteger(Words.of(value, parameters.valueBytes()));
    this.masks = masks;
    this.bound = bound;
  }

  /**
   * Reads a ciphertext whose plaintext has a magnitude of at most {@code bound}.
   *
   * @throws io.secstream.crypto.InvalidCiphertextException if the bytes are no ciphertext of these
   *     parameters
   * @throws PlaintextRangeException if the parameters cannot hold the bound
   */
  public static SaheCiphertext parse(SaheParameters parameters, byte[] bytes, BigInteger bound) {
    if (bound.signum() < 0) {
      throw new PlaintextRangeException("A bound on a magnitude cannot be negative");
    }
    MaskedValue parts = MaskedValue.parse(bytes, parameters.valueBytes());
    return new SaheCiphertext(parameters, new BigInteger(parts.value()), parts.masks(), bound);
  }

  public SaheParameters parameters() {
    return parameters;
  }

  @Override
  public SaheCiphertext add(SaheCiphertext other) {
    parameters.requireSame(other.parameters);
    return new SaheCiphertext(
        parameters, value.add(other.value), masks.plus(other.masks, 1), bound.add(other.bound));
  }

  @Override
  public SaheCiphertext add(BigInteger constant) {
    return new SaheCiphertext(
        parameters, value.add(CheckFactor.apply(constant)), masks, bound.add(constant.abs()));
  }

  @Override
  public SaheCiphertext subtract(SaheCiphertext other) {
    return add(other.negate());
  }

  @Override
  public SaheCiphertext negate() {
    return multiply(BigInteger.ONE.negate());
  }

  /** The constants that multiply one value must have a product of at most 2<sup>62</sup>. */
  @Override
  public SaheCiphertext multiply(BigInteger constant) {
    if (constant.bitLength() >= Long.SIZE) {
      throw new PlaintextRangeException(parameters + " multiplies by constants up to 2^62 only");
    }
    return new SaheCiphertext(
        parameters,
        value.multiply(constant),
        new MaskIds().plus(masks, constant.longValue()),
        bound.multiply(constant.abs()));
  }

  @Override
  public BigInteger bound() {
    return bound;
  }

  @Override
  public byte[] toBytes() {
    return new MaskedValue(Words.of(value, parameters.valueBytes()), masks).toBytes();
  }
}

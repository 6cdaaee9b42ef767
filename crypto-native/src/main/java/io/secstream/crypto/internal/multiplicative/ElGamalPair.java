package io.secstream.crypto.internal.multiplicative;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/** A magnitude m under ElGamal: the hint g^r, and m²·h^r. */
public record ElGamalPair(SafePrimeGroup group, BigInteger hint, BigInteger masked)
    implements Part<ElGamalPair> {
  /** Reads what {@link #toBytes} wrote. */
  public static ElGamalPair parse(SafePrimeGroup group, byte[] bytes) {
    if (bytes.length != 2 * group.elementBytes()) {
      throw FractionFormat.refusal("it is not of an ElGamal group of " + group.bits() + " bits");
    }
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return new ElGamalPair(group, group.read(in), group.read(in));
  }

  @Override
  public ElGamalPair combine(ElGamalPair other) {
    return new ElGamalPair(
        group, group.multiply(hint, other.hint), group.multiply(masked, other.masked));
  }

  @Override
  public ElGamalPair repeat(long times) {
    BigInteger exponent = BigInteger.valueOf(times);
    return new ElGamalPair(
        group, hint.modPow(exponent, group.prime()), masked.modPow(exponent, group.prime()));
  }

  @Override
  public ElGamalPair withFactor(BigInteger factor) {
    return new ElGamalPair(group, hint, group.multiply(masked, group.square(factor)));
  }

  @Override
  public byte[] toBytes() {
    return ByteBuffer.allocate(2 * group.elementBytes())
        .put(group.encode(hint))
        .put(group.encode(masked))
        .array();
  }
}

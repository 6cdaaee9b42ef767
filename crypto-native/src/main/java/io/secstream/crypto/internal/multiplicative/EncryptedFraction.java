package io.secstream.crypto.internal.multiplicative;

import java.math.BigInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The arithmetic that ElGamal and SMHE share. Immutable.
 *
 * <p>The tally counts every factor, above the line or below, and so gives the sign and tells of any
 * zero. The divisors' tally counts those that have ever been below the line. It is kept apart
 * because merely swapping two counts of zeros would turn 1/(1/0) into 0.
 *
 * @param <M> an encrypted magnitude
 * @param <T> an encrypted {@link Tally}
 */
public record EncryptedFraction<M extends Part<M>, T extends Part<T>>(
    Bounds bounds, M numerator, M denominator, T tally, T divisorTally, boolean divided) {

  /** Reads what {@link #toBytes} wrote. The tally's reader is told the tally's bound. */
  public static <M extends Part<M>, T extends Part<T>> EncryptedFraction<M, T> parse(
      byte[] bytes,
      SafePrimeGroup group,
      BigInteger numeratorBound,
      BigInteger denominatorBound,
      Function<byte[], M> magnitudes,
      BiFunction<byte[], BigInteger, T> tallies) {
    FractionFormat wire = FractionFormat.parse(bytes);
    Bounds bounds =
        new Bounds(group.plaintextBits(), numeratorBound, denominatorBound, wire.factors());
    BigInteger tallyBound = BigInteger.valueOf(Tally.bound(wire.factors()));
    M numerator = magnitudes.apply(wire.numerator());
    T tally = tallies.apply(wire.tally(), tallyBound);
    M denominator = wire.divided() ? magnitudes.apply(wire.denominator()) : numerator.repeat(0);
    T divisorTally =
        wire.divided() ? tallies.apply(wire.divisorTally(), tallyBound) : tally.repeat(0);
    return new EncryptedFraction<>(
        bounds, numerator, denominator, tally, divisorTally, wire.divided());
  }

  public EncryptedFraction<M, T> multiply(EncryptedFraction<M, T> other) {
    return new EncryptedFraction<>(
        bounds.multiply(other.bounds),
        numerator.combine(other.numerator),
        other.divided ? denominator.combine(other.denominator) : denominator,
        tally.combine(other.tally),
        other.divided ? divisorTally.combine(other.divisorTally) : divisorTally,
        divided || other.divided);
  }

  public EncryptedFraction<M, T> multiply(BigInteger constant) {
    return new EncryptedFraction<>(
        bounds.multiply(constant),
        numerator.withFactor(constant),
        denominator,
        tally.withFactor(constant),
        divisorTally,
        divided);
  }

  public EncryptedFraction<M, T> invert() {
    return new EncryptedFraction<>(bounds.invert(), denominator, numerator, tally, tally, true);
  }

  /** Of a tally only the parity and the presence of zeros matter, so it is at most doubled. */
  public EncryptedFraction<M, T> power(long exponent) {
    if (exponent < 0) {
      return invert().power(-exponent);
    }
    int copies = exponent % 2 == 0 ? 2 : 1;
    int factors = exponent == 0 && !divided ? 0 : copies * bounds.factors();
    // The power 0 forgets the zeros above the line, but not a division by one.
    T remembered = exponent == 0 ? divisorTally : tally;
    return new EncryptedFraction<>(
        bounds.power(exponent, factors),
        numerator.repeat(exponent),
        denominator.repeat(exponent),
        remembered.repeat(copies),
        divisorTally,
        divided);
  }

  public byte[] toBytes() {
    Stream<Part<?>> parts =
        divided
            ? Stream.of(numerator, tally, denominator, divisorTally)
            : Stream.of(numerator, tally);
    return new FractionFormat(bounds.factors(), parts.map(Part::toBytes).toList()).toBytes();
  }
}

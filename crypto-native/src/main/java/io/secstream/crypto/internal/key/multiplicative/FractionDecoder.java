package io.secstream.crypto.internal.key.multiplicative;

import io.secstream.crypto.Backend;
import io.secstream.crypto.DivisionByZeroException;
import io.secstream.crypto.Fraction;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.modular.ModularArithmetic;
import io.secstream.crypto.internal.multiplicative.FractionFormat;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import io.secstream.crypto.internal.multiplicative.Tally;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;

/** Turns the decrypted parts of an ElGamal or SMHE ciphertext into a fraction. Thread-safe. */
public final class FractionDecoder {
  private final SafePrimeGroup group;
  private final ModularArithmetic arithmetic;
  private final Function<byte[], BigInteger> squares;
  private final ToLongBiFunction<byte[], Long> tallies;

  /**
   * A decoder for one key.
   *
   * @param squares decrypts a magnitude, to its square
   * @param tallies decrypts a tally, given its bound
   */
  public FractionDecoder(
      SafePrimeGroup group,
      Backend backend,
      Function<byte[], BigInteger> squares,
      ToLongBiFunction<byte[], Long> tallies) {
    this.group = group;
    this.arithmetic = group.arithmetic(backend);
    this.squares = squares;
    this.tallies = tallies;
  }

  /** Checks every part before it believes a zero, so that damage is never taken for one. */
  public Fraction decode(
      byte[] ciphertext, BigInteger numeratorBound, BigInteger denominatorBound) {
    FractionFormat wire = FractionFormat.parse(ciphertext);
    int signum = signum(wire.tally(), wire.factors());
    BigInteger numerator = magnitude(wire.numerator(), numeratorBound);
    BigInteger denominator =
        wire.divided() ? magnitude(wire.denominator(), denominatorBound) : BigInteger.ONE;
    if (wire.divided() && signum(wire.divisorTally(), wire.factors()) == 0) {
      throw new DivisionByZeroException(
          "The result is undefined: it was computed with a division by zero");
    }
    return new Fraction(numerator.multiply(BigInteger.valueOf(signum)), denominator);
  }

  private int signum(byte[] part, int factors) {
    long tally = tallies.applyAsLong(part, Tally.bound(factors));
    if (!Tally.isPossible(tally, factors)) {
      throw refusal();
    }
    return Tally.signum(tally);
  }

  private BigInteger magnitude(byte[] part, BigInteger bound) {
    BigInteger square = squares.apply(part);
    // A square that cannot have wrapped around needs no long exponentiation.
    BigInteger root =
        bound.pow(2).compareTo(group.prime()) < 0 ? square.sqrt() : smallerRoot(square);
    if (root.compareTo(bound) > 0 || !group.multiply(root, root).equals(square)) {
      throw refusal();
    }
    return root;
  }

  /** As p is 3 modulo 4, the roots of a square s are ±s^((p + 1)/4). */
  private BigInteger smallerRoot(BigInteger square) {
    byte[] exponent = group.encode(group.prime().add(BigInteger.ONE).shiftRight(2));
    BigInteger root = arithmetic.powers(List.of(square), exponent).get(0);
    return root.min(group.prime().subtract(root));
  }

  private static InvalidCiphertextException refusal() {
    return new InvalidCiphertextException(
        "The ciphertext holds no value within its bounds: they are too tight, or it is damaged or belongs to another key");
  }
}

package io.secstream.crypto.internal.key.multiplicative;

import io.secstream.crypto.Backend;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.modular.ModularArithmetic;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;

/**
 * Powers of a group's generator with secret exponents of either sign. An offset makes every
 * exponent positive, so that no sign shows and nothing secret is inverted. Thread-safe.
 */
public final class SignedPowers {
  private final ModularArithmetic arithmetic;
  private final ModularArithmetic.FixedBase table;
  private final int exponentBytes;
  private final BigInteger offset;
  private final BigInteger correction;

  /** For exponents whose magnitude fits so many bytes. */
  public SignedPowers(SafePrimeGroup group, Backend backend, int magnitudeBytes) {
    this.arithmetic = group.arithmetic(backend);
    this.exponentBytes = magnitudeBytes + 1;
    this.table = group.generatorTable(backend, exponentBytes);
    // Twice what is needed, so that the sum's length in bytes does not depend on the exponent.
    this.offset = BigInteger.TWO.shiftLeft(magnitudeBytes * Byte.SIZE);
    this.correction = group.generator().modPow(offset.negate(), group.prime());
  }

  public List<BigInteger> of(List<BigInteger> exponents) {
    List<byte[]> shifted =
        exponents.stream()
            .map(exponent -> FixedWidth.encode(exponent.add(offset), exponentBytes))
            .toList();
    return arithmetic.products(
        table.powers(shifted), Collections.nCopies(shifted.size(), correction));
  }
}

package io.secstream.crypto.internal.share;

import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.internal.curve.Residues;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * How large AFGH's plaintexts and their sums may be, and so into how many residues they are split.
 */
public final class SumRange {
  private final EcElGamalParameters limits;
  private final Residues residues;

  /** With the same limits as {@link EcElGamalParameters#of}, whose residues it shares. */
  public SumRange(int valueBits, long maxTerms) {
    limits = EcElGamalParameters.of(valueBits, maxTerms);
    residues = new Residues(limits.maxSum());
  }

  public Residues residues() {
    return residues;
  }

  /** The greatest magnitude of a sum of so many terms. */
  public BigInteger boundOf(long terms) {
    if (terms < 0 || terms > limits.maxTerms()) {
      throw new PlaintextRangeException(
          "A sum of " + terms + " terms is outside the AFGH range, " + this);
    }
    return limits.maxValue().multiply(BigInteger.valueOf(terms));
  }

  boolean allowsSums() {
    return limits.maxTerms() > 1;
  }

  int size() {
    return residues.moduli().size();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SumRange range && limits.equals(range.limits);
  }

  @Override
  public int hashCode() {
    return limits.hashCode();
  }

  @Override
  public String toString() {
    return limits.toString();
  }
}

package io.secstream.crypto.evaluate;

import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import io.secstream.crypto.internal.multiplicative.Tally;
import java.util.HexFormat;

/**
 * All that is public of an SMHE key: its id, and its group.
 *
 * <p>SMHE hides value i of a series as m²·g<sup>F(i) − F(i + 1)</sup> modulo a safe prime, where F
 * is a pseudorandom function, and whether it is zero or negative goes under SAHE. A ciphertext
 * reveals nothing of m, but names the values that are in it. It is not authenticated: anyone can
 * scale the value in one.
 */
public final class SmheParameters {
  private final long keyId;
  private final int groupBits;
  private final int plaintextBits;

  private SmheParameters(long keyId, SafePrimeGroup group) {
    this.keyId = keyId;
    this.groupBits = group.bits();
    this.plaintextBits = group.plaintextBits();
  }

  /**
   * Parameters for a key's id and a group of 2048 or 3072 bits.
   *
   * @throws io.secstream.crypto.InvalidKeyMaterialException for any other size
   */
  public static SmheParameters of(long keyId, int groupBits) {
    return new SmheParameters(keyId, SafePrimeGroup.ofBits(groupBits));
  }

  public long keyId() {
    return keyId;
  }

  public int groupBits() {
    return groupBits;
  }

  /** Numerators and denominators stay below 2 to this: 1918 in the group of 2048 bits. */
  public int plaintextBits() {
    return plaintextBits;
  }

  /** The parameters under which negative factors and zeros are counted. */
  public SaheParameters tallyParameters() {
    return SaheParameters.of(keyId, 2 * Tally.BITS);
  }

  /** Throws {@link KeyMismatchException} unless the other parameters are the same. */
  void requireSame(SmheParameters other) {
    if (!equals(other)) {
      throw new KeyMismatchException("Cannot use a ciphertext of " + other + " with " + this);
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof SmheParameters that
        && keyId == that.keyId
        && groupBits == that.groupBits;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(keyId) + groupBits;
  }

  @Override
  public String toString() {
    return "smhe-" + groupBits + ":" + HexFormat.of().toHexDigits(keyId);
  }
}

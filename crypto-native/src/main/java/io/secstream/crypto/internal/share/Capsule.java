package io.secstream.crypto.internal.share;

import io.secstream.crypto.internal.pairing.Scalar;
import java.util.List;

/**
 * A random element of the target group under an AFGH key, from which a key for what is no number is
 * derived. It is shared and re-keyed as one residue is.
 */
public final class Capsule {
  /** One residue, and no sums. */
  public static final SumRange RANGE = new SumRange(1, 1);

  private Capsule() {}

  /** The capsule of Z to the power of the exponent. */
  public static AfghCiphertext of(AfghPublicKey key, Scalar exponent) {
    return new AfghCiphertext(key, RANGE, List.of(key.encrypt(exponent)));
  }
}

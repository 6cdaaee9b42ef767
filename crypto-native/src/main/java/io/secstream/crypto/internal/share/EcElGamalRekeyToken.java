package io.secstream.crypto.internal.share;

import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.EcElGamalPublicKey;
import io.secstream.crypto.internal.curve.P256;
import io.secstream.crypto.internal.curve.PointVector;
import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.format.FixedWidth;
import java.math.BigInteger;
import java.util.Arrays;
import org.bouncycastle.math.ec.ECPoint;

/**
 * a/a′, with which a keyless cloud moves stored EC-ElGamal ciphertexts from the key a to a′. This
 * revokes nothing: with a it gives a′.
 */
public final class EcElGamalRekeyToken {
  private static final ElGamalKeyFormat FORMAT = ElGamalKeyFormat.CURVE_REKEY_TOKEN;

  private final EcElGamalPublicKey from;
  private final EcElGamalPublicKey to;
  private final BigInteger factor;

  /** Checks the factor, since a wrong one would ruin all that it touched. */
  public EcElGamalRekeyToken(EcElGamalPublicKey from, EcElGamalPublicKey to, BigInteger factor) {
    ECPoint moved = P256.decode(pointOf(to), 0).orElseThrow().multiply(factor);
    if (factor.compareTo(P256.ORDER) >= 0 || !Arrays.equals(P256.encode(moved), pointOf(from))) {
      throw FORMAT.refusal("it does not lead from " + from + " to " + to);
    }
    this.from = from;
    this.to = to;
    this.factor = factor;
  }

  public static EcElGamalRekeyToken parse(byte[] bytes) {
    byte[] body = FORMAT.body(bytes);
    return new EcElGamalRekeyToken(
        keyAt(body, 0),
        keyAt(body, P256.POINT_BYTES),
        FixedWidth.decode(Arrays.copyOfRange(body, 2 * P256.POINT_BYTES, body.length)));
  }

  public byte[] toBytes() {
    return FORMAT.encode(
        pointOf(from), pointOf(to), FixedWidth.encode(factor, P256.BITS / Byte.SIZE));
  }

  public boolean leads(EcElGamalPublicKey old, EcElGamalPublicKey next) {
    return from.equals(old) && to.equals(next);
  }

  /** The caller must know that the ciphertext is under the old key; nothing in it tells. */
  public byte[] rekey(EcElGamalParameters parameters, byte[] ciphertext) {
    return PointVector.decode(ciphertext, 0, ciphertext.length, parameters.moduli().size())
        .multiplyHints(factor)
        .encode();
  }

  @Override
  public String toString() {
    return "token that moves " + from + " to " + to;
  }

  private static byte[] pointOf(EcElGamalPublicKey key) {
    return ElGamalKeyFormat.CURVE_PUBLIC.body(key.toBytes());
  }

  private static EcElGamalPublicKey keyAt(byte[] body, int offset) {
    return EcElGamalPublicKey.parse(
        ElGamalKeyFormat.CURVE_PUBLIC.encode(
            Arrays.copyOfRange(body, offset, offset + P256.POINT_BYTES)));
  }
}

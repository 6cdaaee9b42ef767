package io.secstream.crypto.internal.share;

import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.pairing.Scalar;
import java.util.Arrays;

/**
 * a′/a, with which a keyless cloud moves stored ciphertexts from the key a to a′.
 *
 * <p>This revokes nothing. With a it gives a′, and it turns a share token of a into one of a′.
 */
public final class AfghRekeyToken {
  private static final ElGamalKeyFormat FORMAT = ElGamalKeyFormat.AFGH_REKEY_TOKEN;

  private final AfghPublicKey from;
  private final AfghPublicKey to;
  private final Scalar factor;

  private AfghRekeyToken(AfghPublicKey from, AfghPublicKey to, Scalar factor) {
    this.from = from;
    this.to = to;
    this.factor = factor;
  }

  public static AfghRekeyToken of(Scalar oldSecret, Scalar newSecret) {
    return new AfghRekeyToken(
        AfghPublicKey.of(oldSecret),
        AfghPublicKey.of(newSecret),
        newSecret.times(oldSecret.inverse()));
  }

  /**
   * Reads what {@link #toBytes} wrote, and checks it, since a wrong one would ruin all that it
   * touched.
   */
  public static AfghRekeyToken parse(byte[] bytes) {
    byte[] body = FORMAT.body(bytes);
    AfghPublicKey from = AfghPublicKey.read(body, 0, FORMAT);
    AfghPublicKey to = AfghPublicKey.read(body, AfghPublicKey.POINTS_BYTES, FORMAT);
    return Scalar.decode(Arrays.copyOfRange(body, 2 * AfghPublicKey.POINTS_BYTES, body.length))
        .filter(factor -> Arrays.equals(from.first().times(factor).encode(), to.first().encode()))
        .map(factor -> new AfghRekeyToken(from, to, factor))
        .orElseThrow(() -> FORMAT.refusal("it does not lead from " + from + " to " + to));
  }

  public byte[] toBytes() {
    return FORMAT.encode(from.points(), to.points(), factor.encode());
  }

  public boolean leads(AfghPublicKey old, AfghPublicKey next) {
    return from.equals(old) && to.equals(next);
  }

  public AfghCiphertext rekey(AfghCiphertext ciphertext) {
    ciphertext.requireKey(from);
    return new AfghCiphertext(
        to,
        ciphertext.range(),
        ciphertext.parts().stream()
            .map(part -> new AfghCiphertext.Part(part.masked(), part.hint().times(factor)))
            .toList());
  }

  @Override
  public String toString() {
    return "token that moves " + from + " to " + to;
  }
}

package io.secstream.crypto.internal.share;

import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.pairing.G2;
import io.secstream.crypto.internal.pairing.Gt;
import io.secstream.crypto.internal.pairing.Scalar;
import java.util.Arrays;

/**
 * (b/a)·g₂, with which a keyless cloud puts ciphertexts of the owner a under the recipient's key b.
 * It works in that direction alone, and for one hop.
 *
 * <p>It opens nothing by itself. Together with b it opens all that is under a, so a key must serve
 * one scope.
 */
public final class ShareToken {
  private static final ElGamalKeyFormat FORMAT = ElGamalKeyFormat.AFGH_SHARE_TOKEN;

  private final AfghPublicKey owner;
  private final AfghPublicKey recipient;
  private final G2 point;

  private ShareToken(AfghPublicKey owner, AfghPublicKey recipient, G2 point) {
    this.owner = owner;
    this.recipient = recipient;
    this.point = point;
  }

  public static ShareToken of(Scalar ownersSecret, AfghPublicKey recipient) {
    return new ShareToken(
        AfghPublicKey.of(ownersSecret),
        recipient,
        recipient.second().times(ownersSecret.inverse()));
  }

  /**
   * Reads what {@link #toBytes} wrote, and checks that it is the token between the keys that it
   * names.
   */
  public static ShareToken parse(byte[] bytes) {
    byte[] body = FORMAT.body(bytes);
    AfghPublicKey owner = AfghPublicKey.read(body, 0, FORMAT);
    AfghPublicKey recipient = AfghPublicKey.read(body, AfghPublicKey.POINTS_BYTES, FORMAT);
    G2 point =
        G2.decode(body, 2 * AfghPublicKey.POINTS_BYTES)
            .orElseThrow(
                () -> FORMAT.refusal("its point is outside its group G2, or is the identity"));
    if (!Gt.pairing(owner.first(), point).equals(Gt.pairing(recipient.first(), G2.GENERATOR))) {
      throw FORMAT.refusal("it does not lead from " + owner + " to " + recipient);
    }
    return new ShareToken(owner, recipient, point);
  }

  /**
   * Whether a token's bytes name this owner. It spares the pairings of {@link #parse}, and checks
   * nothing.
   */
  public static boolean namesOwner(byte[] bytes, AfghPublicKey owner) {
    return Arrays.equals(
        Arrays.copyOf(FORMAT.body(bytes), AfghPublicKey.POINTS_BYTES), owner.points());
  }

  public byte[] toBytes() {
    return FORMAT.encode(owner.points(), recipient.points(), point.encode());
  }

  public AfghPublicKey owner() {
    return owner;
  }

  public AfghPublicKey recipient() {
    return recipient;
  }

  /** Adds a fresh zero first, so that what a recipient gets cannot be linked to what is stored. */
  public SharedCiphertext share(AfghCiphertext ciphertext) {
    ciphertext.requireKey(owner);
    return new SharedCiphertext(
        ciphertext.range(),
        ciphertext.parts().stream()
            .map(part -> part.plus(owner.encrypt(0)))
            .map(
                fresh -> new SharedCiphertext.Part(fresh.masked(), Gt.pairing(fresh.hint(), point)))
            .toList());
  }

  @Override
  public String toString() {
    return "token from " + owner + " to " + recipient;
  }
}

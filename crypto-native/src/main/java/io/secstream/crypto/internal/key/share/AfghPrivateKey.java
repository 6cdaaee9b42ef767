package io.secstream.crypto.internal.key.share;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.internal.curve.Residues;
import io.secstream.crypto.internal.format.ElGamalKeyFormat;
import io.secstream.crypto.internal.pairing.G2;
import io.secstream.crypto.internal.pairing.Gt;
import io.secstream.crypto.internal.pairing.Powers;
import io.secstream.crypto.internal.pairing.Scalar;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.crypto.internal.share.AfghRekeyToken;
import io.secstream.crypto.internal.share.ShareToken;
import io.secstream.crypto.internal.share.SharedCiphertext;
import io.secstream.crypto.internal.share.SumRange;
import io.secstream.crypto.key.SecretBytes;
import java.math.BigInteger;
import java.util.stream.Stream;

/**
 * An AFGH key that decrypts, as an owner or as a recipient, and makes tokens. Thread-safe.
 *
 * <p>Its arithmetic is constant-time. The search for each residue is not, and shows roughly how
 * large that is.
 */
public final class AfghPrivateKey {
  private static final int MIN_SEED_BYTES = 16;

  private final Scalar secret;
  private final Scalar inverse;
  private final G2 opener;
  private final AfghPublicKey publicKey;

  private AfghPrivateKey(Scalar secret) {
    this.secret = secret;
    inverse = secret.inverse();
    opener = G2.GENERATOR.times(inverse);
    publicKey = AfghPublicKey.of(secret);
  }

  /** The key of a seed, the same on every platform and in every release. */
  public static AfghPrivateKey derive(SecretBytes seed) {
    if (seed.size() < MIN_SEED_BYTES) {
      throw new InvalidKeyMaterialException(
          "An AFGH seed needs at least " + MIN_SEED_BYTES + " bytes, not " + seed.size());
    }
    return new AfghPrivateKey(
        Scalar.reduced(
            seed.derive(Scalar.SEED_BYTES, "secstream/afgh/1".getBytes(US_ASCII)).reveal()));
  }

  public static AfghPrivateKey parse(SecretBytes bytes) {
    return new AfghPrivateKey(
        Scalar.decode(ElGamalKeyFormat.AFGH_PRIVATE.body(bytes.reveal()))
            .orElseThrow(
                () -> ElGamalKeyFormat.AFGH_PRIVATE.refusal("its number is out of range")));
  }

  public SecretBytes toBytes() {
    return SecretBytes.copyOf(ElGamalKeyFormat.AFGH_PRIVATE.encode(secret.encode()));
  }

  public AfghPublicKey publicKey() {
    return publicKey;
  }

  public ShareToken shareWith(AfghPublicKey recipient) {
    return ShareToken.of(secret, recipient);
  }

  public AfghRekeyToken moveTo(AfghPrivateKey next) {
    return AfghRekeyToken.of(secret, next.secret);
  }

  /**
   * The value of a sum of at most so many fresh ciphertexts, or an {@link
   * InvalidCiphertextException}.
   */
  public BigInteger decrypt(AfghCiphertext sum, long terms) {
    sum.requireKey(publicKey);
    return valueOf(sum.parts().stream().map(this::unmask), sum.range(), terms);
  }

  /** The same for one that was shared with this key. */
  public BigInteger decrypt(SharedCiphertext sum, long terms) {
    return valueOf(sum.parts().stream().map(this::unmask), sum.range(), terms);
  }

  /** The secret of a {@link CapsuleKey}. Any other capsule gives one that opens nothing. */
  public SecretBytes open(AfghCiphertext capsule) {
    capsule.requireKey(publicKey);
    return CapsuleKey.secretOf(unmask(capsule.parts().get(0)));
  }

  /** The same for one that was shared with this key. */
  public SecretBytes open(SharedCiphertext capsule) {
    return CapsuleKey.secretOf(unmask(capsule.parts().get(0)));
  }

  @Override
  public String toString() {
    return "private key of " + publicKey;
  }

  private Gt unmask(AfghCiphertext.Part part) {
    return part.masked().times(Gt.pairing(part.hint(), opener).inverse());
  }

  private Gt unmask(SharedCiphertext.Part part) {
    return part.masked().times(Powers.of(part.hint(), inverse).inverse());
  }

  private BigInteger valueOf(Stream<Gt> powers, SumRange range, long terms) {
    BigInteger bound = range.boundOf(terms);
    long reach = bound.min(BigInteger.valueOf(terms * Residues.MAX_FRESH)).longValueExact();
    BigInteger value =
        range
            .residues()
            .combine(
                powers
                    .mapToLong(
                        power -> TargetLogarithms.find(power, reach).orElseThrow(this::refusal))
                    .toArray());
    if (value.abs().compareTo(bound) > 0) {
      throw refusal();
    }
    return value;
  }

  private InvalidCiphertextException refusal() {
    return new InvalidCiphertextException(
        "The ciphertext holds no value within its bound: it overflowed, is damaged or is not for "
            + publicKey);
  }
}

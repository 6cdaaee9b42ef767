package io.secstream.protocol.internal.keys.secret;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.internal.key.share.CapsuleKey;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.crypto.internal.share.Capsule;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.wire.GroupCharter;
import io.secstream.protocol.internal.wire.SealedGroupKey;
import java.nio.ByteBuffer;
import java.util.Optional;

/** Seals a group's private key to one member, and opens it there. */
public final class GroupSeals {
  private GroupSeals() {}

  /** The caller adds whom it is for. */
  public static SealedGroupKey.Builder seal(
      GroupCharter charter, AfghPrivateKey groupKey, AfghPublicKey member) {
    CapsuleKey wrapping = CapsuleKey.random(member);
    return SealedGroupKey.newBuilder()
        .setKeyNumber(charter.getKeyNumber())
        .setCapsule(ByteString.copyFrom(wrapping.capsule().toBytes()))
        .setSealed(
            ByteString.copyFrom(
                new AesGcm(wrapping.secret())
                    .seal(groupKey.toBytes().reveal(), contextOf(charter))));
  }

  /** Empty unless it holds the very key that the charter names. */
  public static Optional<AfghPrivateKey> open(
      GroupCharter charter, SealedGroupKey sealed, AfghPrivateKey member) {
    try {
      SecretBytes wrapping =
          member.open(
              AfghCiphertext.parse(
                  member.publicKey(), Capsule.RANGE, sealed.getCapsule().toByteArray()));
      byte[] secret =
          new AesGcm(wrapping).open(sealed.getSealed().toByteArray(), contextOf(charter));
      return Optional.of(AfghPrivateKey.parse(SecretBytes.copyOf(secret)))
          .filter(
              key -> ByteString.copyFrom(key.publicKey().toBytes()).equals(charter.getPublicKey()));
    } catch (InvalidCiphertextException | InvalidKeyMaterialException e) {
      return Optional.empty();
    }
  }

  private static byte[] contextOf(GroupCharter charter) {
    ByteString id = charter.getGroup().getId();
    return ByteBuffer.allocate(id.size() + Integer.BYTES)
        .put(id.toByteArray())
        .putInt(charter.getKeyNumber())
        .array();
  }
}

package io.secstream.keymanager.internal.authority;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.StoredKeyPair;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A line of signing keys, oldest first, of which only the last can still sign. */
public final class KeyPairs {
  static final String SIGNATURE = "SHA256withECDSA";

  private KeyPairs() {}

  public static List<StoredKeyPair> withNext(List<StoredKeyPair> keys, Instant now) {
    int number = keys.isEmpty() ? 1 : last(keys).getNumber() + 1;
    return followedBy(keys, stored(number, Tls.newKeyPair(), now).build());
  }

  public static StoredKeyPair last(List<StoredKeyPair> keys) {
    return keys.get(keys.size() - 1);
  }

  /** The one that can still sign. */
  public static KeyPair signing(List<StoredKeyPair> keys) {
    try {
      return new KeyPair(
          Tls.publicKey(last(keys).getPublicKey().toByteArray()),
          Tls.privateKey(last(keys).getPrivateKey().toByteArray()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("the signing key is unusable", e);
    }
  }

  public static ByteString sign(List<StoredKeyPair> keys, ByteString message) {
    try {
      Signature signature = Signature.getInstance(SIGNATURE);
      signature.initSign(Tls.privateKey(last(keys).getPrivateKey().toByteArray()));
      signature.update(message.asReadOnlyByteBuffer());
      return ByteString.copyFrom(signature.sign());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("the signing key is unusable", e);
    }
  }

  static StoredKeyPair.Builder stored(int number, KeyPair pair, Instant now) {
    return StoredKeyPair.newBuilder()
        .setNumber(number)
        .setCreatedMillis(now.toEpochMilli())
        .setPrivateKey(ByteString.copyFrom(pair.getPrivate().getEncoded()))
        .setPublicKey(ByteString.copyFrom(pair.getPublic().getEncoded()));
  }

  static List<StoredKeyPair> followedBy(List<StoredKeyPair> keys, StoredKeyPair next) {
    return Stream.concat(
            keys.stream().map(key -> key.toBuilder().clearPrivateKey().build()), Stream.of(next))
        .toList();
  }
}

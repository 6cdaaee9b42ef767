package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import org.jspecify.annotations.Nullable;

/**
 * A scope's AFGH key, derived when first needed, so that no one does it within the store's lock.
 */
final class ScopeKey {
  private final SecretBytes seed;
  private @Nullable AfghPrivateKey key;

  ScopeKey(SecretBytes seed) {
    this.seed = seed;
  }

  synchronized AfghPrivateKey key() {
    if (key == null) {
      key = AfghPrivateKey.derive(seed);
    }
    return key;
  }

  ByteString publicKey() {
    return ByteString.copyFrom(key().publicKey().toBytes());
  }
}

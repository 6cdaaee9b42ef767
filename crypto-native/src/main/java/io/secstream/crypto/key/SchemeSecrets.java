package io.secstream.crypto.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.InvalidKeyMaterialException;
import java.nio.ByteBuffer;

/** The keys that one scheme, with one choice of parameters, derives from a seed. */
final class SchemeSecrets {
  private static final int MIN_SEED_BYTES = 16;

  private final SecretBytes seed;
  private final String scheme;
  private final String parameters;

  SchemeSecrets(SecretBytes seed, String scheme, String parameters) {
    if (seed.size() < MIN_SEED_BYTES) {
      throw new InvalidKeyMaterialException(
          "A seed has at least %d bytes, not %d".formatted(MIN_SEED_BYTES, seed.size()));
    }
    this.seed = seed;
    this.scheme = scheme;
    this.parameters = parameters;
  }

  static SchemeSecrets of(SecretBytes seed, String scheme, IntegerRange range) {
    return new SchemeSecrets(seed, scheme, range.min() + "/" + range.max());
  }

  SecretBytes key(String purpose, int sizeBytes) {
    return seed.derive(
        sizeBytes,
        ("secstream/" + scheme + "/1").getBytes(UTF_8),
        parameters.getBytes(UTF_8),
        purpose.getBytes(UTF_8));
  }

  /** Public: it tells keys apart and gives nothing of them away. */
  int id() {
    return ByteBuffer.wrap(key("id", Integer.BYTES).reveal()).getInt();
  }

  String name() {
    return "%s:%08x".formatted(scheme, id());
  }
}

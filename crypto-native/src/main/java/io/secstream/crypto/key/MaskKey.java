package io.secstream.crypto.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * The root key of SAHE or SMHE. It decrypts sums over any senders, each of whom gets only a {@link
 * SenderKey}.
 */
public final class MaskKey {
  public static final int KEY_BYTES = 32;

  private final long id;
  private final SecretBytes secret;

  /** A key that parameters and errors call by a public {@code id} of the caller's choice. */
  public MaskKey(long id, SecretBytes secret) {
    this.id = id;
    this.secret = SecretBytes.copyOf(secret.revealAsKey("SAHE or SMHE", KEY_BYTES));
  }

  /** The key, and the id, that follow from a seed of {@link #KEY_BYTES} random bytes. */
  public static MaskKey derive(SecretBytes seed) {
    byte[] id = seed.derive(Long.BYTES, "id".getBytes(UTF_8)).reveal();
    return new MaskKey(ByteBuffer.wrap(id).getLong(), seed);
  }

  public long id() {
    return id;
  }

  /** The key that encrypts as this sender, and opens no other sender's values. */
  public SenderKey forSender(byte[] sender) {
    return new SenderKey(id, sender, secret.derive(KEY_BYTES, "device".getBytes(UTF_8), sender));
  }

  @Override
  public String toString() {
    return "mask key " + HexFormat.of().toHexDigits(id);
  }
}

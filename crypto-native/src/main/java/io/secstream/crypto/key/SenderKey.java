package io.secstream.crypto.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.crypto.internal.key.symmetric.MaskFunction;
import java.util.HexFormat;

/** One sender's share of a {@link MaskKey}. */
public final class SenderKey {
  private static final int SESSION_BYTES = 16;

  private final long keyId;
  private final byte[] sender;
  private final SecretBytes secret;

  /** Puts a key together again from what its accessors gave. */
  public SenderKey(long keyId, byte[] sender, SecretBytes secret) {
    this.keyId = keyId;
    this.sender = sender.clone();
    this.secret = SecretBytes.copyOf(secret.revealAsKey("SAHE or SMHE", MaskKey.KEY_BYTES));
  }

  /** The {@link MaskKey#id} of its root. */
  public long keyId() {
    return keyId;
  }

  public byte[] sender() {
    return sender.clone();
  }

  public SecretBytes secret() {
    return secret;
  }

  /** A session that no other encryptor has had, or will have. */
  static byte[] newSession() {
    return SecretBytes.random(SESSION_BYTES).reveal();
  }

  MaskFunction maskFunction(String scheme, byte[] context, byte[] session, int widthBytes) {
    SecretBytes key =
        secret.derive(MaskFunction.KEY_BYTES, scheme.getBytes(UTF_8), context, session);
    return new MaskFunction(key.reveal(), widthBytes);
  }

  @Override
  public String toString() {
    return "a sender's share of mask key " + HexFormat.of().toHexDigits(keyId);
  }
}

package io.secstream.keymanager.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.crypto.internal.primitive.Hmac;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.wire.StoredCredential;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;

/** What a device without TLS shares with the key manager. docs/gateway.md has the bytes. */
record Provision(ByteString credential, SecretBytes secret) {
  private static final byte VERSION = 1;
  private static final int CREDENTIAL_BYTES = 16;
  private static final int SECRET_BYTES = 32;

  /** What the first byte of an opened answer says. */
  enum News {
    NONE((byte) 0),
    BUNDLE((byte) 1),
    REVOKED((byte) 2);

    private final byte status;

    News(byte status) {
      this.status = status;
    }
  }

  static Provision random() {
    return new Provision(App.randomBytes(CREDENTIAL_BYTES), SecretBytes.random(SECRET_BYTES));
  }

  static Provision of(StoredCredential stored) {
    return new Provision(stored.getId(), App.secret(stored.getProvisionSecret()));
  }

  String toHex(ByteString pseudonym) {
    HexFormat hex = HexFormat.of();
    return hex.toHexDigits(VERSION)
        + Kind.hex(credential)
        + Kind.hex(pseudonym)
        + hex.formatHex(secret.reveal());
  }

  boolean hasMade(Ask ask) {
    byte[] tag = new Hmac(key("ask").reveal()).of(ask.tagged().toByteArray());
    return MessageDigest.isEqual(Arrays.copyOf(tag, Ask.TAG_BYTES), ask.tag().toByteArray());
  }

  /** Bound to the ask's nonce, so that no earlier answer can stand in for it. */
  ByteString answer(Ask ask, News news, ByteString bundle) {
    byte[] text = oneByte(news.status).concat(bundle).toByteArray();
    byte[] sealed = new AesGcm(key("answer")).seal(text, ask.nonce().toByteArray());
    return oneByte(VERSION).concat(ByteString.copyFrom(sealed));
  }

  private SecretBytes key(String purpose) {
    return secret.derive(SECRET_BYTES, "sealed-bundle".getBytes(UTF_8), purpose.getBytes(UTF_8));
  }

  private static ByteString oneByte(byte value) {
    return ByteString.copyFrom(new byte[] {value});
  }
}

package io.secstream.crypto.internal.key.share;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.secstream.crypto.internal.pairing.Gt;
import io.secstream.crypto.internal.pairing.Powers;
import io.secstream.crypto.internal.pairing.Scalar;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.crypto.internal.share.Capsule;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;

/** A fresh AES-GCM key, and the capsule that gives it to the holder of an AFGH key. */
public record CapsuleKey(AfghCiphertext capsule, SecretBytes secret) {
  public static CapsuleKey random(AfghPublicKey key) {
    Scalar exponent = Scalar.random();
    return new CapsuleKey(Capsule.of(key, exponent), secretOf(Powers.ofGenerator(exponent)));
  }

  static SecretBytes secretOf(Gt element) {
    return SecretBytes.copyOf(element.encode())
        .derive(AesGcm.KEY_BYTES, "secstream/afgh-capsule/1".getBytes(US_ASCII));
  }
}

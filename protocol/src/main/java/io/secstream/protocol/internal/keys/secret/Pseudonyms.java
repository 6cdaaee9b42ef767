package io.secstream.protocol.internal.keys.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Envelopes;

/** What the cloud knows devices by. A pseudonym fixes a device's partition, so it never changes. */
public record Pseudonyms(SecretBytes key) {
  public static final int KEY_BYTES = 32;

  public ByteString of(String device) {
    return ByteString.copyFrom(
        key.derive(Envelopes.PSEUDONYM_BYTES, device.getBytes(UTF_8)).reveal());
  }
}

package io.secstream.cli.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.primitive.Hmac;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** A device's side of sealed bundles, written from docs/gateway.md alone. */
final class SealedDevice {
  static final int NO_NEWS = 0;
  static final int BUNDLE = 1;
  static final int REVOKED = 2;

  final byte[] provision;
  private byte[] nonce = {};
  private DeviceBundle bundle;

  SealedDevice(String provisionInHex) {
    provision = HexFormat.of().parseHex(provisionInHex);
    assertThat(provision).hasSize(65).startsWith(1);
  }

  String user() {
    return HexFormat.of().formatHex(provision, 17, 33);
  }

  DeviceBundle bundle() {
    return bundle;
  }

  /** It holds its latest bundle's key set, and these earlier ones. */
  byte[] ask(DeviceBundle... draining) {
    List<DeviceBundle> held =
        Stream.concat(Stream.ofNullable(bundle), Stream.of(draining)).toList();
    nonce = SecretBytes.random(16).reveal();
    ByteBuffer ask = ByteBuffer.allocate(50 + 8 * held.size());
    ask.put(provision, 0, 17).put(nonce).put((byte) held.size());
    held.forEach(each -> ask.putLong(each.keys().id()));
    byte[] tag = new Hmac(key("ask").reveal()).of(Arrays.copyOf(ask.array(), ask.position()));
    return ask.put(tag, 0, 16).array();
  }

  /** Opens the answer to the last ask, keeps any bundle, and returns the status. */
  int open(byte[] answer) {
    byte[] text = textOf(answer);
    if (text[0] == BUNDLE) {
      bundle = DeviceBundle.parse(SecretBytes.copyOf(Arrays.copyOfRange(text, 1, text.length)));
    } else {
      assertThat(text).hasSize(1);
    }
    return text[0];
  }

  boolean isForLastAsk(byte[] answer) {
    try {
      textOf(answer);
      return true;
    } catch (InvalidCiphertextException e) {
      return false;
    }
  }

  private byte[] textOf(byte[] answer) {
    assertThat(answer).startsWith(1);
    return new AesGcm(key("answer")).open(Arrays.copyOfRange(answer, 1, answer.length), nonce);
  }

  private SecretBytes key(String purpose) {
    return SecretBytes.copyOf(Arrays.copyOfRange(provision, 33, 65))
        .derive(32, "sealed-bundle".getBytes(UTF_8), purpose.getBytes(UTF_8));
  }
}

package io.secstream.protocol.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secstream.crypto.key.SecretBytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;

/** The files that pin version 1. Releases have stored such bytes, so these files never change. */
final class Golden {
  private Golden() {}

  static String text(String name) {
    try (InputStream file = Golden.class.getResourceAsStream("/golden/v1/" + name)) {
      return new String(requireNonNull(file, name).readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The messages of a file, which blank lines keep apart. */
  static List<String> paragraphs(String name) {
    return List.of(text(name).split("\n\n", -1));
  }

  static List<byte[]> records(String format) {
    return paragraphs(format + ".hex").stream()
        .map(hex -> HexFormat.of().parseHex(hex.replace("\n", "")))
        .toList();
  }

  static byte[] bytes(String format) {
    return records(format).get(0);
  }

  static SecretBytes secret(String format) {
    return SecretBytes.copyOf(bytes(format));
  }
}

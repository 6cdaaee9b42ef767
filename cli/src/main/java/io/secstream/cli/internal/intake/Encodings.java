package io.secstream.cli.internal.intake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.spill.ScratchFile;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import java.util.Optional;

/** Finds out how a file's bytes stand for characters. */
final class Encodings {
  /** Stands for bytes that are no character. Unicode keeps it out of real text, unlike U+FFFD. */
  static final char UNDECODABLE = 0xFFFF;

  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  /** UTF-32's little-endian mark starts with UTF-16's, so it comes first. */
  private static final List<Charset> MARKED =
      List.of(UTF_8, Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE);

  private static final int MAX_ACCENTS_IN_A_ROW = 3;

  private Encodings() {}

  /** The encoding that a byte-order mark names. {@code head} has one character for each byte. */
  static Optional<Charset> marked(String head) {
    return MARKED.stream()
        .filter(it -> head.startsWith(new String(Lines.BYTE_ORDER_MARK.getBytes(it), ISO_8859_1)))
        .findFirst();
  }

  static Charset ofUnmarked(ScratchFile file) {
    try {
      return isWestern(decode(file, UTF_8)) ? WINDOWS_1252 : UTF_8;
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  static Reader decode(ScratchFile file, Charset charset) {
    return new InputStreamReader(
        file.read(0, file.sizeBytes()),
        charset
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(UNDECODABLE)));
  }

  /**
   * Whether there are bytes outside ASCII, none of which are UTF-8, and which stand apart as
   * accents do. Whole words of them are another script, which Windows-1252 would garble.
   */
  private static boolean isWestern(Reader asUtf8) throws IOException {
    char[] buffer = new char[1 << 13];
    boolean accents = false;
    int inARow = 0;
    for (int count; (count = asUtf8.read(buffer)) >= 0; ) {
      for (int i = 0; i < count; i++) {
        if (buffer[i] < 0x80) {
          inARow = 0;
        } else if (buffer[i] != UNDECODABLE || ++inARow > MAX_ACCENTS_IN_A_ROW) {
          return false;
        } else {
          accents = true;
        }
      }
    }
    return accents;
  }
}

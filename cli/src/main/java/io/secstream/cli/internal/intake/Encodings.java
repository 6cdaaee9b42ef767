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
import java.util.regex.Pattern;

/** Finds out how a file's bytes stand for characters. */
final class Encodings {
  /** Stands for bytes that are no character. Unicode keeps it out of real text, unlike U+FFFD. */
  static final char UNDECODABLE = 0xFFFF;

  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  /** UTF-32's little-endian mark starts with UTF-16's, so it comes first. */
  private static final List<Charset> MARKED =
      List.of(UTF_8, Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE);

  private static final Pattern UNMARKED_UTF_16 = Pattern.compile("\\x00?([^\\x00]\\x00){4}");
  private static final Pattern BINARY_BYTE = Pattern.compile("[\\x01-\\x08\\x0E-\\x19]");
  private static final int TAR_MAGIC_OFFSET = 257;
  private static final int HEAD_BYTES = 4096;
  private static final int MAX_ACCENTS_IN_A_ROW = 3;

  private Encodings() {}

  static Charset detect(String name, ScratchFile file) {
    try {
      String head = new String(file.read(0, file.sizeBytes()).readNBytes(HEAD_BYTES), ISO_8859_1);
      for (Charset charset : MARKED) {
        if (head.startsWith(new String(Lines.BYTE_ORDER_MARK.getBytes(charset), ISO_8859_1))) {
          return charset;
        }
      }
      requireText(name, head);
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

  private static void requireText(String name, String head) {
    if (head.startsWith("PK\3\4")) {
      throw new UnreadableInputException(
          name, "this is a spreadsheet or a zip archive; save it as CSV, or unpack it");
    }
    if (head.startsWith("\0ustar", TAR_MAGIC_OFFSET - 1)) {
      throw new UnreadableInputException(name, "this is a tar archive; unpack it");
    }
    if (UNMARKED_UTF_16.matcher(head).lookingAt()) {
      throw new UnreadableInputException(
          name, "this looks like UTF-16 without a byte-order mark; save it as UTF-8");
    }
    // In packed data one byte in thirteen is of this kind.
    if (BINARY_BYTE.matcher(head).results().count() > 2 + head.length() / 50) {
      throw new UnreadableInputException(
          name, "this is not a text file; give CSV or JSON Lines, plain or gzipped");
    }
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

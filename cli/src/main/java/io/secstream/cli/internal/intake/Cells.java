package io.secstream.cli.internal.intake;

import io.secstream.schema.InvalidReadingException;
import java.text.Normalizer;

/** What is done to the text of any cell. */
final class Cells {
  private static final int SHOWN_CHARS = 60;
  private static final char FIRST_COMBINING_MARK = 0x300;
  private static final char FIRST_FULL_WIDTH = 0xFF01;
  private static final char LAST_FULL_WIDTH = 0xFF5E;

  private Cells() {}

  /** Takes off outer spaces, no-break ones too, and the NULs that fixed-width exports pad with. */
  static String unpadded(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isPadding(text.charAt(start))) {
      start++;
    }
    while (start < end && isPadding(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  /** Programs put no-break spaces into times, as before AM and PM. */
  static String withPlainSpaces(String text) {
    return text.replace('\u00A0', ' ').replace('\u202F', ' ');
  }

  /** Makes ASCII of the full-width digits, letters and signs that East Asian keyboards type. */
  static String narrowed(String text) {
    String narrow = text;
    for (int i = 0; i < text.length(); i++) {
      char c = narrow.charAt(i);
      if (c >= FIRST_FULL_WIDTH && c <= LAST_FULL_WIDTH) {
        narrow = narrow.replace(c, (char) (c - FIRST_FULL_WIDTH + '!'));
      }
    }
    return narrow;
  }

  /** Joins letters and their accents (NFC), so that what looks the same groups together. */
  static String composed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= FIRST_COMBINING_MARK) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
      }
    }
    return text;
  }

  /** The text in quotes for a message, shortened if need be. */
  static String quoted(String text) {
    return text.codePointCount(0, text.length()) <= SHOWN_CHARS
        ? "'" + text + "'"
        : "'" + text.substring(0, text.offsetByCodePoints(0, SHOWN_CHARS)) + "...'";
  }

  static InvalidReadingException invalid(String cell, String problem) {
    return new InvalidReadingException(quoted(cell) + " " + problem);
  }

  private static boolean isPadding(char c) {
    return (c <= ' ' || c > '~')
        && (c == 0 || Character.isWhitespace(c) || Character.isSpaceChar(c));
  }
}

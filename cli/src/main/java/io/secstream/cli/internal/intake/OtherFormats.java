package io.secstream.cli.internal.intake;

import java.util.List;
import java.util.regex.Pattern;

/** Knows the files that people give by mistake, so that the refusal can say what to do. */
final class OtherFormats {
  /** So many of a file's first bytes tell its format. */
  static final int HEAD_BYTES = 4096;

  private static final String SAVE = "; save the sheet as CSV (UTF-8), and give that file";
  private static final Pattern BINARY_BYTE = Pattern.compile("[\\x01-\\x08\\x0E-\\x19]");

  private record Format(Pattern start, String problem) {
    Format(String start, String problem) {
      this(Pattern.compile(start, Pattern.DOTALL), problem);
    }
  }

  private static final List<Format> FORMATS =
      List.of(
          new Format(
              "PK\\x03\\x04.*(\\[Content_Types]\\.xml|xl/|docProps/|_rels/|\\.spreadsheet)",
              "this is a spreadsheet (.xlsx or .ods), not text" + SAVE),
          new Format(
              "PK(\\x03\\x04|\\x05\\x06)",
              "this is a zip archive or a spreadsheet; unpack it, or save it as CSV"),
          new Format("\\xD0\\xCF\\x11\\xE0", "this is a spreadsheet (.xls), not text" + SAVE),
          new Format(".{256}\\x00ustar", "this is a tar archive; unpack it"),
          new Format(
              "BZh\\d1AY|\\xFD7zXZ|\\x28\\xB5\\x2F\\xFD|7z\\xBC\\xAF|Rar!\\x1A|\\x1F\\x8B",
              "this is packed with something else than one round of gzip; unpack it"),
          new Format("PAR1\\x15", "this is a Parquet file; export it as CSV or JSON Lines"),
          new Format("SQLite format 3\\x00", "this is a database; export a table as CSV"),
          new Format("%PDF-\\d", "this is a PDF document; export the data as CSV"),
          new Format(
              "(\\xEF\\xBB\\xBF)?\\s*<(?i:\\?xml |!doctype |html[ >]|table[ >])",
              "this is a web page or XML; export the data as CSV or JSON Lines"),
          new Format(
              "\\x00?([^\\x00\\xFE\\xFF]\\x00){4}",
              "this looks like UTF-16 without a byte-order mark; save it as UTF-8"));

  private OtherFormats() {}

  /** {@code head} has one character for each byte, and no byte-order mark of UTF-16 or UTF-32. */
  static void refuse(String name, String head) {
    for (Format format : FORMATS) {
      if (format.start().matcher(head).lookingAt()) {
        throw new UnreadableInputException(name, format.problem());
      }
    }
    // In packed data one byte in thirteen is of this kind.
    if (BINARY_BYTE.matcher(head).results().count() > 2 + head.length() / 50
        || (head.length() == HEAD_BYTES && head.chars().allMatch(c -> c == 0))) {
      throw new UnreadableInputException(
          name, "this is not a text file; give CSV or JSON Lines, plain or gzipped");
    }
  }
}

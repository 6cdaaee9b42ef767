package io.secstream.cli.internal.intake;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The physical lines of a text, in bounded memory however long they are. */
final class Lines {
  static final int MAX_CHARS = 1_000_000;
  static final String BYTE_ORDER_MARK = "\uFEFF";

  /**
   * One line.
   *
   * @param text without its ending; of an overlong line, only the start
   */
  record Line(long number, String text, String ending) {
    boolean isOverlong() {
      return text.length() > MAX_CHARS;
    }
  }

  private final Reader reader;
  private final Function<IOException, UncheckedIOException> failure;
  private final Deque<Line> givenBack = new ArrayDeque<>();
  private final char[] buffer = new char[1 << 13];
  private int position;
  private int limit;
  private long count;

  Lines(Reader reader, Function<IOException, UncheckedIOException> failure) {
    this.reader = reader;
    this.failure = failure;
  }

  static String withoutByteOrderMark(String text) {
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  /** The next line, or null at the end. */
  @Nullable Line next() {
    if (!givenBack.isEmpty()) {
      return givenBack.pop();
    }
    if (!hasMore()) {
      return null;
    }
    String text = readPiece();
    if (position == limit) {
      StringBuilder pieces = new StringBuilder(text);
      while (position == limit && hasMore()) {
        String piece = readPiece();
        pieces.append(piece, 0, Math.min(piece.length(), MAX_CHARS + 1 - pieces.length()));
      }
      text = pieces.toString();
    }
    // Files that were joined have a mark at the start of each part.
    return new Line(++count, withoutByteOrderMark(text), readEnding());
  }

  /** Makes these the next lines again. */
  void giveBack(List<Line> lines) {
    for (int i = lines.size() - 1; i >= 0; i--) {
      givenBack.push(lines.get(i));
    }
  }

  /** Reads to the end of the line or of the buffer. */
  private String readPiece() {
    int start = position;
    int end = start;
    while (end < limit && buffer[end] != '\n' && buffer[end] != '\r') {
      end++;
    }
    position = end;
    return new String(buffer, start, end - start);
  }

  private String readEnding() {
    if (!hasMore()) {
      return "";
    }
    if (buffer[position++] == '\n') {
      return "\n";
    }
    if (hasMore() && buffer[position] == '\n') {
      position++;
      return "\r\n";
    }
    return "\r";
  }

  private boolean hasMore() {
    if (position == limit) {
      try {
        limit = Math.max(0, reader.read(buffer));
        position = 0;
      } catch (IOException e) {
        throw failure.apply(e);
      }
    }
    return position < limit;
  }
}

package io.secstream.compiler.internal.diagnostic;

/** A place in a text, counted from 1. */
public record TextPlace(int line, int column) {
  /** The place of a character, in a text whose lines end in a line feed. */
  public static TextPlace of(String text, int offset) {
    int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
    int linesBefore = (int) text.chars().limit(lineStart).filter(c -> c == '\n').count();
    return new TextPlace(linesBefore + 1, text.codePointCount(lineStart, offset) + 1);
  }

  @Override
  public String toString() {
    return line + ":" + column;
  }
}

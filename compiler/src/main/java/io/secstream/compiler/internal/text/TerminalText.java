package io.secstream.compiler.internal.text;

import java.util.ArrayList;
import java.util.List;

/** How text shows on a terminal. */
public final class TerminalText {
  private static final int ZERO_WIDTH_NON_JOINER = 0x200C;
  private static final int ZERO_WIDTH_JOINER = 0x200D;

  /** The first and last code points of the East Asian and emoji blocks that take two cells. */
  private static final int[][] WIDE = {
    {0x1100, 0x115F}, {0x2E80, 0x303E}, {0x3041, 0xA4CF}, {0xAC00, 0xD7A3},
    {0xF900, 0xFAFF}, {0xFE30, 0xFE6F}, {0xFF01, 0xFF60}, {0xFFE0, 0xFFE6},
    {0x2705, 0x2705}, {0x274C, 0x274C}, {0x26A1, 0x26A1}, {0x2B50, 0x2B50},
    {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF}, {0x1F900, 0x1FAFF}, {0x20000, 0x3FFFD}
  };

  private TerminalText() {}

  /** The text with whatever could steer a terminal, or reorder a line, spelled as an escape. */
  public static String printable(String text) {
    StringBuilder shown = new StringBuilder();
    for (int codePoint : text.codePoints().toArray()) {
      switch (codePoint) {
        case '\n' -> shown.append("\\n");
        case '\r' -> shown.append("\\r");
        case '\t' -> shown.append("\\t");
        default ->
            shown.append(
                isControl(codePoint)
                    ? "\\u%04X".formatted(codePoint)
                    : Character.toString(codePoint));
      }
    }
    return shown.toString();
  }

  private static boolean isControl(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      case Character.FORMAT -> codePoint != ZERO_WIDTH_JOINER && codePoint != ZERO_WIDTH_NON_JOINER;
      default -> false;
    };
  }

  /** Breaks a text into lines of at most {@code width} cells, which must be two or more. */
  public static List<String> wrap(String text, int width) {
    List<String> lines = new ArrayList<>();
    for (String paragraph : text.split("\n", -1)) {
      String rest = printable(paragraph);
      while (width(rest) > width) {
        int end = breakIn(rest, width);
        lines.add(rest.substring(0, end));
        rest = rest.substring(end).stripLeading();
      }
      lines.add(rest);
    }
    return lines;
  }

  /** At a space, else after a plus sign, which joins names, else between two characters. */
  private static int breakIn(String text, int width) {
    int end = 0;
    for (int cells = cellsOf(text.codePointAt(0));
        cells <= width;
        cells += cellsOf(text.codePointAt(end))) {
      end = text.offsetByCodePoints(end, 1);
    }
    int space = text.lastIndexOf(' ', end);
    int plus = text.lastIndexOf('+', end - 1);
    if (space > 0) {
      return space;
    }
    return plus > 0 ? plus + 1 : end;
  }

  static int width(String text) {
    return text.codePoints().map(TerminalText::cellsOf).sum();
  }

  private static int cellsOf(int codePoint) {
    int type = Character.getType(codePoint);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT) {
      return 0;
    }
    for (int[] block : WIDE) {
      if (codePoint >= block[0] && codePoint <= block[1]) {
        return 2;
      }
    }
    return 1;
  }
}

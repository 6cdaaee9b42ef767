package io.secstream.cli.internal.output;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Lays text out for a terminal. */
public final class TextTable {
  private static final String GAP = "  ";
  private static final int ZERO_WIDTH_NON_JOINER = 0x200C;
  private static final int ZERO_WIDTH_JOINER = 0x200D;
  private static final Pattern NUMBER_OR_EMPTY = Pattern.compile("([-+]?\\d[\\d,]*(\\.\\d+)?)?");

  /** The first and last code points of the East Asian and emoji blocks that take two cells. */
  private static final int[][] WIDE = {
    {0x1100, 0x115F}, {0x2E80, 0x303E}, {0x3041, 0xA4CF}, {0xAC00, 0xD7A3},
    {0xF900, 0xFAFF}, {0xFE30, 0xFE6F}, {0xFF01, 0xFF60}, {0xFFE0, 0xFFE6},
    {0x2705, 0x2705}, {0x274C, 0x274C}, {0x26A1, 0x26A1}, {0x2B50, 0x2B50},
    {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF}, {0x1F900, 0x1FAFF}, {0x20000, 0x3FFFD}
  };

  private TextTable() {}

  /**
   * The header, a rule and the rows, each ended by a line feed. A column of numbers is aligned to
   * the right. Every row must be as long as the header.
   */
  public static String render(List<String> header, List<List<String>> rows) {
    List<StringBuilder> lines = new ArrayList<>();
    for (int line = 0; line < rows.size() + 2; line++) {
      lines.add(new StringBuilder());
    }
    for (int column = 0; column < header.size(); column++) {
      List<String> cells = new ArrayList<>();
      for (List<String> row : rows) {
        cells.add(printable(row.get(column)));
      }
      boolean numbers =
          cells.stream().allMatch(NUMBER_OR_EMPTY.asMatchPredicate())
              && !cells.stream().allMatch(String::isEmpty);
      cells.add(0, printable(header.get(column)));
      int width = cells.stream().mapToInt(TextTable::width).max().orElseThrow();
      cells.add(1, "-".repeat(width));
      for (int line = 0; line < cells.size(); line++) {
        String cell = cells.get(line);
        String padding = " ".repeat(width - width(cell));
        lines.get(line).append(numbers ? padding + cell : cell + padding).append(GAP);
      }
    }
    StringBuilder table = new StringBuilder();
    lines.forEach(line -> table.append(line.toString().stripTrailing()).append('\n'));
    return table.toString();
  }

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

  private static int width(String text) {
    return text.codePoints().map(TextTable::cellsOf).sum();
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

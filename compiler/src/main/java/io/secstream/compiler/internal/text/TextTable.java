package io.secstream.compiler.internal.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligns columns for a terminal. All rows must be of one length. Each line ends in a line feed. */
public final class TextTable {
  private static final int LINE_WIDTH = 100;
  private static final String GAP = "  ";
  private static final Pattern NUMBER_OR_EMPTY = Pattern.compile("([-+]?\\d[\\d,]*(\\.\\d+)?)?");

  private TextTable() {}

  /** For data: a header, a rule and a line for each row. A column of numbers aligns right. */
  public static String render(List<String> header, List<List<String>> rows) {
    List<List<String>> lines = new ArrayList<>();
    Stream.concat(Stream.of(header), rows.stream())
        .forEach(row -> lines.add(row.stream().map(TerminalText::printable).toList()));
    int[] widths = widths(lines);
    lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    List<Boolean> numbers =
        IntStream.range(0, widths.length).mapToObj(column -> holdsNumbers(rows, column)).toList();
    return lines.stream()
        .map(cells -> line(cells, widths, numbers::get))
        .collect(Collectors.joining());
  }

  /** For prose: indented rows under a title. Cells wrap, so that no line is too wide. */
  public static String titled(String title, List<List<String>> rows) {
    StringBuilder table = new StringBuilder();
    TerminalText.wrap(title, LINE_WIDTH).forEach(line -> table.append(line).append('\n'));
    int[] widths = narrowed(widths(rows));
    for (List<String> row : rows) {
      List<List<String>> cells =
          IntStream.range(0, widths.length)
              .mapToObj(i -> TerminalText.wrap(row.get(i), widths[i]))
              .toList();
      int height = cells.stream().mapToInt(List::size).max().orElse(0);
      for (int depth = 0; depth < height; depth++) {
        table.append(GAP).append(line(partsAt(depth, cells), widths, column -> false));
      }
    }
    return table.toString();
  }

  private static List<String> partsAt(int depth, List<List<String>> cells) {
    return cells.stream().map(parts -> depth < parts.size() ? parts.get(depth) : "").toList();
  }

  private static boolean holdsNumbers(List<List<String>> rows, int column) {
    List<String> cells = rows.stream().map(row -> row.get(column)).toList();
    return cells.stream().allMatch(NUMBER_OR_EMPTY.asMatchPredicate())
        && !cells.stream().allMatch(String::isEmpty);
  }

  private static String line(List<String> cells, int[] widths, IntPredicate alignsRight) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      String cell = cells.get(column);
      String padding = " ".repeat(widths[column] - TerminalText.width(cell));
      line.append(alignsRight.test(column) ? padding + cell : cell + padding).append(GAP);
    }
    return line.toString().stripTrailing() + "\n";
  }

  private static int[] widths(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length; column++) {
        for (String part : TerminalText.wrap(row.get(column), Integer.MAX_VALUE)) {
          widths[column] = Math.max(widths[column], TerminalText.width(part));
        }
      }
    }
    return widths;
  }

  /** Narrows the widest column until all fit. */
  private static int[] narrowed(int[] natural) {
    int[] widths = natural.clone();
    while (Arrays.stream(widths).sum() + widths.length * GAP.length() > LINE_WIDTH) {
      int widest = 0;
      for (int column = 1; column < widths.length; column++) {
        widest = widths[column] > widths[widest] ? column : widest;
      }
      widths[widest]--;
    }
    return widths;
  }
}

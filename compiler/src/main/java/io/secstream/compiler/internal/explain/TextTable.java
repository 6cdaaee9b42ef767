package io.secstream.compiler.internal.explain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Aligned columns under a title. Cells wrap, so that no line is wider than the terminal. */
final class TextTable {
  private static final int LINE_WIDTH = 100;
  private static final String GAP = "  ";

  private final String title;
  private final List<List<String>> rows = new ArrayList<>();

  TextTable(String title) {
    this.title = title;
  }

  void row(String... cells) {
    rows.add(List.of(cells));
  }

  String render() {
    List<String> lines = new ArrayList<>(wrap(title, LINE_WIDTH));
    int[] widths = widths();
    for (List<String> row : rows) {
      List<List<String>> cells =
          IntStream.range(0, widths.length).mapToObj(i -> wrap(row.get(i), widths[i])).toList();
      int height = cells.stream().mapToInt(List::size).max().orElse(0);
      for (int depth = 0; depth < height; depth++) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
          String part = depth < cells.get(i).size() ? cells.get(i).get(depth) : "";
          line.append(GAP).append(part).append(" ".repeat(widths[i] - part.length()));
        }
        lines.add(line.toString().stripTrailing());
      }
    }
    return String.join("\n", lines) + "\n";
  }

  /** Each column's natural width, with the widest narrowed until all fit. */
  private int[] widths() {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        int longest = row.get(i).lines().mapToInt(String::length).max().orElse(0);
        widths[i] = Math.max(widths[i], longest);
      }
    }
    while (Arrays.stream(widths).sum() + widths.length * GAP.length() > LINE_WIDTH) {
      int widest = 0;
      for (int i = 1; i < widths.length; i++) {
        widest = widths[i] > widths[widest] ? i : widest;
      }
      widths[widest]--;
    }
    return widths;
  }

  private static List<String> wrap(String text, int width) {
    List<String> lines = new ArrayList<>();
    for (String paragraph : text.lines().toList()) {
      String rest = paragraph;
      while (rest.length() > width) {
        int end = breakIn(rest, width);
        lines.add(rest.substring(0, end));
        rest = rest.substring(end).stripLeading();
      }
      lines.add(rest);
    }
    return lines;
  }

  /** At a space, else after a family's plus sign, else anywhere between two characters. */
  private static int breakIn(String text, int width) {
    int space = text.lastIndexOf(' ', width);
    int plus = text.lastIndexOf('+', width - 1);
    if (space > 0) {
      return space;
    }
    if (plus > 0) {
      return plus + 1;
    }
    return Character.isLowSurrogate(text.charAt(width)) ? width - 1 : width;
  }
}

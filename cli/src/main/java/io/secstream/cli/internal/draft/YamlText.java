package io.secstream.cli.internal.draft;

import io.secstream.compiler.internal.text.TerminalText;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes users' text so that YAML, and the terminal that shows it, take it for nothing else. */
final class YamlText {
  private static final int WIDTH = 100;
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_-]*");
  private static final Pattern NO_TEXT_TO_EDITORS = Pattern.compile("(?i)true|false|null");
  private static final Pattern NO_CHARACTER = Pattern.compile("[\\x{FFFE}\\x{FFFF}]");

  private YamlText() {}

  static String scalar(String text) {
    if (WORD.matcher(text).matches() && !NO_TEXT_TO_EDITORS.matcher(text).matches()) {
      return text;
    }
    return text.codePoints()
        .mapToObj(YamlText::escaped)
        .collect(Collectors.joining("", "\"", "\""));
  }

  static String list(List<String> items) {
    return "[" + String.join(", ", items) + "]";
  }

  /** Whole lines, each with its ending. */
  static String comment(int indent, String text) {
    String line = NO_CHARACTER.matcher(TerminalText.printable(text)).replaceAll("?");
    return TerminalText.wrap(line, WIDTH - indent - 2).stream()
        .map(part -> " ".repeat(indent) + "# " + part + "\n")
        .collect(Collectors.joining());
  }

  private static String escaped(int codePoint) {
    String character = Character.toString(codePoint);
    if (codePoint == '"' || codePoint == '\\') {
      return "\\" + character;
    }
    if (TerminalText.printable(character).equals(character)
        && !NO_CHARACTER.matcher(character).matches()) {
      return character;
    }
    return Character.isBmpCodePoint(codePoint)
        ? "\\u%04X".formatted(codePoint)
        : "\\U%08X".formatted(codePoint);
  }
}

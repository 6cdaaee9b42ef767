package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import java.util.Locale;
import java.util.Set;

/** A column of truth values. */
final class BooleanSpelling implements Spelling {
  private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "on", "1");
  private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "off", "0");

  static boolean isBoolean(String cell) {
    String word = cell.toLowerCase(Locale.ROOT);
    return TRUE.contains(word) || FALSE.contains(word);
  }

  @Override
  public Value read(String cell) {
    if (!isBoolean(cell)) {
      throw Cells.invalid(
          cell, "is not a boolean; write true or false, yes or no, on or off, or 1 or 0");
    }
    return new Value.Bool(TRUE.contains(cell.toLowerCase(Locale.ROOT)));
  }
}

package io.secstream.cli.internal.intake;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What stands between the cells of a row. */
enum Separator {
  TAB('\t'),
  SEMICOLON(';'),
  COMMA(','),
  BAR('|'),
  /** Any run of spaces. */
  SPACES(' '),
  /** Two spaces or more, as in a table that is laid out for the eye. */
  WIDE_SPACES(' '),
  /** Any run of spaces, but for those between a date, its time of day and its zone. */
  SPACES_OUTSIDE_TIMES(' ');

  /** Where two fit equally the first wins: a comma is the likeliest to stand within a cell. */
  static final List<Separator> MARKS = List.of(TAB, SEMICOLON, COMMA, BAR);

  static final List<Separator> RUNS_OF_SPACES = List.of(SPACES, WIDE_SPACES, SPACES_OUTSIDE_TIMES);
  static final String ALL_IN_WORDS = "commas, semicolons, tabs, bars or spaces";

  private static final Pattern PART_OF_TIME =
      Pattern.compile("\\d\\d?:\\d\\d.*|[AaPp][Mm]|UTC|GMT|[-+]\\d\\d:\\d\\d");

  private final char character;

  Separator(char character) {
    this.character = character;
  }

  char character() {
    return character;
  }

  boolean isSpaces() {
    return character == ' ';
  }

  /** Whether a time goes on in the word that follows it. */
  static boolean continuesTime(String start, String word) {
    if (!PART_OF_TIME.matcher(word).matches()) {
      return false;
    }
    DatedText whole = DatedText.parse(start + " " + word);
    return whole != null && TimesOfDay.canFollowDate(whole.rest());
  }

  /** The cells, given the pieces between single characters; an empty one is a gap in a run. */
  List<String> cellsOf(List<String> pieces) {
    if (!isSpaces()) {
      return pieces;
    }
    List<String> cells = new ArrayList<>();
    boolean afterGap = true;
    for (String piece : pieces) {
      int last = cells.size() - 1;
      if (!piece.isEmpty() && !afterGap && joins(cells.get(last), piece)) {
        cells.set(last, cells.get(last) + " " + piece);
      } else if (!piece.isEmpty()) {
        cells.add(piece.isBlank() ? "" : piece);
      }
      afterGap = piece.isEmpty();
    }
    return cells;
  }

  private boolean joins(String cell, String piece) {
    return this == WIDE_SPACES || (this == SPACES_OUTSIDE_TIMES && continuesTime(cell, piece));
  }
}

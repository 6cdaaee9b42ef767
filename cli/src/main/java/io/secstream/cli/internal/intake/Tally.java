package io.secstream.cli.internal.intake;

/** How many cells of a kind there are, and the first of them. */
final class Tally {
  private long count;
  private String cell = "";
  private long line;

  void add(String nextCell, long nextLine) {
    if (count++ == 0) {
      cell = nextCell;
      line = nextLine;
    }
  }

  long count() {
    return count;
  }

  String cell() {
    return cell;
  }

  long line() {
    return line;
  }

  UnreadableInputException refusal(String file, String field, String problem) {
    return new UnreadableInputException(
        file, line, field + ": " + Cells.quoted(cell) + " " + problem);
  }
}

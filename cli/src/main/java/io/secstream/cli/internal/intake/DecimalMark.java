package io.secstream.cli.internal.intake;

/** The vote of all numbers in a file on whether its decimal mark is a point or a comma. */
final class DecimalMark {
  private final boolean commaIsLikely;
  private long points;
  private long commas;

  DecimalMark(boolean commaIsLikely) {
    this.commaIsLikely = commaIsLikely;
  }

  /** Whether the file's format alone casts doubt on a point. */
  boolean commaIsLikely() {
    return commaIsLikely;
  }

  void voteFor(char mark) {
    if (mark == ',') {
      commas++;
    } else {
      points++;
    }
  }

  boolean isUndecided() {
    return points == 0 && commas == 0;
  }

  boolean isComma() {
    return commas > points;
  }
}

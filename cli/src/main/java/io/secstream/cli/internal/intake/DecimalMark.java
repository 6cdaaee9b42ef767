package io.secstream.cli.internal.intake;

import java.util.HashSet;
import java.util.Set;

/** The vote of a file's or a column's numbers on whether the decimal mark is a point or a comma. */
final class DecimalMark {
  private static final int VOTES_AGAINST_EACH_TYPO = 100;

  /** What a file's format alone says of 1.234. */
  enum Custom {
    /** It has decimals, as every number of JSON does. */
    ALWAYS_POINT,
    /** It has decimals, unless other numbers speak against that. */
    USUALLY_POINT,
    /** Nothing: programs choose this format where the decimal mark is a comma. */
    EITHER
  }

  private final Custom custom;
  private final Set<Character> groupings = new HashSet<>();
  private long points;
  private long commas;

  DecimalMark(Custom custom) {
    this.custom = custom;
  }

  Custom custom() {
    return custom;
  }

  /** Counts a number that can have only one decimal mark. */
  void count(WrittenNumber number) {
    if (number.mark() == ',') {
      commas++;
    } else if (number.mark() == '.') {
      points++;
    }
    if (number.grouping() != WrittenNumber.NONE) {
      groupings.add(number.grouping());
    }
  }

  long votesFor(char mark) {
    return mark == ',' ? commas : points;
  }

  boolean isUndecided() {
    return points == 0 && commas == 0;
  }

  char winner() {
    return commas > points ? ',' : '.';
  }

  /** Whether all votes but a few typos are for this mark. */
  boolean isAgreedOn(char mark) {
    return votesFor(WrittenNumber.otherMark(mark)) * VOTES_AGAINST_EACH_TYPO <= votesFor(mark);
  }

  /** Whether some number beyond doubt has this between its thousands. */
  boolean separatesThousands(char separator) {
    return groupings.contains(separator);
  }
}

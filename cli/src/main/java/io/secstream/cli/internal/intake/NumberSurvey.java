package io.secstream.cli.internal.intake;

import io.secstream.cli.internal.intake.DecimalMark.Custom;

/**
 * Finds out whether the other numbers tell what a column's 1,234 or 1.234 means. A wrong guess
 * would be off by a factor of a thousand, so the file's vote alone is not always enough.
 */
final class NumberSurvey {
  private static final int DIGITS_IN_A_GROUP = 3;
  private static final int VOTES_THAT_ARE_NO_TYPOS = 3;
  private static final int DOUBTFUL_FOR_EACH_VOTE = 10;

  private final int scale;
  private final DecimalMark ofFile;
  private final DecimalMark ofColumn;
  private final Tally doubtfulPoints = new Tally();
  private final Tally doubtfulCommas = new Tally();
  private long count;
  private boolean hasWholeNumbers;
  private int mostUngroupedDigits;
  private int fewestDoubtfulDigits = Integer.MAX_VALUE;

  /** All of a file's columns share {@code ofFile}, and observe before any of them is asked. */
  NumberSurvey(int scale, DecimalMark ofFile) {
    this.scale = scale;
    this.ofFile = ofFile;
    this.ofColumn = new DecimalMark(ofFile.custom());
  }

  void observe(WrittenNumber number, String cell, long line) {
    count++;
    if (number.isDoubtful()) {
      doubtful(number.mark()).add(cell, line);
      fewestDoubtfulDigits =
          Math.min(fewestDoubtfulDigits, number.wholeDigits() + DIGITS_IN_A_GROUP);
      if (number.mark() == ',' || ofFile.custom() != Custom.ALWAYS_POINT) {
        return;
      }
    } else if (number.grouping() == WrittenNumber.NONE) {
      hasWholeNumbers |= number.mark() == WrittenNumber.NONE && !cell.equals("0");
      mostUngroupedDigits = Math.max(mostUngroupedDigits, number.wholeDigits());
    }
    ofFile.count(number);
    ofColumn.count(number);
  }

  /** The column's numbers in which this mark could have either meaning. */
  Tally doubtful(char mark) {
    return mark == ',' ? doubtfulCommas : doubtfulPoints;
  }

  /** Whether the rest of the column is worth reading without those. */
  boolean areStrays(char mark) {
    return !ofFile.isUndecided() && doubtful(mark).count() * 2 <= count;
  }

  /** Whether those may be read by the file's vote. */
  boolean isSettled(char mark) {
    if (ofFile.isUndecided()) {
      return mark == '.' && (ofFile.custom() != Custom.EITHER || mayHaveThreeDecimals());
    }
    return mark == ofFile.winner() ? areDecimals(mark) : areThousands(mark);
  }

  private boolean areDecimals(char mark) {
    long against = ofColumn.votesFor(WrittenNumber.otherMark(mark));
    boolean customary = mark == '.' && ofFile.custom() != Custom.EITHER;
    long support = ofColumn.votesFor(mark) + (customary ? doubtful(mark).count() : 0);
    return !ofColumn.separatesThousands(mark) && (against == 0 || against < support);
  }

  private boolean areThousands(char separator) {
    char mark = WrittenNumber.otherMark(separator);
    if (!ofFile.isAgreedOn(mark)
        || !ofColumn.isAgreedOn(mark)
        || (separator == '.' && ofFile.custom() == Custom.ALWAYS_POINT)) {
      return false;
    }
    if (ofColumn.separatesThousands(separator)) {
      return true;
    }
    if (mostUngroupedDigits >= fewestDoubtfulDigits
        || (ofColumn.isUndecided() && mayHaveThreeDecimals())) {
      return false;
    }
    long votes = ofFile.votesFor(mark);
    long doubts = doubtful(separator).count();
    return ofFile.separatesThousands(separator)
        || votes >= doubts
        || (votes >= VOTES_THAT_ARE_NO_TYPOS && votes * DOUBTFUL_FOR_EACH_VOTE >= doubts);
  }

  /** A program that prints three decimals prints them for every number. */
  private boolean mayHaveThreeDecimals() {
    return scale >= DIGITS_IN_A_GROUP && !hasWholeNumbers;
  }
}

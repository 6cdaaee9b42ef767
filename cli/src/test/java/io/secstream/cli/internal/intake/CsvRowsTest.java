package io.secstream.cli.internal.intake;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvRowsTest extends IntakeFixture {
  private static final String HEADER = "meter,ts,kw\n";
  private static final String REST = "," + T0 + ",1";

  private List<String> meters(String rows) {
    return read(HEADER + rows).stream().map(row -> row.substring(0, row.indexOf('|'))).toList();
  }

  @Test
  void quotesKeepSeparatorsQuotesSpacesAndLineBreaks() {
    assertThat(meters("\" attic, \"\"north\"\"\r\nside\"" + REST + "\n5\" pipe" + REST))
        .containsExactly(" attic, \"north\"\r\nside", "5\" pipe");
  }

  @Test
  void aRejectionHasThePhysicalLineAndTheOriginalText() {
    String bad = "\"c\r\nd\" , " + T0 + ",x";
    meters("\"a\nb\"" + REST + "\r\n\r" + bad + "\n");
    assertThat(rejections).containsExactly(new Rejection("in.csv", 5, onlyReason(), bad));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          b,2024-05-01         | cut short: it has 2 of 3
          b,2024-05-01,1,5     | 4 cells for 3 columns
          b,,1                 | has no time
          ,2024-05-01,1        | has no device
          "b"x,2024-05-01,1    | follows a closing quote
          "b,2024-05-01,1      | not closed
          b,2024-05-01,"1      | not closed
          """)
  void aBadRowCostsOnlyItself(String row, String reason) {
    assertThat(meters("a" + REST + "\n" + row + "\nc" + REST + "\n\"d\"" + REST))
        .containsExactly("a", "c", "d");
    assertThat(onlyReason()).contains(reason);
    assertThat(rejections.get(0).row()).isEqualTo(row);
  }

  @Test
  void aQuoteThatIsNeverClosedSwallowsNothing() {
    assertThat(meters("\"a" + REST + ("\nb" + REST).repeat(5000))).hasSize(5000);
    assertThat(rejectedLines()).containsExactly(2L);
  }

  @Test
  void twoStrayQuotesDoNotHideTheRowsBetweenThem() {
    assertThat(meters("\"a" + REST + "\nb" + REST + "\nc\"" + REST)).containsExactly("b", "c\"");
    assertThat(rejectedLines()).containsExactly(2L);
  }

  @Test
  void aCellOfSeveralLinesMayHoldSeparators() {
    assertThat(meters("\"a, b, c\nd\"" + REST)).containsExactly("a, b, c\nd");
  }

  @Test
  void anOverlongOrOverwideRowIsRejectedAndTheNextIsRead() {
    String overlong = "x".repeat(3 * Lines.MAX_CHARS);
    String overwide = "b" + REST + ",".repeat(CsvRows.MAX_CELLS) + "x";
    assertThat(meters(overlong + "\r\n" + overwide + "\nc" + REST)).containsExactly("c");
    assertThat(rejectedLines()).containsExactly(2L, 3L);
    assertThat(rejections.get(0).row()).hasSizeLessThan(2000);
  }

  @Test
  void noLineOfAnyJumbleIsLostOrCrashes() {
    Random random = new Random(7);
    List<String> pieces = List.of("\"", "\"", ",", "\n", "\r", " ", "1", REST + "\n", "é", "\t");
    for (int round = 0; round < 300; round++) {
      StringBuilder rows = new StringBuilder();
      random.ints(30, 0, pieces.size()).forEach(piece -> rows.append(pieces.get(piece)));
      String kept =
          read(HEADER + rows) + rejections.stream().map(Rejection::row).toList().toString();
      assertThat(kept.split(T0, -1)).as("%s", rows).hasSameSizeAs(rows.toString().split(T0, -1));
    }
  }
}

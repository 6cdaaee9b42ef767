package io.secstream.history.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.history.internal.HistoryRig.Engine;
import io.secstream.protocol.internal.plan.Scheme;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who does a query's work. */
class WorkTest {
  private static final int DAYS = 400;
  private static final String BEATS = " FROM beats";

  private static HistoryRig rig;

  /** One person, with a reading every six hours. */
  @BeforeAll
  static void store(@TempDir Path folder) {
    rig =
        new HistoryRig(
            folder,
            Engine.SQLITE,
            Scheme.SAHE,
            Ward.APP
                + """
        queries:
          spread: SELECT FLOOR(ts TO DAY) AS d, STDDEV_POP(kcal) AS s FROM beats GROUP BY FLOOR(ts TO DAY)
        """);
    rig.send(
        IntStream.range(0, 4 * DAYS)
            .<Map<String, Object>>mapToObj(
                i ->
                    Map.of(
                        "person",
                        "ada",
                        "ts",
                        Ward.START.plus(Duration.ofHours(6L * i)).plusSeconds(90),
                        "bpm",
                        60 + i % 50,
                        "skin",
                        i % 40,
                        "kcal",
                        i % 2 * 4))
            .toList());
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      SELECT SUM(kcal), AVG(bpm) FROM beats; 3200.00|84.500000; 0; 1
      SELECT STDDEV_POP(kcal) FROM beats; 2.000000; 0; 1
      SELECT person, COUNT(*) FROM beats WHERE person = 'ada' GROUP BY person; ada|1600; 0; 1
      SELECT MIN(bpm), MAX(skin) FROM beats; 60|39.0; 0; 1
      SELECT COUNT(*) FROM beats WHERE bpm >= 108; 64; 0; 1
      SELECT COUNT(*) FROM beats WHERE skin < 1.5; 80; 0; 1
      SELECT COUNT(*) FROM beats WHERE ts >= TIMESTAMP '2016-04-12 00:01:31'; 1599; 1; 1
      SELECT bpm FROM beats WHERE skin = 3 AND bpm > 100 AND ts < TIMESTAMP '2016-05-12 00:00:00'; 103; 1; 0
      SELECT MAX(kcal) FROM beats WHERE bpm = 61; 4.00; 32; 0
      """)
  void theTrustedTierOpensOnlyWhatItMust(String sql, String row, long entries, long groups) {
    HistoryRig.Answer answer = rig.ask(sql);

    assertThat(answer.rows().stream().map(Ward::comparable)).containsExactly(Ward.comparable(row));
    assertThat(answer.account().entries()).isEqualTo(entries);
    assertThat(answer.account().groups()).isEqualTo(groups);
  }

  @Test
  void itSaysWhyEachEntryWasOpened() {
    assertThat(rig.ask("SELECT MAX(kcal)" + BEATS).account().obstacles())
        .containsExactly("it takes the MAX of 'kcal', which has no index");
  }

  @Test
  void aConditionOnWindowsNarrowsWhatIsSummed() {
    HistoryRig.Answer answer =
        rig.ask(
            """
            SELECT window_start, COUNT(*) FROM TABLE(HOP(TABLE beats, DESCRIPTOR(ts), INTERVAL '1' DAY, INTERVAL '2' DAY))
            WHERE window_start >= TIMESTAMP '2016-05-01 00:00:00' AND window_end <= TIMESTAMP '2016-05-04 00:00:00'
            GROUP BY window_start, window_end""");

    assertThat(answer.rows()).containsExactly("2016-05-01T00:00:00Z|8", "2016-05-02T00:00:00Z|8");
    assertThat(answer.account().groups()).isEqualTo(3);
  }

  @Test
  void calendarWindowsAndWhatFollowsThemWorkAsInAStream() {
    assertThat(
            rig.ask(
                    """
                    SELECT MAX(n), COUNT(*) FROM (SELECT FLOOR(ts TO MONTH) AS m, COUNT(*) AS n FROM beats GROUP BY FLOOR(ts TO MONTH))
                    GROUP BY FLOOR(m TO YEAR)""")
                .rows())
        .containsExactly("124|9", "124|5");
  }

  /** With every entry's bytes gone, only roll-ups can answer. */
  @Test
  void aYearIsSummedFromRollUpsAlone(@TempDir Path folder) throws Exception {
    try (Ward ward = new Ward(5);
        HistoryRig own = new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, Ward.APP)) {
      own.send(ward.readings(300));
      String sql =
          "SELECT SUM(kcal) FROM beats WHERE ts >= TIMESTAMP '2015-10-01 07:00:00' AND ts < TIMESTAMP '2016-10-01 07:00:00'";
      List<String> rows = own.ask(sql).rows();

      own.sql("UPDATE history_entries SET body = x''");

      assertThat(own.ask(sql).rows()).isEqualTo(rows).hasSize(1);
    }
  }

  @Test
  void aMistakeHasItsPlace() {
    assertThatThrownBy(() -> rig.ask("SELECT SUM(bmp)" + BEATS))
        .isInstanceOf(InvalidAppException.class)
        .hasMessageContaining("line 1, column 12")
        .hasMessageContaining("bpm");
  }
}

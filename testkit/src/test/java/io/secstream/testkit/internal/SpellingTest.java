package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.reading;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ways of writing a query that people bring from other databases. */
class SpellingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT SUM(kw) FROM readings GROUP BY DATE_TRUNC('hour', ts)                  | 4.00;-4.00
          SELECT SUM(IFNULL(kw, 10)) FROM readings GROUP BY date_trunc('DAY', ts)       | 10.00
          SELECT MAX(POWER(POWER(kw, 2), 2)) $DAILY                                     | 256.00000000
          SELECT MAX(LENGTH(meter)) FROM readings GROUP BY FLOOR(ts TO WEEK)            | 2
          SELECT SUM(CASE meter WHEN 'a' THEN 1 WHEN 'bb' THEN 5 END) $DAILY            | 12
          SELECT SUM(CAST(kw AS INT)), AVG(CAST(kw AS DOUBLE)) $DAILY                   | 1,0.000000000
          SELECT SUM(CAST(kw / 3 AS DECIMAL(10, 1))), COUNT(*) FILTER (WHERE kw > 0) $DAILY | 0.0,2
          SELECT COUNT(*) AS count FROM readings WHERE ts >= '2024-05-01 11:00' GROUP BY FLOOR(ts TO YEAR) | 2
          SELECT EXTRACT(HOUR FROM ts) AS hour, COUNT(*) $DAILY, hour ORDER BY 1 DESC   | 11,2;10,2
          SELECT DISTINCT FLOOR(ts TO MONTH), meter FROM readings ORDER BY meter LIMIT 1 OFFSET 1 | 2024-05-01T00:00:00Z,bb
          WITH up AS (SELECT * FROM readings WHERE kw > 0), readings AS (SELECT ts, 2 * kw AS kw FROM up) SELECT SUM(kw) $DAILY | 8.00
          WITH h AS (SELECT FLOOR(ts TO HOUR) AS t, SUM(kw) AS s FROM readings GROUP BY 1) SELECT s FROM h ORDER BY s | 4.00;-4.00
          SELECT MIN(ts), MAX(ts) + INTERVAL '1' HOUR $DAILY                 | 2024-05-01T10:00:00Z,2024-05-01T12:01:00Z
          """)
  void givesTheResultThatItsAuthorExpects(String sql, String rows) {
    PlanDriver driver =
        Apps.drive(
            Apps.query(meters(), sql.replace("$DAILY", "FROM readings GROUP BY FLOOR(ts TO DAY)")));
    driver.publish(STREAM, reading("a", 0, 1.5));
    driver.publish(STREAM, reading("bb", 1, 2.5));
    driver.publish(STREAM, reading("a", 60, -4));
    driver.publish(STREAM, reading("bb", 61, null));
    driver.end();

    assertThat(driver.rows("q")).containsExactly(rows.split(";"));
  }
}

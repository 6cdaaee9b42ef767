package io.secstream.compiler.internal;

import static io.secstream.compiler.internal.Apps.HOURLY;
import static io.secstream.compiler.internal.Apps.KW;
import static io.secstream.compiler.internal.Apps.METER;
import static io.secstream.compiler.internal.Apps.app;
import static io.secstream.compiler.internal.Apps.hourly;
import static io.secstream.compiler.internal.Apps.plan;
import static io.secstream.compiler.internal.Apps.query;
import static io.secstream.compiler.internal.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.protocol.internal.plan.Query;
import io.secstream.schema.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, $FROM is an hourly window, and $REST is that with its GROUP BY. */
class SqlRefusalTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT SUM(kw) $FROM WHERE kw != 1 GROUP BY window_start | WHERE
          SELECT SUM(kw) $REST HAVING SUM(kw) > 1                  | HAVING
          SELECT SUM(kw) $REST ORDER BY 1                          | ORDER BY
          SELECT SUM(kw) $REST LIMIT 3                             | LIMIT
          SELECT SUM(kw) $REST FETCH FIRST 3 ROWS ONLY             | LIMIT
          SELECT SUM(kw) $REST OFFSET 3                            | OFFSET
          SELECT SUM(kw) $REST WINDOW w AS (ORDER BY ts)           | WINDOW
          SELECT SUM(kw) $REST QUALIFY TRUE                        | QUALIFY
          SELECT SUM(kw) $REST UNION SELECT SUM(kw) $REST          | UNION
          SELECT SUM(kw) $REST; SELECT 1                           | more than one statement
          WITH t AS (SELECT 1) SELECT SUM(kw) $REST                | WITH
          DELETE FROM readings                                     | DELETE
          SELECT DISTINCT SUM(kw) $REST                            | SELECT DISTINCT
          SELECT STREAM SUM(kw) $REST                              | SELECT STREAM
          SELECT /*+ fast */ SUM(kw) $REST                         | a hint
          SELECT * $REST                                           | '*'
          SELECT 1 $REST                                           | a constant
          SELECT ? $REST                                           | a parameter
          SELECT (SELECT 1) $REST                                  | a subquery
          SELECT MIN(kw) $REST                                     | MIN
          SELECT max(kw) $REST                                     | MAX
          SELECT other.SUM(kw) $REST                               | OTHER.SUM
          SELECT COUNT(DISTINCT kw) $REST                          | COUNT(DISTINCT ...)
          SELECT SUM(kw) FILTER (WHERE kw > 1) $REST               | FILTER
          SELECT SUM(kw) OVER () $REST                             | OVER
          SELECT SUM(kw) WITHIN DISTINCT (meter) $REST             | WITHIN DISTINCT
          SELECT SUM(kw) * 2 $REST                                 | an expression with *
          SELECT SUM(-kw) $REST                                    | an expression with - in SUM
          SELECT SUM(CASE WHEN kw > 1 THEN 1 END) $REST            | CASE in SUM
          SELECT CAST(SUM(kw) AS INTEGER) $REST                    | CAST
          SELECT SUM(*) $REST                                      | '*' in SUM
          SELECT COUNT(NULL) $REST                                 | a constant in COUNT
          SELECT COUNT(window_end) $REST                           | 'window_end' in COUNT
          SELECT SUM(kw) $REST, ROLLUP(meter)                      | ROLLUP in GROUP BY
          SELECT SUM(kw) $REST, CUBE(meter)                        | CUBE in GROUP BY
          SELECT SUM(kw) $REST, GROUPING SETS ((meter), ())        | GROUPING SETS in GROUP BY
          SELECT SUM(kw) $REST, FLOOR(kw)                          | FLOOR in GROUP BY
          SELECT meter $REST, 1                                    | a position in GROUP BY
          SELECT SUM(kw) $FROM                | a query that does not group by its window
          SELECT SUM(kw) $FROM GROUP BY meter | a query that does not group by its window
          SELECT SUM(kw) FROM readings                             | a query without a window
          SELECT 1                                                 | a query without a window
          SELECT 1 FROM readings GROUP BY FLOOR(ts TO DAY)         | a window by GROUP BY FLOOR
          SELECT 1 FROM TABLE(HOP(TABLE readings, DESCRIPTOR(ts))) | HOP
          SELECT 1 $FROM AS r JOIN readings AS s ON TRUE           | JOIN
          SELECT 1 FROM (SELECT SUM(kw) $REST)                     | a subquery
          SELECT 1 $FROM AS r (a, b, c, d, e)                      | renaming columns in FROM
          """)
  void whatThisVersionCannotRunIsRefusedByName(String sql, String feature) {
    assertThat(refusalOf(sql)).contains(": " + feature + " is not supported in this version; ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT SUM(kwh) $REST                   | has no field 'kwh'; did you mean 'kw'?
          SELECT SUM(power) $REST                 | use one of meter, ts, kw, window_start
          SELECT SMU(kw) $REST                    | did you mean 'SUM'?
          SELECT AVG(meter) $REST                 | AVG needs a number, but 'meter' has the type
          SELECT SUM(kw, kw) $REST                | SUM takes one argument
          SELECT SUM(x.kw) $REST                  | unknown table alias 'x'; leave it out
          SELECT x.kw $FROM AS r                  | unknown table alias 'x'; did you mean 'r'?
          SELECT meter, SUM(kw) $REST             | 'meter' is not being grouped; add it to GROUP
          SELECT window_end $REST                 | 'window_end' is not being grouped
          SELECT SUM(kw) AS n, COUNT(*) N $REST   | two result columns are named 'N'
          SELECT SUM(kw), SUM(kw) $REST           | two result columns are named 'sum_kw'
          SELECT SUM(kw) AS " " $REST             | name must not be empty
          SELECT SUM(kw) AS total $REST, total    | 'total' is an aggregate
          SELECT meter AS kw $REST, kw            | 'kw' is both a field and the alias
          SELECT SUM(kw)) $REST                   | syntax error at ')'
          SELECT SUM(kw) $REST,                   | syntax error at ','
          SELECT SUM(kw) $FROM GROUP BY           | the SQL ends too early
          SELECT SUM(`kw`) $REST                  | goes in double quotes
          SELECT SUM(kw) /* $REST                 | an unclosed comment
          -- nothing                              | the SQL is empty
          """)
  void aMistakeGetsItsCauseAndMend(String sql, String message) {
    assertThat(refusalOf(sql)).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          '1' HOUR          | '1' MONTH                  | a window measured in MONTH is not supported
          '1' HOUR          | '1' WEEK                   | a window measured in WEEK is not supported
          '1' HOUR          | '1-6' YEAR TO MONTH        | a window measured in YEAR is not supported
          '1' HOUR          | '0' HOUR                   | from 1 ms to 100 years
          '1' HOUR          | -'1' HOUR                  | from 1 ms to 100 years
          '1' HOUR          | '36501' DAY                | from 1 ms to 100 years
          '1' HOUR          | '1.0005' SECOND            | a whole number of milliseconds
          '1' HOUR          | '4294967297' SECOND        | exceeds precision
          '1' HOUR          | '1.5' HOUR                 | Illegal interval literal format '1.5'
          '1' HOUR          | 1 HOUR                     | must be an interval in quotes
          HOUR              | HOUR, INTERVAL '5' MINUTE  | TUMBLE's offset is not supported
          INTERVAL          | OFFSET => INTERVAL         | TUMBLE's offset is not supported
          INTERVAL          | SISE => INTERVAL           | no parameter 'SISE'; did you mean 'SIZE'?
          INTERVAL          | DATA => INTERVAL           | TUMBLE has DATA twice
          DESCRIPTOR(ts),   | ~~                         | TUMBLE needs a stream, its time and a size
          DESCRIPTOR(ts)    | DESCRIPTOR(kw)             | write DESCRIPTOR(ts)
          DESCRIPTOR(ts)    | DESCRIPTOR(ts, kw)         | write DESCRIPTOR(ts)
          TABLE readings    | readings                   | write TABLE readings
          TABLE readings    | TABLE reading              | stream 'reading'; did you mean 'readings'?
          TABLE readings    | TABLE q                    | reading the results of 'q' is not supported
          TABLE readings    | (SELECT * FROM readings)   | a subquery in TUMBLE is not supported
          """)
  void aWrongWindowIsRefused(String right, String wrong, String message) {
    assertThat(refusalOf(hourly("SUM(kw)").replace(right, wrong))).contains(message);
  }

  @Test
  void aFieldMayNotHideAWindowsBound() {
    assertThat(refusal(app(METER, Field.timestamp("Window_End")).query("q", hourly("COUNT(*)"))))
        .contains("TUMBLE adds a column 'Window_End'");
  }

  @Test
  void deepNestingIsRefused() {
    assertThat(refusalOf(hourly("(".repeat(5000) + "kw" + ")".repeat(5000))))
        .contains("nest more than 16 deep");
    assertThat(refusalOf(hourly("NOT ".repeat(50_000) + "kw"))).contains("nests too deeply");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void thePlaceCountsLinesAndCharactersAsWritten(String lineEnd) {
    assertThat(refusalOf("SELECT" + lineEnd + "\tmeter AS 𠮷, SUM(kwh) $REST"))
        .startsWith("query 'q', line 2, column 18: ");
  }

  /** Whatever a slip of the hand leaves, the user gets a plan or a message, and no stack trace. */
  @Property(tries = 200, seed = "20")
  void garbledSqlCompilesOrIsRefused(@ForAll Random random) {
    String sql =
        hourly("window_start AS w , r . meter , SUM ( kw ) , COUNT ( * )", "meter")
            .replace("HOUR))", "HOUR ) ) AS r");
    List<String> words = new ArrayList<>(List.of(sql.split(" |(?=[(,])|(?<=\\()")));
    for (int slips = 1 + random.nextInt(2); slips > 0; slips--) {
      int place = random.nextInt(words.size());
      switch (random.nextInt(3)) {
        case 0 -> words.remove(place);
        case 1 -> words.add(place, words.get(random.nextInt(words.size())));
        default -> Collections.swap(words, place, random.nextInt(words.size()));
      }
    }
    try {
      Query query = query(plan(app(METER, KW).query("q", String.join(" ", words))), "q");
      assertThat(query.outputs())
          .allMatch(
              output ->
                  output.kind() != Query.Kind.KEY || query.keyFields().contains(output.field()));
    } catch (InvalidAppException e) {
      assertThat(e).hasMessageStartingWith("query 'q', line 1, column ");
    }
  }

  private static String refusalOf(String sql) {
    String whole = sql.replace("$REST", "$FROM GROUP BY window_start").replace("$FROM", HOURLY);
    return refusal(app(METER, KW).query("q", whole));
  }
}

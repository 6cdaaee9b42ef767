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
import io.secstream.protocol.internal.query.Query;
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
          SELECT SUM(kw) $REST WINDOW w AS (ORDER BY ts)           | WINDOW
          SELECT SUM(kw) $REST QUALIFY TRUE                        | QUALIFY
          SELECT SUM(kw) $REST UNION SELECT SUM(kw) $REST          | UNION
          SELECT SUM(kw) $REST; SELECT 1                           | more than one statement
          WITH RECURSIVE t AS (SELECT 1) SELECT SUM(kw) $REST      | WITH RECURSIVE
          WITH t (a) AS (SELECT 1) SELECT SUM(kw) $REST            | renaming columns in WITH
          SELECT 1 FROM readings GROUP BY TUMBLE(ts, INTERVAL '1' DAY) | TUMBLE outside FROM
          DELETE FROM readings                                     | DELETE
          SELECT DISTINCT SUM(kw) $REST                            | SELECT DISTINCT with GROUP BY
          SELECT STREAM SUM(kw) $REST                              | SELECT STREAM
          SELECT /*+ fast */ SUM(kw) $REST                         | a hint
          SELECT ? $REST                                           | a parameter
          SELECT (SELECT 1) $REST                                  | a subquery
          SELECT other.SUM(kw) $REST                               | OTHER.SUM
          SELECT SUM(kw) OVER () $REST                             | OVER
          SELECT SUM(kw) WITHIN DISTINCT (meter) $REST             | WITHIN DISTINCT
          SELECT SUM(*) $REST                                      | '*' in SUM
          SELECT SUM(kw) $REST, ROLLUP(meter)                      | ROLLUP
          SELECT SUM(kw) $REST, CUBE(meter)                        | CUBE
          SELECT SUM(kw) $REST, GROUPING SETS ((meter), ())        | GROUPING SETS
          SELECT SUM(kw) $FROM                | a query that does not group by its window
          SELECT SUM(kw) $FROM GROUP BY meter | a query that does not group by its window
          SELECT 1                                                 | a query without FROM
          SELECT kw FROM readings ORDER BY kw                      | ORDER BY without a window
          SELECT kw FROM readings LIMIT 1                          | LIMIT without a window
          SELECT 1 FROM TABLE(SESSION(TABLE readings))             | SESSION
          SELECT VAR_POP(DISTINCT kw) $REST                        | VAR_POP(DISTINCT ...)
          SELECT kw FROM readings WHERE kw IN (SELECT 1)           | a subquery in IN
          SELECT kw FROM readings WHERE meter ILIKE 'a%'           | ILIKE
          SELECT kw FROM readings WHERE meter SIMILAR TO 'a'       | 'SIMILAR TO'
          SELECT CAST(kw AS VARCHAR) FROM readings                 | CAST to this type
          SELECT ts + INTERVAL '1' MONTH FROM readings             | an interval in MONTH here
          SELECT CEIL(ts TO DAY) FROM readings                     | CEIL of a time
          SELECT TO_NUMBER(meter) FROM readings                    | TO_NUMBER
          SELECT 1 $FROM AS r JOIN readings AS s ON TRUE | a join of two streams without a window
          SELECT 1 $FROM AS r NATURAL JOIN readings                | NATURAL JOIN
          SELECT 1 FROM (SELECT 1 $REST) a, (SELECT 1 $REST) b     | a join across windows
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
          SELECT SUM(kwh) $REST                   | no field 'kwh' here; did you mean 'kw'?
          SELECT SUM(power) $REST                 | use one of meter, ts, kw, window_start
          SELECT SMU(kw) $REST                    | did you mean 'SUM'?
          SELECT AVG(meter) $REST                 | AVG needs a number, but gets text
          SELECT SUM(kw, kw) $REST                | SUM takes one argument
          SELECT SUM(x.kw) $REST                  | unknown table alias 'x'; use one of readings
          SELECT x.kw $FROM AS r                  | unknown table alias 'x'; did you mean 'r'?
          SELECT meter, SUM(kw) $REST             | 'meter' is not being grouped; add it to GROUP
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
          SELECT SUM(kw) FROM readings            | a total without a window never closes
          SELECT kw + meter FROM readings         | '+' needs a number, but gets text
          SELECT 1 FROM readings WHERE kw         | needs a boolean, but gets a number
          SELECT 1 FROM readings WHERE kw = meter | '=' mixes a number and text
          SELECT 1 FROM readings WHERE ts > 'May' | 'May' is not a time
          SELECT 1 FROM readings WHERE MIN(kw) > 1 | cannot stand in WHERE; use HAVING
          SELECT SUM(MAX(kw)) $REST               | cannot stand in another aggregate
          SELECT SUM(kw) $REST ORDER BY 2         | a position must be from 1 to 1
          SELECT SUM(kw) $REST HAVING kw > 1      | 'kw' is not being grouped
          SELECT POWER(kw, kw) FROM readings      | a constant whole number from -64 to 64
          SELECT POWER(POWER(kw / 3000, 64), 64) FROM readings | exponents multiply to more than 64
          SELECT 1 FROM readings WHERE meter = "a" | text goes in single quotes
          SELECT POWER(kw * kw, 64) FROM readings | POWER could overflow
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
          '1' HOUR          | '1-6' YEAR TO MONTH        | a window in YEAR must have a whole number
          '1' HOUR          | '0' HOUR                   | from 1 ms to 100 years
          '1' HOUR          | -'1' HOUR                  | from 1 ms to 100 years
          '1' HOUR          | '36501' DAY                | from 1 ms to 100 years
          '1' HOUR          | '1.0005' SECOND            | a whole number of milliseconds
          '1' HOUR          | '4294967297' SECOND        | exceeds precision
          '1' HOUR          | '1.5' HOUR                 | Illegal interval literal format '1.5'
          '1' HOUR          | 1 HOUR                     | must be an interval in quotes
          HOUR              | HOUR, INTERVAL '5' MINUTE  | TUMBLE's offset is not supported
          INTERVAL          | SISE => INTERVAL           | no parameter 'SISE'; did you mean 'SIZE'?
          INTERVAL          | DATA => INTERVAL           | TUMBLE has DATA twice
          DESCRIPTOR(ts),   | ~~                         | TUMBLE needs a stream, its time and a size
          DESCRIPTOR(ts)    | DESCRIPTOR(kw)             | write DESCRIPTOR(ts)
          DESCRIPTOR(ts)    | DESCRIPTOR(ts, kw)         | write DESCRIPTOR(ts)
          TABLE readings    | readings                   | write TABLE readings
          TABLE readings    | TABLE reading              | stream 'reading'; did you mean 'readings'?
          TABLE readings    | TABLE q                    | 'q' reads its own results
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
        .contains("nest more than 32 deep");
    assertThat(refusalOf(hourly("NOT ".repeat(50_000) + "kw"))).contains("nests too deeply");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void thePlaceCountsLinesAndCharactersAsWritten(String lineEnd) {
    assertThat(refusalOf("SELECT" + lineEnd + "\tmeter AS 𠮷, SUM(kwh) $REST, meter"))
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
      assertThat(query.outputs()).hasSameSizeAs(query.columns()).isNotEmpty();
    } catch (InvalidAppException e) {
      assertThat(e).hasMessageStartingWith("query 'q', line 1, column ");
    }
  }

  private static String refusalOf(String sql) {
    String whole = sql.replace("$REST", "$FROM GROUP BY window_start").replace("$FROM", HOURLY);
    return refusal(app(METER, KW).query("q", whole));
  }
}

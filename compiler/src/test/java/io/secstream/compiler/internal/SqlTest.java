package io.secstream.compiler.internal;

import static io.secstream.compiler.internal.Apps.HOURLY;
import static io.secstream.compiler.internal.Apps.KW;
import static io.secstream.compiler.internal.Apps.METER;
import static io.secstream.compiler.internal.Apps.app;
import static io.secstream.compiler.internal.Apps.hourly;
import static io.secstream.compiler.internal.Apps.low;
import static io.secstream.compiler.internal.Apps.plan;
import static io.secstream.compiler.internal.Apps.query;
import static io.secstream.compiler.internal.Apps.stream;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.schema.Field;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest {
  @Test
  void namesMatchInAnyCaseAndResultsKeepTheUsersSpelling() {
    Query query =
        read(
            """
            select Window_Start, r.METER, count(*), Sum(KW), avg(all kw) mean, COUNT(1) AS "a ""b\"\""
            from table(tumble(table READINGS, descriptor(Ts), interval '1' hour)) r -- hourly
            group by r.window_start, Meter;
            """);

    assertThat(query.gathers().get(0).keys()).containsExactly(Expr.input(Rel.BOUNDS));
    assertThat(query.columns())
        .containsExactly("Window_Start", "METER", "count", "sum_KW", "mean", "a \"b\"");
  }

  @Test
  void groupByTakesAliasesEvenIfTheyAreKeywords() {
    Query query = read("SELECT window_end AS end, meter AS user " + HOURLY + " GROUP BY end, user");

    assertThat(query.gathers().get(0).keys()).containsExactly(Expr.input(Rel.BOUNDS));
    assertThat(query.columns()).containsExactly("end", "user");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DATA => TABLE readings, TIMECOL => DESCRIPTOR(ts), SIZE => INTERVAL '2' DAY",
        "size => INTERVAL '2' DAY, data => TABLE readings, timecol => DESCRIPTOR(ts)",
        "TABLE readings, DESCRIPTOR(ts), SIZE => INTERVAL '2' DAY"
      })
  void tumbleTakesNamedArgumentsInAnyOrder(String arguments) {
    Query query = read("SELECT COUNT(*) FROM TABLE(TUMBLE(" + arguments + ")) GROUP BY window_end");

    assertThat(query.gathers().get(0).windows().grid().size()).isEqualTo(Duration.ofDays(2));
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '~',
      value = {
        "'0.05' SECOND, PT0.05S",
        "'1.001' SECOND, PT1.001S",
        "'100' MINUTE, PT100M",
        "'10' MINUTES, PT10M",
        "'1:30' HOUR TO MINUTE, PT90M",
        "'1 02:03:04.005' DAY TO SECOND, P1DT2H3M4.005S",
        "'36500' DAY, P36500D"
      })
  void intervalsAreReadExactly(String interval, Duration size) {
    assertThat(
            read(hourly("COUNT(*)").replace("'1' HOUR", interval))
                .gathers()
                .get(0)
                .windows()
                .grid()
                .size())
        .isEqualTo(size);
  }

  /** One query names many at once, so each also meets the others as keywords. */
  @Test
  void everyKeywordCanNameAField() {
    List<String> words =
        Arrays.stream(SqlBabelParserImplConstants.tokenImage)
            .filter(image -> image.matches("\"[A-Z_]+\""))
            .map(image -> image.replace("\"", "").toLowerCase(Locale.ROOT))
            .distinct()
            .toList();
    assertThat(words).contains("value", "time", "day", "user", "group", "select", "null");

    for (int from = 0; from < words.size(); from += 20) {
      assertUsableAsFields(words.subList(from, Math.min(from + 20, words.size())));
    }
  }

  @Test
  void aCompositeHasItsPartsInALocaleWithOtherDigits() {
    Field place =
        Field.composite(
            "place", "-", List.of(Apps.low(Field.string("city")), Field.string("street")));
    SecTopology.Builder app =
        Apps.app(Apps.METER, place).query("q", hourly("COUNT(*)", "place.city"));
    Locale usual = Locale.getDefault(Locale.Category.FORMAT);
    Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("ar-EG-u-nu-arab"));
    try {
      assertThat(Apps.columns(Apps.plan(app)))
          .containsExactly("det[readings.place.city] place.city");
    } finally {
      Locale.setDefault(Locale.Category.FORMAT, usual);
    }
  }

  @Test
  void lettersOfAnyScriptNeedNoQuotes() {
    assertUsableAsFields(List.of("größe", "µg", "전력", "温度", "तापमान", "𠮷"));
  }

  @Test
  void aStreamMayBeNamedByAKeywordOrWithADash() {
    Plan plan =
        plan(
            SecTopology.builder("app").stream(stream("order", METER)).stream(
                    stream("air-quality", METER))
                .query("first", hourly("COUNT(*)").replace("readings", "order"))
                .query("second", hourly("COUNT(*)").replace("readings", "\"air-quality\"")));

    assertThat(plan.stage("trusted").operators())
        .extracting(Operator::stream)
        .containsExactly("order", "air-quality");
  }

  private static void assertUsableAsFields(List<String> names) {
    Field[] fields = names.stream().map(name -> low(Field.integer(name))).toArray(Field[]::new);
    String items = names.stream().map(name -> name + ", SUM(" + name + ")").collect(joining(", "));
    Plan plan = plan(app(METER, fields).query("q", hourly(items, names.toArray(String[]::new))));
    assertThat(query(plan, "q").columns())
        .isEqualTo(names.stream().flatMap(name -> Stream.of(name, "sum_" + name)).toList());
    assertThat(Apps.columns(plan))
        .containsAll(names.stream().map(name -> "det[readings." + name + "] " + name).toList());
  }

  private static Query read(String sql) {
    return query(plan(app(METER, KW).query("q", sql)), "q");
  }
}

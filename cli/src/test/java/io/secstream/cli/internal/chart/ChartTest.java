package io.secstream.cli.internal.chart;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartTest {
  private static final long HOUR = 3_600_000;
  private static final String HOURS =
      " FROM TABLE(TUMBLE(TABLE beats, DESCRIPTOR(ts), INTERVAL '1' HOUR)) GROUP BY window_start, window_end";

  @Test
  void aNumericIdNamesALineAndIsNotDrawnAsAnAmountEvenWhenRanked() {
    for (String order : List.of("", " ORDER BY total DESC")) {
      ResultCharts charts =
          chartsOf("SELECT window_start, id, SUM(rate) AS total" + HOURS + ", id" + order);
      for (long hour = 0; hour < 2; hour++) {
        charts.add(row(hour, 7001, 60 + hour));
        charts.add(row(hour, 7002, 90 - hour));
      }

      assertThat(charts.charts())
          .containsExactly(
              new Chart.OverTime(
                  "total",
                  "",
                  List.of(
                      new Chart.Series("id 7001", 0, List.of(point(0, 60), point(HOUR, 61)), true),
                      new Chart.Series(
                          "id 7002", 1, List.of(point(0, 90), point(HOUR, 89)), true))));
    }
  }

  @Test
  void oneWindowGivesBarsOfTheGreatestAndSaysWhatIsLeftOut() {
    ResultCharts charts = chartsOf("SELECT window_start, id, SUM(rate) AS total" + HOURS + ", id");
    IntStream.range(0, 100).forEach(id -> charts.add(row(0, id, id * 37L % 100)));

    Chart.Bars bars = (Chart.Bars) charts.charts().get(0);
    assertThat(bars.note()).isEqualTo("The greatest 12 of 100 rows.");
    assertThat(bars.bars())
        .hasSize(12)
        .first()
        .isEqualTo(new Chart.Bar("id 27", BigDecimal.valueOf(99)));
  }

  @Test
  void aLongSeriesIsThinnedAndKeepsItsPeakAndItsTrough() {
    ThinnedSeries series = new ThinnedSeries();
    for (int time = 0; time < 100_000; time++) {
      series.add(point(time, time == 31_337 ? 900 : time == 77_001 ? -900 : time % 10));
    }

    assertThat(series.toSeries("", 0).points())
        .hasSizeBetween(300, 600)
        .contains(point(31_337, 900), point(77_001, -900))
        .isSortedAccordingTo(Comparator.comparingLong(Chart.Point::timeMillis));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "0;97;0 20 40 60 80 100",
        "-0.013;0.021;-0.02 -0.01 0.00 0.01 0.02 0.03",
        "5;5;5 6",
        "0;0;0.0 0.2",
        "1200;5300;1,000 2,000 3,000 4,000 5,000 6,000",
        "0;9e30;0 2E+30 4E+30 6E+30 8E+30 1E+31"
      })
  void anAxisHasRoundNumbersAroundItsValues(BigDecimal least, BigDecimal greatest, String texts) {
    assertThat(Tick.ofNumbers(least, greatest))
        .map(Tick::text)
        .containsExactly(texts.split(" ", -1));
  }

  @Test
  void timesAreRoundInTheAppsZone() {
    ZoneId india = ZoneId.of("Asia/Kolkata");

    assertThat(Tick.ofTimes(0, 4 * HOUR, india))
        .map(Tick::text)
        .containsExactly("06:00", "07:00", "08:00", "09:00");
    assertThat(Tick.ofTimes(0, 390 * 24 * HOUR, india))
        .map(Tick::text)
        .containsExactly("Apr 1970", "Jul 1970", "Oct 1970", "Jan 1971");
  }

  @Test
  void anyRangeOfTimesHasAFewTicksOrNone() {
    long first = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
    long last = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();

    assertThat(Tick.ofTimes(first, last, ZoneOffset.UTC))
        .map(Tick::text)
        .containsExactly("0001", "2001", "4001", "6001", "8001");
    assertThat(Tick.ofTimes(Long.MIN_VALUE, Long.MAX_VALUE, ZoneOffset.UTC)).isEmpty();
    assertThat(Tick.ofTimes(Long.MIN_VALUE, Long.MIN_VALUE + 5000, ZoneOffset.UTC)).hasSize(5);
    assertThat(Tick.ofTimes(Long.MAX_VALUE - 5000, Long.MAX_VALUE, ZoneOffset.UTC)).hasSize(5);
  }

  @Test
  void aNumberTooLargeToDrawIsOwnedUpTo() {
    ResultCharts charts = chartsOf("SELECT window_start, id, SUM(rate) AS total" + HOURS + ", id");
    List<Value> huge = List.of(new Value.Time(0), Value.of(1), Value.from(new BigDecimal("1e400")));

    charts.add(new Result("q", 0, List.of(Value.of(1)), 0, huge, null));
    assertThat(charts.charts()).isEmpty();
    charts.add(row(0, 2, 5));
    assertThat(charts.charts()).map(Chart::note).containsExactly("Too large to draw: 1 number.");
  }

  @Test
  void markupInALabelStaysText() {
    String markup = "</title><script>\"x\"</script>";
    List<Chart> charts =
        List.of(
            new Chart.Bars(markup, "", List.of(new Chart.Bar(markup, BigDecimal.ONE))),
            new Chart.OverTime(
                markup, "", List.of(new Chart.Series(markup, 0, List.of(point(0, 1)), true))));

    for (Chart chart : charts) {
      assertThat(
              ChartDrawing.of(chart, ZoneOffset.UTC, List.of(new Chart.Mark(0, markup))).render())
          .contains("&lt;script&gt;&quot;x")
          .doesNotContain("<script", "NaN");
    }
  }

  private static ResultCharts chartsOf(String sql) {
    StreamSchema beats =
        StreamSchema.builder("beats")
            .device(Field.integer("id").withSensitivity(Sensitivity.LOW))
            .time(Field.timestamp("ts"))
            .field(Field.integer("rate").withRange(0, 300))
            .lateness(Duration.ZERO)
            .build();
    SecTopology app = SecTopology.builder("app").stream(beats).query("q", sql).build();
    return new ResultCharts(LoadedApp.of(app, CompileOptions.defaults()).plan(), "q");
  }

  private static Result row(long hour, long id, long total) {
    return new Result(
        "q",
        hour * HOUR,
        List.of(Value.of(id)),
        0,
        List.of(new Value.Time(hour * HOUR), Value.of(id), Value.of(total)),
        null);
  }

  private static Chart.Point point(long timeMillis, long value) {
    return new Chart.Point(timeMillis, BigDecimal.valueOf(value));
  }
}

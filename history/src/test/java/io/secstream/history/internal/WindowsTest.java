package io.secstream.history.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.history.internal.HistoryRig.Engine;
import io.secstream.protocol.internal.plan.Scheme;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows are those of java.time, wherever they lie among panes and roll-ups. */
class WindowsTest {
  private static final String APP =
      """
      name: clocks
      timezone: %s
      streams:
        ticks:
          time: ts
          lateness: 1m
          fields:
            ts: {type: timestamp}
            n:  {type: int, min: 0, max: 1000000}
      history:
        ticks: {step: %s}
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "UTC, 7m, 1970-01-01T00:00:00Z",
    "Europe/Berlin, 1d, 2016-10-30T01:00:00Z",
    "Australia/Lord_Howe, 1h, 2016-10-01T15:30:00Z",
    "Asia/Kathmandu, 1h, 2015-12-31T18:15:00Z"
  })
  void daysMonthsAndHopsFollowTheWallClock(ZoneId zone, String step, Instant middle) {
    try (HistoryRig rig = rig(zone.getId(), step)) {
      Random random = new Random(4);
      // Half of them lie on a quarter of an hour, or just before one.
      List<Instant> times =
          Stream.generate(
                  () ->
                      middle
                          .plusSeconds(900L * random.nextInt(-300, 300))
                          .plusMillis(
                              random.nextBoolean() ? -random.nextInt(2) : random.nextInt(900_000)))
              .limit(400)
              .toList();
      rig.send(ticks(times));
      Instant from = times.stream().sorted().toList().get(40);
      String where = " WHERE ts > '" + from + "'";
      Function<Function<LocalDate, Stream<LocalDate>>, List<String>> totals =
          starts -> {
            SortedMap<Instant, Integer> byStart = new TreeMap<>();
            IntStream.range(0, times.size())
                .filter(n -> times.get(n).isAfter(from))
                .forEach(
                    n ->
                        starts
                            .apply(LocalDate.ofInstant(times.get(n), zone))
                            .forEach(
                                day ->
                                    byStart.merge(
                                        day.atStartOfDay(zone).toInstant(), n, Integer::sum)));
            return byStart.entrySet().stream()
                .map(total -> total.getKey() + "|" + total.getValue())
                .toList();
          };

      assertThat(
              rig.ask("SELECT FLOOR(ts TO DAY) AS w, SUM(n) FROM ticks" + where + " GROUP BY w")
                  .rows())
          .isEqualTo(totals.apply(Stream::of));
      assertThat(
              rig.ask("SELECT FLOOR(ts TO MONTH) AS w, SUM(n) FROM ticks" + where + " GROUP BY w")
                  .rows())
          .isEqualTo(totals.apply(day -> Stream.of(day.withDayOfMonth(1))));
      String hops =
          "SELECT window_start, SUM(n) FROM TABLE(HOP(TABLE ticks, DESCRIPTOR(ts), INTERVAL '1' DAY, INTERVAL '2' DAY))"
              + where
              + " GROUP BY window_start, window_end";
      List<String> all = totals.apply(day -> Stream.of(day.minusDays(1), day));
      assertThat(rig.ask(hops).rows()).isEqualTo(all);
      UnaryOperator<String> start = row -> "'" + row.substring(0, row.indexOf('|')) + "'";
      assertThat(
              rig.ask(
                      hops
                          + " HAVING window_start > "
                          + start.apply(all.get(1))
                          + " AND window_end <= "
                          + start.apply(all.get(5)))
                  .rows())
          .isEqualTo(all.subList(2, 4));
    }
  }

  @Test
  void aConditionOnOneSideOfAJoinLeavesTheOtherWhole() {
    try (HistoryRig rig = rig("UTC", "1h")) {
      rig.send(ticks(List.of(Ward.START, Ward.START.plus(Duration.ofDays(2)))));
      String days = "SELECT FLOOR(ts TO DAY) AS w, COUNT(*) AS c FROM ticks GROUP BY w";

      for (String later : List.of("SELECT * FROM days WHERE", days + " HAVING")) {
        assertThat(
                rig.ask(
                        "WITH days AS (%s) SELECT a.c, b.c AS later FROM days AS a LEFT JOIN (%s w > DATE '2016-04-13') AS b ON a.w = b.w"
                            .formatted(days, later))
                    .rows())
            .as(later)
            .containsExactly("1|", "1|1");
      }
    }
  }

  @Test
  void theLastWindowThatIsAskedForEndsTheSearch() {
    try (HistoryRig rig = rig("UTC", "1h")) {
      rig.send(ticks(List.of(Ward.START, Ward.START.plus(Duration.ofDays(1)))));

      HistoryRig.Answer answer =
          rig.ask(
              "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE ticks, DESCRIPTOR(ts), INTERVAL '1' DAY)) WHERE window_end <= DATE '2016-04-13' GROUP BY window_end");

      assertThat(answer.rows()).containsExactly("1");
      assertThat(answer.account().entries()).isZero();
    }
  }

  @Test
  void emptyWindowsCostNothingHoweverManyLieBetweenTwoReadings() {
    try (HistoryRig rig = rig("UTC", "1s")) {
      rig.send(ticks(List.of(Ward.START, Ward.START.plus(Duration.ofDays(250)))));

      HistoryRig.Answer answer = rig.ask("SELECT SUM(n) FROM ticks GROUP BY FLOOR(ts TO SECOND)");

      assertThat(answer.rows()).containsExactly("0", "1");
      assertThat(answer.account().obstacles())
          .singleElement()
          .asString()
          .contains("too many windows");
    }
  }

  private HistoryRig rig(String zone, String step) {
    return new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP.formatted(zone, step));
  }

  private static List<Map<String, Object>> ticks(List<Instant> times) {
    return IntStream.range(0, times.size())
        .<Map<String, Object>>mapToObj(n -> Map.of("ts", times.get(n), "n", n))
        .toList();
  }
}

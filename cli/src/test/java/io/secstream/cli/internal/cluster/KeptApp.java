package io.secstream.cli.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.cli.internal.command.Call;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The life of an app with history, through the commands, with its readings kept in the clear. */
final class KeptApp {
  private static final String APP =
      """
      name: kept
      streams:
        readings:
          device: meter
          time: ts
          lateness: 0s
          fields:
            meter: {type: int, min: 0, max: 99}
            ts:    {type: timestamp}
            watts: {type: int, min: -5000, max: 5000}
        unkept:
          time: ts
          lateness: 0s
          fields:
            ts:    {type: timestamp}
            watts: {type: int, min: 0, max: 9}
      tables:
        tariffs:
          fields:
            plan: {type: string, sensitivity: low}
      queries:
        hourly: SELECT meter, SUM(watts) AS total FROM readings GROUP BY FLOOR(ts TO HOUR), meter
        other: SELECT SUM(watts) AS total FROM unkept GROUP BY FLOOR(ts TO HOUR)
      history:
        readings: {}
        hourly: {}
      """;
  private static final Instant START = Instant.parse("2025-01-06T00:00:00Z");

  private record Reading(int meter, Instant time, int watts) {}

  private final Random random = new Random(1);
  private final List<Reading> readings = new ArrayList<>();
  private final ProcessCluster cluster;
  private final Path directory;
  private final Path app;
  private int hours;

  /** Submits it. */
  KeptApp(ProcessCluster cluster, Path directory) throws IOException {
    this.cluster = cluster;
    this.directory = directory;
    app = Files.writeString(directory.resolve("kept.yaml"), APP);
    call("submit", app, "--clock", "files", "--partitions", 1).expect(0);
    call("keys", "enrol", "3", "--group", "south", "--app", "kept").expect(0);
  }

  void answersStayRightThroughRotationACrashAndRekeying() throws IOException {
    whatIsNotKeptIsNamed();
    publishTwoHours();
    call("keys", "rotate", "--all", "--wait", "0s", "--app", "kept").expect(0);
    publishTwoHours();
    checkReadings();
    assertThat(destroyRetired().expect(1).err()).contains("history");
    assertThat(status().get("to_rekey").asLong()).isEqualTo(readings.size() / 2);

    long before = status().get("to_rekey").asLong();
    killTheServiceWhileRekeying();
    publishTwoHours("--end");
    assertThat(cluster.up(warning -> {})).containsExactly("history");
    assertThat(status().get("to_rekey").asLong()).isPositive().isLessThan(before);
    checkReadings();

    assertThat(call("history", "rekey", "kept").expect(0).out()).contains("readings: moved");
    assertThat(status().get("to_rekey").asLong()).isZero();
    destroyRetired().expect(0);
    checkReadings();
    checkResults();

    long own = readings.stream().filter(reading -> reading.meter() == 3).count();
    call("history", "drop", "kept", "readings", "--device", "2.6").expect(2);
    assertThat(call("history", "drop", "kept", "readings", "--device", "03").expect(0).out())
        .startsWith("Deleted " + own + " entries");
    readings.removeIf(reading -> reading.meter() == 3);
    checkReadings();
  }

  private void whatIsNotKeptIsNamed() {
    Map.of(
            "hourly", "no results of 'hourly' yet",
            "tariffs", "'tariffs' is a table",
            "unkept", "does not keep 'unkept'",
            "reading", "did you mean 'readings'?")
        .forEach(
            (name, message) ->
                assertThat(query("SELECT * FROM " + name, "--no-wait").expect(2).err())
                    .contains(message));
    assertThat(query("SELECT * FROM readings", "--no-wait").expect(0).out()).isEqualTo("no rows\n");
  }

  private void publishTwoHours(String... options) throws IOException {
    List<String> lines = new ArrayList<>(List.of("meter,ts,watts"));
    for (int minute = hours * 60; minute < (hours + 2) * 60; minute += 20) {
      for (int meter = 1; meter <= 3; meter++) {
        Instant time = START.plus(Duration.ofMinutes(minute));
        Reading reading = new Reading(meter, time, random.nextInt(-5000, 5001));
        readings.add(reading);
        lines.add(meter + "," + time + "," + reading.watts());
      }
    }
    hours += 2;
    Path file = Files.write(directory.resolve("readings.csv"), lines);
    Path rejected = directory.resolve("rejected.csv");
    call(with(options, "publish", app, "--input", "readings=" + file, "--rejected", rejected))
        .expect(0);
  }

  private void killTheServiceWhileRekeying() throws IOException {
    URI service = cluster.config().history().address().url();
    try (Tripwire tripwire = new Tripwire(service, () -> cluster.kill("history"))) {
      Path config =
          Files.writeString(
              directory.resolve("tripped.yaml"),
              Files.readString(cluster.config().file())
                  .replace(service.toString(), tripwire.url()));
      assertThat(Call.of("history", "rekey", "kept", "--config", config).expect(1).err())
          .contains("broke off");
    }
    assertThat(query("SELECT * FROM readings").expect(1).err()).contains("no history service");
  }

  /** The range spans the rotation, and starts within an hour. */
  private void checkReadings() {
    Instant from = START.plus(Duration.ofMinutes(30));
    Call answer =
        query(
            "SELECT meter, COUNT(*) AS n, SUM(watts) AS total FROM readings"
                + " WHERE ts >= TIMESTAMP '2025-01-06 00:30:00' GROUP BY meter",
            "--json");
    assertThat(answer.expect(0).out().lines())
        .isEqualTo(
            totals(time -> !time.isBefore(from)).entrySet().stream()
                .map(
                    meter ->
                        "{\"meter\":%d,\"n\":%d,\"total\":%d}"
                            .formatted(
                                meter.getKey(),
                                meter.getValue().getCount(),
                                meter.getValue().getSum()))
                .toList());
    assertThat(answer.err()).matches("The cloud made [1-9]\\d* sums, and .*\n");
  }

  private void checkResults() throws IOException {
    assertThat(call("results", "kept", "--to", "history").expect(0).out())
        .startsWith("Delivered 0");
    List<String> expected = new ArrayList<>(List.of("row_time,meter,total"));
    for (int hour = 0; hour < hours; hour++) {
      Instant start = START.plus(Duration.ofHours(hour));
      totals(time -> time.truncatedTo(ChronoUnit.HOURS).equals(start))
          .forEach((meter, sum) -> expected.add(start + "," + meter + "," + sum.getSum()));
    }
    Path out = directory.resolve("hourly.csv");
    query("SELECT row_time, meter, total FROM hourly", "--out", out.toString()).expect(0);
    assertThat(Files.readAllLines(out)).containsExactlyInAnyOrderElementsOf(expected);
  }

  private Map<Integer, IntSummaryStatistics> totals(Predicate<Instant> times) {
    return readings.stream()
        .filter(reading -> times.test(reading.time()))
        .collect(
            Collectors.groupingBy(
                Reading::meter, TreeMap::new, Collectors.summarizingInt(Reading::watts)));
  }

  private JsonNode status() throws IOException {
    return new ObjectMapper().readTree(call("history", "status", "kept", "--json").expect(0).out());
  }

  private Call destroyRetired() {
    return call("keys", "destroy", "--retired", "--app", "kept");
  }

  private Call query(String sql, String... options) {
    return call(with(options, "history", "query", "kept", sql));
  }

  private Call call(Object... arguments) {
    return Call.of(with(new Object[] {"--config", cluster.config().file()}, arguments));
  }

  private static Object[] with(Object[] options, Object... arguments) {
    return Stream.concat(Stream.of(arguments), Stream.of(options)).toArray();
  }
}

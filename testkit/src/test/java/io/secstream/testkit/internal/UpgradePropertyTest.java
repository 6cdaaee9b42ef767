package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.upgrade.Upgrade;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.plan.Life;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Span;
import io.secstream.protocol.internal.result.Result;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Through random upgrades, crashes and stragglers, each definition gives for its span of time just
 * what it would have given had it run alone from the start.
 */
class UpgradePropertyTest {
  private static final int STEPS = 6;
  private static final long STEP_MINUTES = 50;

  private static final List<String> QUERIES =
      List.of(
          Apps.tumble("SUM(kw) AS total", "'1' HOUR"),
          Apps.tumble("SUM(kw) AS total, COUNT(*) AS n", "'1' HOUR"),
          Apps.tumble("meter, AVG(kw) AS mean", "'30' MINUTE", "meter"),
          Apps.tumble("meter, SUM(kw) AS total", "'2' HOUR", "meter"),
          Apps.tumble("MAX(kw) AS peak", "'20' MINUTE"),
          "SELECT SUM(kw) AS total FROM readings WHERE meter <> 'm1' GROUP BY FLOOR(ts TO HOUR)",
          "SELECT SUM(kw) AS total FROM readings WHERE kw > 10 GROUP BY FLOOR(ts TO HOUR)",
          "SELECT SUM(kw) AS total FROM TABLE(HOP(TABLE readings, DESCRIPTOR(ts), INTERVAL '30' MINUTE, INTERVAL '90' MINUTE)) GROUP BY window_start, window_end");

  private record Definition(String sql, long fromMillis) {}

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("upgrade.cases", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachDefinitionIsExactForItsSpan(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    CompileOptions options =
        CompileOptions.defaults()
            .withPartitions(random.nextInt(1, 4))
            .withTrustedPartitions(random.nextInt(1, 4))
            .withPlaintext(random.nextInt(6) == 0)
            .withAdditive(random.nextInt(4) == 0 ? Scheme.PAILLIER : Scheme.SAHE);
    Map<String, String> queries = new TreeMap<>(Map.of("a", pick(random), "b", pick(random)));
    PlanDriver driver = new PlanDriver(app(queries), options, 2, seed);
    Map<String, Definition> definitions = new HashMap<>();
    Set<String> dropped = new HashSet<>();
    List<Map<String, Object>> readings = new ArrayList<>();
    List<Outgoing> stragglers = new ArrayList<>();

    for (int step = 0; step < STEPS; step++) {
      for (Life life : driver.plan().lives()) {
        definitions.putIfAbsent(
            life.id(), new Definition(queries.get(life.result()), life.windows().fromMillis()));
      }
      stragglers.forEach(driver::send);
      stragglers.clear();
      driver.watermark(at(step * STEP_MINUTES));
      for (int i = 0; i < 12; i++) {
        readings.add(
            Apps.reading(
                "m" + random.nextInt(4),
                step * STEP_MINUTES + random.nextLong(STEP_MINUTES),
                random.nextInt(-20, 40)));
        Outgoing record = driver.encrypt(STREAM, readings.get(readings.size() - 1));
        int fate = random.nextInt(6);
        if (fate > 0) {
          driver.send(record);
        }
        if (fate < 2) {
          stragglers.add(record);
        }
      }
      driver.work(random.nextBoolean() ? random.nextInt(12) : 1000);
      if (step < STEPS - 1) {
        change(queries, random);
        upgrade(driver, app(queries), at((step + 1) * STEP_MINUTES), random)
            .losses()
            .forEach(loss -> dropped.add(loss.name()));
      }
    }
    stragglers.forEach(driver::send);
    driver.end();

    for (Lineage.Shape shape : driver.plan().shapes()) {
      Definition definition = definitions.get(Life.idOf(shape.result(), shape.born()));
      Span span = new Span(definition.fromMillis(), shape.untilMillis());
      List<Map<String, Object>> given = rowsOf(driver, shape.result(), shape.columns(), span);
      PlanDriver alone =
          new PlanDriver(
              app(Map.of("q", definition.sql())),
              CompileOptions.defaults().withPlaintext(true),
              1,
              1);
      readings.forEach(reading -> alone.publish(STREAM, reading));
      alone.end();
      List<Map<String, Object>> expected = rowsOf(alone, "q", shape.columns(), span);
      if (dropped.contains(shape.result())) {
        assertThat(expected).as("%s", shape).containsAll(given);
      } else {
        assertThat(given).as("%s", shape).isEqualTo(expected);
      }
    }
    assertThat(driver.tally().getReadings()).isEqualTo(readings.size());
  }

  private static Upgrade upgrade(
      PlanDriver driver, SecTopology app, Instant open, SplittableRandom random) {
    try {
      return driver.upgrade(
          app, open, random.nextBoolean() ? OptionalLong.of(Long.MIN_VALUE) : OptionalLong.empty());
    } catch (InvalidAppException e) {
      assertThat(e).hasMessageContaining("it cannot begin in the past");
      return driver.upgrade(app, open, OptionalLong.empty());
    }
  }

  private static void change(Map<String, String> queries, SplittableRandom random) {
    String name = List.of("a", "b", "c", "d").get(random.nextInt(4));
    if (queries.size() > 1 && random.nextInt(4) == 0) {
      queries.remove(name);
    } else {
      queries.put(name, pick(random));
    }
  }

  private static List<Map<String, Object>> rowsOf(
      PlanDriver driver, String node, List<String> columns, Span span) {
    List<String> all = driver.plan().resultColumns().get(node);
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Result result : driver.results(node)) {
      if (span.contains(result.windowStartMillis())) {
        assertThat(result.failure()).isNull();
        Map<String, Object> row =
            new TreeMap<>(Map.of("window", Instant.ofEpochMilli(result.windowStartMillis())));
        columns.forEach(
            column ->
                row.put(column, result.values().get(all.indexOf(column)).toText(ZoneOffset.UTC)));
        rows.add(row);
      }
    }
    return rows;
  }

  private static String pick(SplittableRandom random) {
    return QUERIES.get(random.nextInt(QUERIES.size()));
  }

  private static SecTopology app(Map<String, String> queries) {
    SecTopology.Builder app = SecTopology.builder("test").stream(Apps.meters().build());
    queries.forEach(app::query);
    return app.build();
  }
}

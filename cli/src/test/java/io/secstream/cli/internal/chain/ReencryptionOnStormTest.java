package io.secstream.cli.internal.chain;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.CARRY;
import static io.secstream.api.Operation.MULTIPLY;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.intake.Reading;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Player;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Stages that feed one another through real Kafka and Storm. */
@Timeout(120)
class ReencryptionOnStormTest {
  private static final int READINGS = 60;
  private static final int MINUTES_PER_PRICE = 10;

  @EncOperations(
      field = {"a", "b"},
      value = ADD)
  @EncOperations(
      field = {"c", "d"},
      value = CARRY)
  static final class Sum extends SecVertex {
    @Override
    public List<Field> outputTypes() {
      return List.of(Field.integer("sum").withRange(-200, 200), number("c"), number("d"));
    }

    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(1);
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(
          SecOper.add(reading.field("a"), reading.field("b")),
          reading.field("c"),
          reading.field("d"));
    }
  }

  /** (a + b) × c, and that times d and the public price. */
  @EncOperations(
      field = {"sum", "c", "d", "prices.price"},
      value = MULTIPLY)
  static final class Product extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("product", "further");
    }

    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(1);
    }

    @Override
    public void execute(SecTuple row, Context context) {
      SecField product = SecOper.multiply(row.field("sum"), row.field("c"));
      context.emit(
          product,
          SecOper.multiply(
              SecOper.multiply(product, row.field("d")), context.latest("prices.price")));
    }
  }

  @Test
  void secretSumIsReencryptedInTheTrustedTierAndMultipliedInTheCloud(@TempDir Path directory) {
    LoadedApp app = LoadedApp.of(topology(), CompileOptions.defaults());
    List<Reading> input = new ArrayList<>();
    List<List<Long>> expected = new ArrayList<>();
    Random random = new Random(1);
    long price = 0;
    for (int minute = 0; minute < READINGS; minute++) {
      long[] n = random.longs(4, -100, 101).toArray();
      if (minute % MINUTES_PER_PRICE == 0) {
        price = random.nextInt(1, 100);
        input.add(reading(app, "prices", minute, Map.of("price", price)));
      } else {
        input.add(
            reading(
                app,
                "readings",
                minute,
                Map.of("meter", "m" + minute % 5, "a", n[0], "b", n[1], "c", n[2], "d", n[3])));
        expected.add(List.of((n[0] + n[1]) * n[2], (n[0] + n[1]) * n[2] * n[3] * price));
      }
    }

    try (EmbeddedCluster cluster = EmbeddedCluster.start(directory.resolve("cluster"));
        Site site = Site.embedded(cluster, directory.resolve("trusted"), null)) {
      Deployment deployment = Deployment.forFiles(app, site);
      deployment.start();
      Player player = new Player(deployment);
      player.play(input.iterator(), sent -> {});
      player.end();
      List<Result> results = new ArrayList<>();
      try (ResultReader reader = deployment.results()) {
        reader.readUntil(reader::hasEnded, results::add);
        assertThat(reader.tally().getReadings()).isEqualTo(READINGS);
      }

      assertThat(results)
          .filteredOn(result -> result.node().equals("sums"))
          .hasSameSizeAs(expected);
      assertThat(
              results.stream()
                  .filter(result -> result.node().equals("products"))
                  .sorted(Comparator.comparingLong(Result::windowStartMillis))
                  .map(ReencryptionOnStormTest::numbersOf))
          .containsExactlyElementsOf(expected);
      Map<String, String> tiers = new HashMap<>();
      deployment.topologies().forEach(tier -> tiers.putAll(cluster.storm().placement(tier.name())));
      assertThat(tiers)
          .containsAllEntriesOf(
              Map.of(
                  "cloud-readings",
                  "cloud",
                  "reencrypt-sums",
                  "trusted",
                  "cloud-sums",
                  "cloud",
                  "cloud-prices",
                  "cloud",
                  "trusted",
                  "trusted"));
    }
    assertThat(vertexOf(app, "cloud-readings")).isEqualTo(Sum.class.getName());
    assertThat(vertexOf(app, "cloud-sums")).isEqualTo(Product.class.getName());
    assertThat(app.plan().contract("sums").columns())
        .allMatch(column -> column.key().scheme() == Scheme.ELGAMAL);
  }

  private static SecTopology topology() {
    StreamSchema.Builder readings =
        StreamSchema.builder("readings")
            .device(Field.string("meter"))
            .time(Field.timestamp("ts"))
            .lateness(Duration.ZERO);
    Stream.of("a", "b", "c", "d").forEach(name -> readings.field(number(name)));
    StreamSchema prices =
        StreamSchema.builder("prices")
            .time(Field.timestamp("ts").withSensitivity(Sensitivity.NONE))
            .field(number("price").withSensitivity(Sensitivity.NONE))
            .lateness(Duration.ZERO)
            .build();
    return SecTopology.builder("chain").stream(readings.build()).stream(prices)
        .vertex("sums", Sum.class, Grouping.shuffle("readings"))
        .vertex("products", Product.class, Grouping.shuffle("sums").withBroadcast("prices"))
        .reencrypt("sums", true)
        .build();
  }

  private static Field number(String name) {
    return Field.integer(name).withRange(-100, 100);
  }

  private static Reading reading(
      LoadedApp app, String stream, int minute, Map<String, Object> values) {
    Map<String, Object> timed = new HashMap<>(values);
    Instant time = Instant.ofEpochSecond(60L * minute);
    timed.put("ts", time);
    DeviceContract contract = app.plan().contract(stream);
    return new Reading(contract, time.toEpochMilli(), contract.inFieldOrder(timed));
  }

  private static List<Long> numbersOf(Result result) {
    return result.values().stream()
        .map(value -> ((Value.Decimal) value).value().longValueExact())
        .toList();
  }

  private static String vertexOf(LoadedApp app, String stage) {
    return ((Operator.RunVertex) app.plan().stage(stage).operators().get(0)).code().className();
  }
}

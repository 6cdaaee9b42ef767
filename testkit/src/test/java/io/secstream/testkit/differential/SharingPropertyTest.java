package io.secstream.testkit.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.crypto.SlotLayout;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.schema.Field;
import io.secstream.schema.InvalidReadingException;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.testkit.internal.PlanDriver;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Generated apps give the same results whether or not their readings share envelopes. */
class SharingPropertyTest {
  private static final int CASES = 5;

  private static final List<Scheme> SCHEMES =
      List.of(
          Scheme.SAHE,
          Scheme.PAILLIER,
          Scheme.PAILLIER_SUBGROUP,
          Scheme.PAILLIER_3072,
          Scheme.SAHE);

  private record Step(long atMillis, Consumer<PlanDriver> action) {}

  /** What the cases have reached: for each option and scheme, an envelope of several readings. */
  private final Set<String> reached = new TreeSet<>();

  @Test
  void resultsAndTalliesAreTheSameWithAndWithoutEachOption() throws SQLException {
    run(0, CASES);

    assertThat(reached).hasSize(2 * 5);
  }

  @Test
  @Tag("long")
  void soTheyAreForManyMore() throws SQLException {
    run(CASES, 200);

    assertThat(reached).hasSize(2 * 5);
  }

  private void run(int firstSeed, int count) throws SQLException {
    for (int seed = firstSeed; seed < firstSeed + count; seed++) {
      Dice dice = new Dice(seed);
      Timeline timeline = Timeline.of(dice);
      try (Oracle oracle = new Oracle(timeline.zone())) {
        GeneratedApp app = GeneratedApp.of(dice, timeline, oracle);
        CompileOptions options =
            app.options()
                .withAdditive(SCHEMES.get(seed % SCHEMES.size()))
                .withPlaintext(seed % 5 == 4);
        int pack = dice.between(2, 5);
        Duration period = Duration.ofMillis(1 + dice.below(2 * timeline.stepMillis()));
        check(seed, app, options, "pack", stream -> stream.pack(pack));
        check(seed, app, options, "aggregate", stream -> stream.aggregate(period));
      }
    }
  }

  private void check(
      long seed,
      GeneratedApp app,
      CompileOptions options,
      String name,
      UnaryOperator<StreamSchema.Builder> option) {
    List<SecTopology.QueryNode> queries = allowedQueries(app, options, option);
    if (queries.isEmpty()) {
      return;
    }
    PlanDriver plain =
        new PlanDriver(topology(app, queries, same -> same), options, app.groups(), seed);
    PlanDriver sharing =
        new PlanDriver(topology(app, queries, option), options, app.groups(), seed);
    String label = name + " under " + (options.plaintext() ? "none" : options.additive());

    play(new Dice(seed), app, plain, "");
    play(new Dice(seed), app, sharing, label);

    String description = "seed " + seed + ", " + label + ": " + app.description();
    assertThat(sharing.setAside()).as(description).isEmpty();
    assertThat(sharing.tally().getReadings())
        .as(description)
        .isEqualTo(plain.tally().getReadings());
    for (SecTopology.QueryNode query : queries) {
      assertThat(rowsOf(sharing, query.name()))
          .as(description)
          .isEqualTo(rowsOf(plain, query.name()));
    }
  }

  /** Sends each row in a burst, with the secret values of other rows, and some envelopes twice. */
  private void play(Dice dice, GeneratedApp app, PlanDriver driver, String label) {
    Random repeats = new Random(1);
    Consumer<List<Outgoing>> network =
        envelopes -> {
          for (Outgoing envelope : envelopes) {
            Collections.nCopies(repeats.nextInt(5) == 0 ? 2 : 1, envelope).forEach(driver::send);
            if (readingIn(envelope).getMoreReadings() > 0) {
              reached.add(label);
            }
          }
        };
    List<Step> steps = new ArrayList<>();
    for (Sheets.Table table : app.tables()) {
      for (Sheets.Edition edition : table.editions()) {
        long from = edition.fromMillis();
        Instant since = from == Sheets.EVER ? null : Instant.ofEpochMilli(from);
        steps.add(
            new Step(from, to -> to.publishTable(table.schema().name(), edition.rows(), since)));
      }
    }
    for (Sheets.Readings stream : app.streams()) {
      for (Map<String, Value> row : stream.rows()) {
        long delay =
            dice.percent(35) ? dice.below(stream.schema().corrections().toMillis() + 1) : 0;
        long arrival = Sheets.startOf(row) + delay;
        for (Map<String, Value> reading : dice.several(1, 6, () -> varied(dice, stream, row))) {
          steps.add(new Step(arrival, to -> network.accept(offer(to, stream, reading))));
        }
      }
    }
    steps.sort(Comparator.comparingLong(Step::atMillis));
    for (Step step : steps) {
      if (step.atMillis() != Sheets.EVER && dice.percent(10)) {
        network.accept(driver.flushDevices());
        driver.watermark(Instant.ofEpochMilli(step.atMillis()));
        driver.work(5);
      }
      if (dice.percent(1)) {
        driver.rotate(dice.between(0, app.groups() - 1));
      }
      step.action().accept(driver);
    }
    driver.end();
  }

  private static List<Outgoing> offer(
      PlanDriver driver, Sheets.Readings stream, Map<String, Value> reading) {
    try {
      return driver.offer(stream.schema().name(), reading);
    } catch (InvalidReadingException e) {
      // A derived field need not fit values that come from different rows.
      return List.of();
    }
  }

  private static Map<String, Value> varied(
      Dice dice, Sheets.Readings stream, Map<String, Value> row) {
    Map<String, Value> reading = new HashMap<>(row);
    for (Field field : stream.schema().fields()) {
      boolean free = !field.name().equals(Sheets.TIME) && !field.name().equals("dev");
      if (free
          && row.containsKey(field.name())
          && dice.percent(field.sensitivity() == Sensitivity.HIGH ? 80 : 15)) {
        reading.put(
            field.name(), dice.pick(stream.rows()).getOrDefault(field.name(), Value.ofNull()));
      }
    }
    return reading;
  }

  private static List<SecTopology.QueryNode> allowedQueries(
      GeneratedApp app, CompileOptions options, UnaryOperator<StreamSchema.Builder> option) {
    List<SecTopology.QueryNode> allowed = new ArrayList<>();
    for (SecTopology.QueryNode query : app.topology().queries()) {
      allowed.add(query);
      try {
        // A ciphertext that needs a key of full size would cost seconds to make.
        if (TopologyCompiler.compile(topology(app, allowed, option), options)
            .plan()
            .contracts()
            .stream()
            .flatMap(contract -> contract.columns().stream())
            .anyMatch(
                column ->
                    column instanceof Column.Packed packed
                        && packed.key().scheme().isPaillier()
                        && packed.totalBits() > SlotLayout.capacityBits(1024))) {
          allowed.remove(query);
        }
      } catch (InvalidAppException e) {
        assertThat(e.getMessage()).doesNotContain("a fault of SecStream");
        allowed.remove(query);
      }
    }
    return allowed;
  }

  private static SecTopology topology(
      GeneratedApp app,
      List<SecTopology.QueryNode> queries,
      UnaryOperator<StreamSchema.Builder> option) {
    SecTopology.Builder built =
        SecTopology.builder("generated").timezone(app.topology().timezone());
    for (StreamSchema schema : app.topology().streams()) {
      StreamSchema.Builder copy =
          StreamSchema.builder(schema.name())
              .lateness(schema.lateness())
              .corrections(schema.corrections());
      for (Field field : schema.fields()) {
        if (field.equals(schema.time())) {
          copy.time(field);
        } else if (schema.device().equals(Optional.of(field))) {
          copy.device(field);
        } else {
          copy.field(field);
        }
      }
      built.stream(option.apply(copy).build());
    }
    app.topology().tables().forEach(built::table);
    queries.forEach(query -> built.query(query.name(), query.sql(), query.emit()));
    return built.build();
  }

  private static List<String> rowsOf(PlanDriver driver, String query) {
    List<Result> results = driver.results(query);
    assertThat(results).allMatch(result -> result.failure() == null);
    return results.stream()
        .map(result -> result.windowStartMillis() + " " + result.values())
        .sorted()
        .toList();
  }

  private static EncryptedReading readingIn(Outgoing record) {
    return Format.ENVELOPE
        .parse(record.envelope().toByteArray(), Envelope.parser(), Envelope::getVersion)
        .getReading();
  }
}

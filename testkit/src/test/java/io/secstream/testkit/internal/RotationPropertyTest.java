package io.secstream.testkit.internal;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.CARRY;
import static io.secstream.api.Operation.COMPARE;
import static io.secstream.api.Operation.EQUALS;
import static io.secstream.api.Operation.MATCH;
import static io.secstream.api.Operation.MULTIPLY;
import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plays the same readings twice, once while keys change in every way, and compares the results. */
class RotationPropertyTest {
  private static final List<String> METERS = List.of("a", "b", "c", "d");
  private static final Field WORD = Field.string("word").withSensitivity(Sensitivity.LOW);
  private static final Field PEAK =
      Field.integer("peak").withRange(-50, 50).withSensitivity(Sensitivity.LOW);

  enum Shape {
    SUMS,
    PRODUCTS,
    COMPARISONS,
    BROADCAST,
    REENCRYPTED
  }

  abstract static class ByTenMinutes extends SecVertex {
    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(10);
    }

    @Override
    public List<Field> outputTypes() {
      return List.of(
          Field.string("meter"), Field.decimal("x", 18).withRange(-1_000_000_000, 1_000_000_000));
    }
  }

  /** Sums under secret subkeys, and a timer that scales one of them and sets itself again. */
  @EncOperations(field = "kw", value = ADD)
  @EncOperations(
      field = {"street", "word"},
      value = EQUALS)
  static final class Ledger extends ByTenMinutes {
    @Override
    public void execute(SecTuple reading, Context context) {
      State total = context.state("total", reading.field("street"));
      total.set(SecOper.add(total.get(), reading.field("kw")));
      State mixed = context.state("mixed");
      mixed.set(
          SecOper.subtract(SecOper.add(mixed.get(), 1), SecOper.divide(reading.field("kw"), 4)));
      context.emit(context.key("meter"), total.get());
      context.setTimer(context.time().plus(timeStep()));
    }

    @Override
    public void onTimer(Context context) {
      State mixed = context.state("mixed");
      mixed.set(SecOper.negate(mixed.get()));
      context.emit(context.key("meter"), mixed.get());
      context.emit(context.key("meter"), context.state("total", context.constant("word")).get());
      context.setTimer(context.time().plus(timeStep()));
    }
  }

  /** A running quotient that starts again after three readings. */
  @EncOperations(
      field = {"kw", "level"},
      value = MULTIPLY)
  static final class Growth extends ByTenMinutes {
    @Override
    public void execute(SecTuple reading, Context context) {
      State product = context.state("product");
      State count = context.state("count");
      SecField factor = SecOper.divide(reading.field("kw"), reading.field("level"));
      product.set(product.isEmpty() ? factor : SecOper.multiply(product.get(), factor));
      count.set(SecOper.add(count.get(), 1));
      context.emit(context.key("meter"), product.get());
      if (SecOper.compare(count.get(), 3) == 0) {
        product.clear();
        count.clear();
      }
    }
  }

  /** Keeps ordered, searchable and carried values and a constant, for each street of a meter. */
  @EncOperations(
      field = {"level", "peak"},
      value = COMPARE)
  @EncOperations(
      field = {"tags", "word"},
      value = MATCH)
  @EncOperations(field = "kw", value = CARRY)
  static final class Watch extends ByTenMinutes {
    @Override
    public void execute(SecTuple reading, Context context) {
      State peak = context.state("peak");
      peak.set(
          SecOper.compare(reading.field("level"), peak.get()) > 0
              ? reading.field("level")
              : peak.get());
      if (SecOper.match(context.state("tags").get(), context.constant("word"))) {
        context.emit(context.key("meter"), context.state("kw").get());
      }
      context.state("tags").set(reading.field("tags"));
      context.state("kw").set(reading.field("kw"));
      context.setTimer(context.time().plus(timeStep().multipliedBy(2)));
    }

    @Override
    public void onTimer(Context context) {
      context.emit(context.key("meter"), context.state("peak").get());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "SUMS,PAILLIER,false,LOW,1",
    "SUMS,SAHE,false,HIGH,2",
    "SUMS,SAHE,false,NONE,3",
    "SUMS,SAHE,false,LOW,4",
    "SUMS,EC_ELGAMAL,false,HIGH,5",
    "SUMS,PAILLIER,true,HIGH,6",
    "PRODUCTS,PAILLIER,false,NONE,7",
    "PRODUCTS,SAHE,false,HIGH,8",
    "COMPARISONS,SAHE,false,HIGH,9",
    "COMPARISONS,SAHE,false,LOW,10",
    "COMPARISONS,SAHE,false,NONE,11",
    "COMPARISONS,SAHE,true,LOW,12",
    "BROADCAST,SAHE,false,LOW,13",
    "BROADCAST,SAHE,false,HIGH,14",
    "BROADCAST,SAHE,false,NONE,15",
    "REENCRYPTED,SAHE,false,HIGH,16",
    "REENCRYPTED,SAHE,false,LOW,17",
    "REENCRYPTED,PAILLIER,false,LOW,18"
  })
  void eachDevicesRowsAreThoseOfARunWithoutRotation(
      Shape shape, Scheme additive, boolean plaintext, Sensitivity meter, long seed) {
    CompileOptions options =
        CompileOptions.defaults()
            .withAdditive(additive)
            .withPlaintext(plaintext)
            .withPartitions(2)
            .withTrustedPartitions(2);
    PlanDriver steady = new PlanDriver(app(shape, meter), options, 2, seed);
    PlanDriver rotating = new PlanDriver(app(shape, meter), options, 2, seed);
    assertThat(rotating.plan().stage("cloud-readings").rekeyed()).containsExactly("v");
    List<PlanDriver> both = List.of(steady, rotating);
    Random random = new Random(seed);
    List<Runnable> buffered = new ArrayList<>();
    Deque<Long> rotated = new ArrayDeque<>();
    List<Long> closed = new ArrayList<>();

    for (int minute = 0;
        minute < (additive == Scheme.SAHE && shape != Shape.PRODUCTS ? 130 : 45);
        minute++) {
      Map<String, Object> reading = reading(shape, minute, random);
      boolean offline = random.nextInt(6) == 0;
      for (PlanDriver driver : both) {
        Outgoing record = driver.encrypt(STREAM, reading);
        if (offline) {
          buffered.add(() -> driver.send(record));
        } else {
          driver.send(record);
        }
      }
      if (shape == Shape.BROADCAST && minute % 4 == 0) {
        Map<String, ?> price =
            Map.of("street", "Elm", "ts", at(minute), "price", random.nextInt(99));
        both.forEach(driver -> driver.publish("prices", price));
      }
      Instant watermark = at(minute - 8);
      switch (random.nextInt(16)) {
        case 0, 1, 2, 3 -> both.forEach(driver -> driver.watermark(watermark));
        case 4, 5 -> rotated.add(rotating.rotate(random.nextInt(2)));
        case 6 -> rotating.move(METERS.get(random.nextInt(METERS.size())), random.nextInt(2));
        case 7 -> rotated.forEach(rotating::retire);
        case 8, 9 -> {
          buffered.forEach(Runnable::run);
          buffered.clear();
          if (!rotated.isEmpty() && random.nextBoolean()) {
            closed.add(rotated.getFirst());
            rotating.close(rotated.removeFirst());
          }
        }
        case 10 -> {
          if (random.nextBoolean()) {
            assertSameResults(rotating, steady);
            closed.stream().filter(keySet -> !rotating.needs(keySet)).forEach(rotating::destroy);
            rotating.crash();
          }
        }
        default -> {}
      }
    }
    // The end finds every device's state away.
    rotated.addAll(List.of(rotating.rotate(0), rotating.rotate(1)));
    rotated.forEach(rotating::close);
    both.forEach(driver -> driver.watermark(at(150)));
    both.forEach(PlanDriver::end);

    assertSameResults(rotating, steady);
    assertThat(steady.rows("v")).hasSizeGreaterThan(20).noneMatch(row -> row.startsWith("failed"));
    assertThat(steady.rows("hours")).isNotEmpty();
    assertThat(Stream.concat(rotated.stream(), closed.stream())).noneMatch(rotating::needs);
    assertThat(rotating.tally().getUnusable()).isZero();
    assertThat(rotating.tally().getLate()).isEqualTo(steady.tally().getLate());
  }

  private static void assertSameResults(PlanDriver rotating, PlanDriver steady) {
    assertThat(byMeter(rotating)).isEqualTo(byMeter(steady));
    assertThat(rotating.revisions("hours")).isEqualTo(steady.revisions("hours"));
  }

  private static Map<String, List<String>> byMeter(PlanDriver driver) {
    return driver.revisions("v").stream()
        .collect(
            Collectors.groupingBy(
                row ->
                    row.failure() != null
                        ? row.failure()
                        : row.values().get(0).toText(ZoneOffset.UTC),
                Collectors.mapping(
                    row ->
                        row.windowStartMillis()
                            + " "
                            + row.values().stream()
                                .map(value -> value.toText(ZoneOffset.UTC))
                                .toList(),
                    Collectors.toList())));
  }

  private static Map<String, Object> reading(Shape shape, int minute, Random random) {
    Map<String, Object> reading = new HashMap<>();
    reading.put("meter", METERS.get(random.nextInt(METERS.size())));
    reading.put("ts", at(minute));
    reading.put("street", shape == Shape.BROADCAST || random.nextBoolean() ? "Elm" : "Oak");
    reading.put("tags", random.nextBoolean() ? "old Elm" : "new");
    reading.put(
        "kw",
        random.nextInt(10) == 0 ? null : BigDecimal.valueOf(random.nextInt(-2_000, 10_001), 2));
    reading.put("level", random.nextInt(-10, 30));
    return reading;
  }

  private static SecTopology app(Shape shape, Sensitivity meter) {
    StreamSchema readings =
        StreamSchema.builder(STREAM)
            .device(Field.string("meter").withSensitivity(meter))
            .time(Field.timestamp("ts"))
            .field(
                Field.string("street")
                    .withSensitivity(shape == Shape.BROADCAST ? Sensitivity.NONE : Sensitivity.LOW))
            .field(Field.string("tags").withSensitivity(Sensitivity.LOW))
            .field(Field.decimal("kw", 2).withRange(-100, 100))
            .field(Field.integer("level").withRange(-50, 50).withSensitivity(Sensitivity.LOW))
            .lateness(Duration.ZERO)
            .build();
    SecTopology.Builder app =
        SecTopology.builder("test").stream(readings)
            .query("hours", Chains.hourly("COUNT(*) AS n, SUM(x) AS x", "v", "row_time", ""));
    Grouping byMeter = Grouping.fields(STREAM, "meter");
    return (switch (shape) {
          case SUMS -> app.vertex("v", Ledger.class, byMeter.withConstant(WORD, "Elm"));
          case REENCRYPTED ->
              app.vertex("v", Ledger.class, byMeter.withConstant(WORD, "Elm")).reencrypt("v", true);
          case PRODUCTS -> app.vertex("v", Growth.class, byMeter);
          case COMPARISONS ->
              app.vertex(
                  "v",
                  Watch.class,
                  Grouping.fields(STREAM, "meter", "street")
                      .withConstant(WORD, "Elm")
                      .withInitialValue(PEAK, 20));
          case BROADCAST ->
              app.stream(BroadcastTest.prices("prices", Sensitivity.NONE))
                  .vertex("v", BroadcastTest.Bill.class, byMeter.withBroadcast("prices", "street"));
        })
        .build();
  }
}

package io.secstream.testkit.differential;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.Operation;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.expr.CalendarField;
import io.secstream.protocol.internal.expr.CalendarUnit;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.InvalidReadingException;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.testkit.internal.PlanDriver;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the C device library to the Java client: in its bytes, its refusals and the results. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CDeviceTest {
  private static final CDevice.Setup ROOMY = new CDevice.Setup(0, 1 << 17, true);
  private static final Instant TEN = Instant.parse("2024-05-01T10:00:00Z");

  private final CDevice device;

  CDeviceTest() throws IOException, InterruptedException {
    device = new CDevice();
  }

  @AfterAll
  void stop() throws IOException {
    device.close();
  }

  @Test
  void everyOpGivesJavasValueOrJavasRefusal() {
    compareFormulas(0, 400);
  }

  @Test
  void timesNearAChangeOfOffsetFallInJavasCalendarUnits() {
    compareCalendars(8);
  }

  @Test
  void generatedAppsGiveJavasEnvelopesAndResults() throws SQLException {
    compareApps(0, 15);
  }

  @Test
  @Tag("long")
  void soDoManyMore() throws SQLException {
    compareFormulas(600, 30_000);
    compareCalendars(500);
    compareApps(15, 400);
  }

  private void compareFormulas(int firstSeed, int count) {
    Set<Op> reached = EnumSet.noneOf(Op.class);
    int sent = 0;
    int refused = 0;
    for (int seed = firstSeed; seed < firstSeed + count; seed++) {
      Dice dice = new Dice(seed);
      DeviceFormulas formulas = new DeviceFormulas(dice);
      DeviceFormulas.Type type =
          dice.percent(40) ? DeviceFormulas.Type.NUMBER : dice.oneOf(DeviceFormulas.Type.values());
      Expr formula = formulas.of(type, dice.between(1, 3));
      formula
          .parts()
          .forEach(
              part -> {
                if (part instanceof Expr.Call call) {
                  reached.add(call.op());
                }
              });
      try {
        Twins.Sent both =
            new Twins(device, bundleFor(List.of(formula), formulas.fieldFor(type)))
                .send(dice.several(8, 8, formulas::row), ROOMY, dice);
        sent += both.byC().size();
        refused += both.refused();
      } catch (AssertionError e) {
        throw new AssertionError("seed " + seed + ": " + formula + "\n" + e.getMessage(), e);
      }
    }
    assertThat(reached).containsExactly(Op.values());
    assertThat(refused).isBetween(count / 10, sent / 4);
  }

  private void compareCalendars(int timesInEachZone) {
    Dice dice = new Dice(1);
    DeviceFormulas formulas = new DeviceFormulas(dice);
    for (String zone : DeviceFormulas.ZONES) {
      List<Map<String, Value>> rows =
          dice.several(
              timesInEachZone, timesInEachZone, () -> Map.of("ts", formulas.timeNearAChange(zone)));
      new Twins(
              device,
              bundleFor(
                  each(Op.FLOOR_TIME, CalendarUnit.values(), zone),
                  new ValueType.Temporal(ValueType.Temporal.YEAR_1_MILLIS)))
          .send(rows, ROOMY, dice);
      new Twins(
              device,
              bundleFor(each(Op.EXTRACT, CalendarField.values(), zone), DeviceFormulas.wide(0, 5)))
          .send(rows, ROOMY, dice);
    }
  }

  private static List<Expr> each(Op op, Enum<?>[] names, String zone) {
    return Arrays.stream(names)
        .map(name -> Expr.call(op, Expr.input(3), Expr.literal(name.name()), Expr.literal(zone)))
        .toList();
  }

  @Test
  void withoutTablesOrRoomAFormulaFailsByNameWhereItIsNeeded() {
    Expr berlin = each(Op.EXTRACT, CalendarField.values(), "Europe/Berlin").get(0);
    Expr letters = Expr.call(Op.CHAR_LENGTH, Expr.call(Op.UPPER, Expr.input(1)));
    Expr vast = Expr.call(Op.POWER, Expr.input(0), Expr.literal(5000));

    assertThat(bareReply(berlin, "a").status()).contains("time zone");
    assertThat(bareReply(letters, "ß").status()).contains("case mapping");
    assertThat(bareReply(letters, "ss").isOk()).isTrue();
    assertThat(bareReply(Expr.call(Op.SQRT, Expr.input(0)), "a").isOk()).isTrue();
    assertThat(bareReply(vast, "a"))
        .matches(reply -> reply.status().contains("formula_bytes") && reply.fault().equals("d0"));
    assertThat(bareReply(Expr.call(Op.COALESCE, letters, vast, berlin), "a").isOk()).isTrue();
  }

  private CDevice.Reply bareReply(Expr formula, String text) {
    DeviceBundle bundle = bundleFor(List.of(formula), DeviceFormulas.wide(2, 9));
    device.open(bundle, bundle.pseudonym(), new CDevice.Setup(0, 0, false));
    return device.read(
        Map.of("ts", Value.from(TEN), "a", Value.of(12_345), "s", new Value.Text(text)));
  }

  /** A contract that sends each formula's value in the clear. */
  private static DeviceBundle bundleFor(List<Expr> formulas, ValueType type) {
    List<DeviceContract.TypedField> derived =
        IntStream.range(0, formulas.size())
            .mapToObj(i -> new DeviceContract.TypedField("d" + i, type))
            .toList();
    List<Column> columns =
        derived.stream()
            .<Column>map(
                field -> new Column.Single(new KeyFamily(Scheme.PLAIN, ""), field.name(), type))
            .toList();
    DeviceContract contract =
        new DeviceContract(
            "s",
            new Topic("t", 3),
            DeviceFormulas.FIELDS,
            null,
            "ts",
            Duration.ofMinutes(7),
            columns,
            true,
            Contracts.derivation(derived, formulas, "salt"));
    return new DeviceBundle(
        "",
        ByteString.copyFromUtf8("sixteen of bytes"),
        List.of(contract),
        new HeldKeys(1, "group", 1, Map.of()),
        Map.of("s", TagKey.fromWire(ByteString.copyFrom(new byte[32]))));
  }

  private void compareApps(int firstSeed, int count) throws SQLException {
    int rows = 0;
    for (int seed = firstSeed; seed < firstSeed + count; seed++) {
      Dice dice = new Dice(seed);
      Timeline timeline = Timeline.of(dice);
      try (Oracle oracle = new Oracle(timeline.zone())) {
        GeneratedApp app = GeneratedApp.of(dice, timeline, oracle);
        Map<String, List<Map<String, Value>>> readings = new TreeMap<>();
        app.streams().forEach(stream -> readings.put(stream.schema().name(), stream.rows()));
        try {
          rows +=
              compare(
                      app.topology(),
                      app.options(),
                      readings,
                      app.tables(),
                      app.queries().keySet(),
                      dice)
                  .rows();
        } catch (AssertionError e) {
          throw new AssertionError(
              "seed " + seed + ": " + app.description() + "\n" + e.getMessage(), e);
        }
      }
    }
    assertThat(rows).isGreaterThan(count);
  }

  private record Reach(Set<Scheme> schemes, int rows, int envelopes, int refused) {}

  /** Runs the app twice, with Java's envelopes and with C's. */
  private Reach compare(
      SecTopology app,
      CompileOptions options,
      Map<String, List<Map<String, Value>>> readings,
      List<Sheets.Table> tables,
      Set<String> nodes,
      Dice dice) {
    List<List<String>> results = new ArrayList<>();
    PlanDriver fromJava = new PlanDriver(app, options, 1, 1);
    PlanDriver fromC = new PlanDriver(app, options, 1, 1);
    for (Sheets.Table table : tables) {
      List.of(fromJava, fromC)
          .forEach(
              driver ->
                  driver.publishTable(table.schema().name(), table.editions().get(0).rows(), null));
    }
    Set<Scheme> schemes = EnumSet.noneOf(Scheme.class);
    int envelopes = 0;
    int refused = 0;
    for (String stream : readings.keySet()) {
      DeviceContract contract = fromC.plan().contract(stream);
      contract.columns().forEach(column -> schemes.add(contract.schemeInForce(column)));
      for (Map.Entry<String, List<Map<String, Value>>> sender :
          bySender(contract, requireNonNull(readings.get(stream))).entrySet()) {
        CDevice.Setup setup = new CDevice.Setup(dice.oneOf(0, 3000, 20_000), 1 << 14, true);
        Twins.Sent sent =
            new Twins(device, fromC.enrol(sender.getKey(), stream))
                .send(sender.getValue(), setup, dice);
        sent.byC().forEach(fromC::send);
        envelopes += sent.byC().size();
        refused += sent.refused();
        publishValid(fromJava, stream, sender.getValue());
      }
    }
    for (PlanDriver driver : List.of(fromJava, fromC)) {
      driver.end();
      assertThat(driver.setAside()).isEmpty();
      results.add(
          nodes.stream()
              .flatMap(node -> driver.rows(node).stream().map(row -> node + ": " + row))
              .sorted()
              .toList());
    }
    assertThat(results.get(1)).isEqualTo(results.get(0));
    return new Reach(schemes, results.get(0).size(), envelopes, refused);
  }

  private static void publishValid(
      PlanDriver driver, String stream, List<Map<String, Value>> readings) {
    for (Map<String, Value> reading : readings) {
      try {
        driver.publish(stream, reading);
      } catch (InvalidReadingException e) {
        // The twins have agreed on this refusal.
      }
    }
  }

  private static Map<String, List<Map<String, Value>>> bySender(
      DeviceContract contract, List<Map<String, Value>> readings) {
    String field = contract.deviceField();
    return readings.stream()
        .collect(
            Collectors.groupingBy(
                reading ->
                    field == null
                        ? ""
                        : contract
                            .typeOf(field)
                            .accept(field, requireNonNull(reading.get(field)))
                            .toText(ZoneOffset.UTC),
                TreeMap::new,
                Collectors.toList()));
  }

  @EncOperations(
      field = {"kw", "pulses"},
      value = Operation.MULTIPLY)
  static final class Product extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("product");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.multiply(reading.field("kw"), reading.field("pulses")));
    }
  }

  private static StreamSchema.Builder meters() {
    return StreamSchema.builder("readings")
        .device(Field.integer("meter").withSensitivity(Sensitivity.LOW))
        .time(Field.timestamp("ts"))
        .lateness(Duration.ofMinutes(5))
        .field(Field.string("note").withSensitivity(Sensitivity.LOW))
        .field(Field.decimal("volts", 1).withRange(0, 400).withSensitivity(Sensitivity.LOW))
        .field(Field.decimal("kw", 2).withRange(-100, 100))
        .field(Field.integer("pulses").withRange(-9, 9));
  }

  private static String hourly(String items, String condition) {
    return "SELECT meter, "
        + items
        + " FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR)) WHERE "
        + condition
        + " GROUP BY window_start, window_end, meter";
  }

  /** Every seventh is out of range. */
  private static Map<String, List<Map<String, Value>>> meterReadings(Dice dice, int count) {
    List<Map<String, Value>> readings = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      readings.add(
          Map.of(
              "meter", Value.of(dice.oneOf(-10, 7)),
              "ts", Value.from(TEN.plusSeconds(7200L * i / count)),
              "note", Value.from(dice.oneOf("door open", "open  café open", "shut")),
              "volts", Value.of(dice.between(225, 240)),
              "kw",
                  i % 7 == 3
                      ? Value.from(100.005)
                      : Value.from(BigDecimal.valueOf(dice.between(-100_000, 100_000), 3)),
              "pulses", dice.percent(20) ? Value.ofNull() : Value.of(dice.between(-9, 9))));
    }
    return Map.of("readings", readings);
  }

  @Test
  void everySchemeGivesJavasResults() {
    Set<Scheme> reached = EnumSet.noneOf(Scheme.class);
    for (Scheme additive : Arrays.stream(Scheme.values()).filter(Scheme::isAdditive).toList()) {
      SecTopology.Builder app =
          SecTopology.builder("app").stream(meters().build())
              .query("sums", hourly("SUM(kw), AVG(pulses)", "TRUE"))
              .query("high", hourly("MAX(volts)", "TRUE"))
              .query("open", hourly("COUNT(*)", "HAS_TOKEN(note, 'open')"));
      Set<String> nodes = new TreeSet<>(Set.of("sums", "high", "open"));
      if (additive == Scheme.PAILLIER || additive == Scheme.SAHE) {
        app.vertex("product", Product.class, Grouping.fields("readings", "meter"));
        nodes.add("product");
      }
      Dice dice = new Dice(nodes.size());
      CompileOptions options =
          CompileOptions.defaults().withAdditive(additive).withMaxTermsPerSum(1000);
      Reach reach = compare(app.build(), options, meterReadings(dice, 8), List.of(), nodes, dice);
      assertThat(reach.rows()).isGreaterThan(4);
      assertThat(reach.refused()).isEqualTo(1);
      reached.addAll(reach.schemes());
    }
    assertThat(reached)
        .containsAll(
            EnumSet.complementOf(EnumSet.of(Scheme.PANE, Scheme.PLAIN, Scheme.RANDOM, Scheme.DET)));
  }

  @ParameterizedTest
  @CsvSource({"PAILLIER, false, 1000", "SAHE, false, 1000", "SAHE, false, 3", "SAHE, true, 1000"})
  void readingsShareEnvelopesAsInJava(Scheme additive, boolean plaintext, long maxTerms) {
    for (StreamSchema.Builder stream :
        List.of(meters().pack(3), meters().aggregate(Duration.ofMinutes(25)))) {
      SecTopology app =
          SecTopology.builder("app").stream(stream.build())
              .query("sums", hourly("SUM(kw), AVG(pulses)", "TRUE"))
              .build();
      CompileOptions options =
          CompileOptions.defaults()
              .withAdditive(additive)
              .withPlaintext(plaintext)
              .withMaxTermsPerSum(maxTerms);
      Dice dice = new Dice(maxTerms);

      Reach reach = compare(app, options, meterReadings(dice, 50), List.of(), Set.of("sums"), dice);

      assertThat(reach.rows()).isEqualTo(4);
      assertThat(reach.envelopes()).isBetween(8, 25);
    }
  }
}

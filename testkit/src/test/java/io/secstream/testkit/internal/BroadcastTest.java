package io.secstream.testkit.internal;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.EQUALS;
import static io.secstream.api.Operation.MULTIPLY;
import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.Operation;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Relayed;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A vertex with a second input that all its instances get. */
class BroadcastTest {
  private static final int STEP_MINUTES = 10;

  /** Each meter's running bill, at the latest price of its street. */
  @EncOperations(field = "kw", value = ADD)
  @EncOperations(
      field = {"kw", "prices.price"},
      value = MULTIPLY)
  @EncOperations(
      field = {"street", "prices.street"},
      value = EQUALS)
  static final class Bill extends SecVertex {
    @Override
    public List<Field> outputTypes() {
      return List.of(Field.string("meter"), Field.decimal("x", 2));
    }

    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(STEP_MINUTES);
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      SecField price = context.latest("prices.price", reading.field("street"));
      context.state("last price").set(price);
      State bill = context.state("bill");
      bill.set(SecOper.add(bill.get(), SecOper.multiply(reading.field("kw"), price)));
      context.emit(context.key("meter"), bill.get());
    }
  }

  static StreamSchema prices(String name, Sensitivity price) {
    return StreamSchema.builder(name)
        .device(Field.string("street").withSensitivity(Sensitivity.NONE))
        .time(Field.timestamp("ts").withSensitivity(Sensitivity.NONE))
        .field(Field.integer("price").withRange(0, 99).withSensitivity(price))
        .lateness(Duration.ZERO)
        .build();
  }

  private static SecTopology.Builder billing(Sensitivity street, Grouping grouping) {
    return SecTopology.builder("test").stream(
            Apps.meters(Sensitivity.LOW, street, Sensitivity.HIGH).build())
        .vertex("bills", Bill.class, grouping);
  }

  private static SecTopology.Builder billing(Sensitivity street) {
    return billing(street, Grouping.fields(STREAM, "meter").withBroadcast("prices", "street"));
  }

  private static boolean runsInCloud(PlanDriver driver) {
    return driver.plan().stage("cloud-readings").operators().get(0) instanceof Operator.RunVertex;
  }

  private static void mark(PlanDriver driver, String stream, byte[] mark) {
    Outgoing.everyPartition(driver.plan().contract(stream).topic(), driver.ingressKey(), mark)
        .forEach(driver::send);
  }

  private static void price(PlanDriver driver, String stream, long minute, int price) {
    driver.publish(stream, Map.of("street", "Elm Row", "ts", at(minute), "price", price));
  }

  @ParameterizedTest
  @CsvSource({"NONE,NONE,true", "NONE,HIGH,false", "LOW,NONE,false"})
  void readingWaitsForThePricesOfEarlierSteps(
      Sensitivity street, Sensitivity price, boolean inCloud) {
    PlanDriver driver =
        Chains.drive(billing(street).stream(prices("prices", price)), CompileOptions.defaults(), 1);
    driver.publish(STREAM, Apps.reading("m1", 12, 1.5));
    mark(driver, STREAM, Envelopes.end());
    price(driver, "prices", 9, 4);
    price(driver, "prices", 3, 7);
    price(driver, "prices", 10, 9);
    assertThat(driver.rows("bills")).isEmpty();

    mark(driver, "prices", Envelopes.watermark(at(10).toEpochMilli()));

    assertThat(driver.rows("bills")).containsExactly("m1,6.00");
    assertThat(runsInCloud(driver)).isEqualTo(inCloud);
  }

  @ParameterizedTest
  @CsvSource({"NONE,1", "NONE,2", "NONE,3", "NONE,4", "NONE,5", "HIGH,6", "HIGH,7"})
  void billsDoNotDependOnWhichInputIsAhead(Sensitivity secrecy, long seed) {
    String hours = Chains.hourly("COUNT(*) AS n", "bills", "row_time", "");
    PlanDriver driver =
        Chains.drive(
            billing(Sensitivity.NONE).stream(prices("prices", secrecy)).query("hours", hours),
            seed);
    Random random = new Random(seed);
    Deque<Runnable> readings = new ArrayDeque<>();
    Deque<Runnable> prices = new ArrayDeque<>();
    Map<String, Long> bills = new HashMap<>();
    List<String> expected = new ArrayList<>();
    int price = 5;
    price(driver, "prices", -1, price);
    for (int step = 0; step < 12; step++) {
      long minute = (long) step * STEP_MINUTES;
      for (int i = 0; i < 5; i++) {
        String meter = "m" + random.nextInt(4);
        int kw = random.nextInt(-100, 101);
        readings.add(() -> driver.publish(STREAM, Apps.reading(meter, minute + 3, kw)));
        expected.add(meter + "," + bills.merge(meter, (long) kw * price, Long::sum) + ".00");
      }
      if (random.nextBoolean()) {
        int first = random.nextInt(100);
        int second = random.nextInt(100);
        prices.add(() -> price(driver, "prices", minute, first));
        prices.add(() -> price(driver, "prices", minute, second));
        price = Math.max(first, second);
      }
      byte[] watermark = Envelopes.watermark(at(minute + STEP_MINUTES).toEpochMilli());
      readings.add(() -> mark(driver, STREAM, watermark));
      prices.add(() -> mark(driver, "prices", watermark));
    }

    while (!readings.isEmpty() || !prices.isEmpty()) {
      boolean readingsNext =
          prices.isEmpty() || (!readings.isEmpty() && random.nextInt(8) < seed + 2);
      (readingsNext ? readings : prices).remove().run();
      if (random.nextInt(6) == 0) {
        assertThat(driver.tally().getLate()).isZero();
      }
    }

    assertThat(driver.rows("bills")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(driver.rows("hours")).containsExactly("30", "30");
  }

  /** From a meter's first reading on, emits the price at every step. */
  @EncOperations(field = "prices.price", value = Operation.CARRY)
  static final class Ticker extends Chains.ByMinute {
    @Override
    public List<String> outputFields() {
      return List.of("price");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.setTimer(context.time().plusSeconds(60));
    }

    @Override
    public void onTimer(Context context) {
      context.emit(context.latest("prices.price"));
      context.setTimer(context.time().plusSeconds(60));
    }
  }

  @ParameterizedTest
  @CsvSource({"readings,prices", "prices,readings"})
  void periodicTimerSeesEachStepsPriceWhicheverInputEndsFirst(String first, String second) {
    SecTopology.Builder app =
        SecTopology.builder("test").stream(Apps.meters().build()).stream(
                prices("prices", Sensitivity.NONE))
            .vertex(
                "ticks", Ticker.class, Grouping.fields(STREAM, "meter").withBroadcast("prices"));
    PlanDriver driver = Chains.drive(app, 1);
    driver.publish(STREAM, Apps.reading("m1", 0, 1));
    IntStream.range(0, 9).forEach(minute -> price(driver, "prices", minute, 10 + minute));
    mark(driver, STREAM, Envelopes.watermark(at(3).toEpochMilli()));
    mark(driver, "prices", Envelopes.watermark(at(8).toEpochMilli()));

    mark(driver, first, Envelopes.end());
    assertThat(driver.rows("ticks")).containsExactly("10", "11", "12");
    mark(driver, second, Envelopes.end());

    assertThat(driver.rows("ticks")).containsExactly("10", "11", "12", "13");
  }

  @Test
  void relayedRowThatFitsNoBroadcastIsKeptAside() {
    PlanDriver driver =
        Chains.drive(billing(Sensitivity.NONE).stream(prices("prices", Sensitivity.NONE)), 1);
    mark(
        driver,
        STREAM,
        Envelopes.relayed(
            Relayed.newBuilder().setVertex("bills").addValues(Literals.toWire(Value.of(1)))));

    assertThat(driver.setAside())
        .hasSize(3)
        .allMatch(kept -> kept.getDetail().equals("no vertex takes such a broadcast"));
  }

  @Test
  void querysRowsAreBroadcastInTheTrustedTier() {
    String sql =
        "SELECT street, MAX(price) AS price FROM TABLE(TUMBLE(TABLE bids, DESCRIPTOR(ts), INTERVAL '10' MINUTE)) GROUP BY window_start, window_end, street";
    PlanDriver driver =
        Chains.drive(
            billing(Sensitivity.NONE).stream(prices("bids", Sensitivity.NONE)).query("prices", sql),
            3);
    driver.publish(STREAM, Apps.reading("m1", 5, 1));
    driver.publish(STREAM, Apps.reading("m1", 15, 2));
    price(driver, "bids", 1, 8);
    price(driver, "bids", 2, 3);
    price(driver, "bids", 11, 50);
    driver.end();

    assertThat(driver.rows("bills")).containsExactly("m1,", "m1,16.00");
    assertThat(runsInCloud(driver)).isFalse();
  }

  @Test
  void mistakesInABroadcastAreRefusedWithTheirMend() {
    Map<String, Grouping> mistakes =
        Map.of(
            "did you mean 'prices'?", Grouping.shuffle(STREAM).withBroadcast("price"),
            "did you mean 'street'?", Grouping.shuffle(STREAM).withBroadcast("prices", "stret"),
            "is both its input and its broadcast", Grouping.shuffle(STREAM).withBroadcast(STREAM));

    mistakes.forEach(
        (message, grouping) ->
            assertThatThrownBy(
                    () ->
                        Chains.drive(
                            billing(Sensitivity.NONE, grouping).stream(
                                prices("prices", Sensitivity.NONE)),
                            0))
                .isInstanceOf(InvalidAppException.class)
                .hasMessageContaining(message));
  }
}

package io.secstream.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.crypto.SlotLayout;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.TwosComplement;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.InvalidReadingException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PlanTest {
  private static final Instant NOON = Instant.parse("2025-01-06T12:00:00Z");

  private final Plan plan = Billing.plan();

  @Test
  void cloudCopyLacksTheTrustedStage() {
    assertThat(plan.forCloud().stages()).extracting(Stage::name).containsExactly("cloud-readings");
    assertThat(PlanJson.write(plan.forCloud())).doesNotContain("mean");
  }

  @Test
  void topicNamesArePinned() {
    assertThat(
            List.of(
                Billing.CONTRACT.topic(),
                plan.stage("trusted").input(),
                plan.stage("trusted").output(),
                plan.stateTopic(plan.stage("trusted")),
                plan.sideTopic(),
                plan.keysTopic()))
        .containsExactly(
            new Topic("secstream.billing.stream.readings", 3),
            new Topic("secstream.billing.partials", 2),
            new Topic("secstream.billing.results", 1),
            new Topic("secstream.billing.state.trusted", 2),
            new Topic("secstream.billing.side", 1),
            new Topic("secstream.billing.keys", 1));
  }

  @Test
  void resultColumnsFollowThePlansOrder() {
    assertThat(plan.resultColumns().keySet()).containsExactly("hourly", "rooms", "moves");
    assertThat(plan.resultColumns().get("moves")).containsExactly("meter", "total");
  }

  @Test
  void readingIsRoundedAndAFieldLeftOutIsNull() {
    assertThat(accept(Map.of("kw", 1.2345, "ts", NOON, "meter", "a")))
        .containsExactly(
            Value.from("a"),
            Value.from(NOON),
            Value.from(new BigDecimal("1.235")),
            Value.ofNull(),
            Value.ofNull());
  }

  @Test
  void refusalOfAReadingNamesTheField() {
    Map.<String, Map<String, ?>>of(
            "ts: the reading has no time", Map.of("meter", "a"),
            "meter: the reading has no device", Map.of("ts", NOON),
            "kw: NaN is not a finite number", Map.of("kw", Double.NaN),
            "ts: the value must be a time", Map.of("meter", "a", "ts", 1_736_164_800L),
            "room: 'Hall' is not one of hall, attic",
                Map.of("meter", "a", "ts", NOON, "room", "Hall"),
            "stream 'readings' has no field 'kW'; it has [meter, ts, kw, room, outage]",
                Map.of("kW", 1))
        .forEach(
            (message, reading) ->
                assertThatThrownBy(() -> accept(reading))
                    .isInstanceOf(InvalidReadingException.class)
                    .hasMessage(message));
  }

  @Test
  void paneRoundsDownBefore1970Too() {
    assertThat(Billing.CONTRACT.paneStartMillis(3_599_999)).isZero();
    assertThat(Billing.CONTRACT.paneStartMillis(-1)).isEqualTo(-3_600_000);
  }

  @Property(tries = 300, seed = "1")
  void slotsHoldTheMostExtremeSumsAndAdmitNoMore(@ForAll long seed) {
    Random random = new Random(seed);
    long terms = 1 + (random.nextLong() >>> random.nextInt(24, 64));
    List<Slot> slots = new ArrayList<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      BigInteger min = BigInteger.valueOf(random.nextLong() >> random.nextInt(64));
      slots.add(
          Slot.value(
              "kw",
              new ValueType.Numeric(0, min, min.add(new BigInteger(random.nextInt(70), random)))));
    }
    Column.Packed column = new Column.Packed(Billing.KW_KEY, slots, terms);
    SlotLayout layout = SlotLayout.of(column.slotBits());
    BigInteger[] reading =
        slots.stream()
            .map(
                slot ->
                    random.nextBoolean() ? slot.range().minUnscaled() : slot.range().maxUnscaled())
            .toArray(BigInteger[]::new);

    for (long times : new long[] {terms, -terms}) {
      BigInteger factor = BigInteger.valueOf(times);
      BigInteger sum = layout.pack(reading).multiply(factor);
      BigInteger[] totals =
          layout.unpack(
              new BigInteger(TwosComplement.toBytes(sum, Envelopes.plainPackedBytes(column))));
      for (int i = 0; i < totals.length; i++) {
        assertThat(totals[i]).isEqualTo(reading[i].multiply(factor));
        assertThat(slots.get(i).admits(totals[i], Math.max(times, 0), Math.max(-times, 0)))
            .isTrue();
      }
    }
    for (Slot slot : slots) {
      BigInteger most =
          slot.range().maxUnscaled().max(BigInteger.ZERO).multiply(BigInteger.valueOf(terms));
      assertThat(slot.admits(most.add(BigInteger.ONE), terms, 0)).isFalse();
      assertThat(slot.admits(most.negate().subtract(BigInteger.ONE), 0, terms)).isFalse();
    }
  }

  @Test
  void pseudonymWithItsTopBitSetIsReadUnsigned() {
    assertThat(Envelopes.partitionOf(ByteString.fromHex("ff".repeat(16)), 7))
        .isEqualTo((int) (0xffffffffL % 7));
  }

  private static List<Value> accept(Map<String, ?> reading) {
    return Billing.CONTRACT.accept(Billing.CONTRACT.inFieldOrder(reading));
  }
}

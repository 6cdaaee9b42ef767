package io.secstream.device.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Sharing;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.schema.InvalidReadingException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * A device up to its buffer, on a contract that sums {@code kw} by {@code meter} and {@code room}.
 */
@Timeout(60)
class PublisherTest {
  private static final Instant FIVE = Instant.parse("2025-01-06T17:00:00Z");
  private static final DeviceContract GOLDEN = StreamEncryptorTest.CONTRACT;
  private static final Column.Packed SUMMED = (Column.Packed) GOLDEN.columns().get(1);

  private final AtomicReference<Instant> clock = new AtomicReference<>(FIVE);
  private final MemoryBacklog backlog = new MemoryBacklog();
  private Encryptors encryptors;
  private Publisher publisher;

  @AfterEach
  void stop() {
    publisher.close();
  }

  @Test
  void anAggregateEndsWithItsPeriodOrWhenASingleColumnChanges() throws IOException {
    start(new Sharing(60_000, 1));

    publish(0, 1, "attic");
    publish(59, -3, "attic");
    publish(60, 5, "attic");
    publish(61, 7, "hall");
    assertThat(backlog.envelopes()).isEqualTo(2);
    publisher.flush();

    assertThat(sent())
        .extracting(
            EncryptedReading::getSequence,
            EncryptedReading::getMoreReadings,
            PublisherTest::integerIn)
        .containsExactly(
            tuple(0L, 1, integerOf(1).add(integerOf(-3))),
            tuple(1L, 0, integerOf(5)),
            tuple(2L, 0, integerOf(7)));
  }

  @Test
  void aPackGoesOutWhenItIsFullOrTheClockHasPassedItsPane() throws Exception {
    start(new Sharing(0, 2));

    publish(0, 1, "attic");
    publish(1, -3, "attic");
    publish(2, 5, "attic");
    assertThat(backlog.envelopes()).isOne();
    clock.set(FIVE.plus(GOLDEN.pane()));
    awaitEnvelopes(2);

    assertThat(sent().stream().map(PublisherTest::integerIn))
        .containsExactly(
            integerOf(1).add(integerOf(-3).shiftLeft(SUMMED.readingBits())), integerOf(5));
  }

  @Test
  void newKeysFirstCompleteTheOpenEnvelopeWhoseKeySetThenCountsAsHeld() throws IOException {
    start(new Sharing(0, 2));
    publish(0, 1, "attic");

    publisher.switchTo(bundle(Sharing.NONE));
    publish(1, 2, "attic");

    assertThat(publisher.keySets()).containsExactly(StreamEncryptorTest.BUNDLE.keys().id());
    assertThat(sent()).extracting(EncryptedReading::getBoot).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void aFullBufferStillHasRoomForTheOpenEnvelope() throws IOException {
    start(new Sharing(60_000, 1));
    int taken = 0;
    while (publish(0, 1, taken % 2 == 0 ? "attic" : "hall") == Publisher.Outcome.TAKEN) {
      taken++;
    }
    publisher.flush();

    assertThat(backlog.envelopes()).isEqualTo(taken).isGreaterThan(10);
    assertThat(backlog.bytes()).isLessThanOrEqualTo(20_000);
  }

  @Test
  void aReadingThatWaitedForTheClockGetsTheTimeAtWhichItCame() throws Exception {
    start(Sharing.NONE);
    clock.set(null);
    publisher.publish("readings", Map.of("meter", "home-7", "kw", 1));
    assertThatThrownBy(() -> publisher.publish("readings", Map.of("meter", "other", "kw", 1)))
        .isInstanceOf(InvalidReadingException.class);
    Thread.sleep(5);
    assertThat(backlog.envelopes()).isZero();

    clock.set(FIVE);
    awaitEnvelopes(1);
    publisher.publish("readings", Map.of("meter", "home-7", "kw", 2));

    assertThat(sent())
        .extracting(reading -> Instant.ofEpochMilli(reading.getPaneStartMillis()))
        .containsExactly(FIVE.minus(GOLDEN.pane()), FIVE);
  }

  @Test
  void idleWorkKeepsToItsBudgetsAndNoCiphertextIsUsedTwice() throws IOException {
    start(Sharing.NONE);
    for (int i = 0; i < 8; i++) {
      publish(0, i % 2, i % 2 == 0 ? "attic" : "hall");
    }
    finishIdleWork();

    assertThat(encryptors.poolDepth()).isBetween(1, 4096 / sent().get(0).getColumns(1).size());
    assertThat(encryptors.shortcuts().cached()).as("one name and two rooms").isEqualTo(3);
    int ready = encryptors.shortcuts().speculated();
    assertThat(ready).isBetween(2, 4096 / sent().get(0).getColumns(1).size());

    int pooled = encryptors.poolDepth();
    publish(0, 1, "attic");
    assertThat(encryptors.shortcuts().speculated()).isEqualTo(ready - 1);
    assertThat(encryptors.poolDepth()).isEqualTo(pooled);
    for (int i = 0; i < 8; i++) {
      publish(0, 1, "attic");
    }

    assertThat(sent()).extracting(reading -> reading.getColumns(1)).doesNotHaveDuplicates();
    assertThat(sent().subList(7, 17).stream().map(PublisherTest::integerIn))
        .containsOnly(integerOf(1));
    assertThat(sent().get(8).getColumns(2)).isEqualTo(sent().get(0).getColumns(2));
  }

  private void start(Sharing sharing) {
    encryptors = new Encryptors(bundle(sharing), 4096, 4096, 4096);
    publisher =
        new Publisher(
            encryptors,
            new BacklogWriter(backlog, 20_000, Duration.ZERO, () -> {}),
            new HeldReadings(4096),
            () -> Optional.ofNullable(clock.get()));
  }

  private Publisher.Outcome publish(int second, int watts, String room) throws IOException {
    return publisher.publish(
        "readings",
        Map.of(
            "meter",
            "home-7",
            "ts",
            FIVE.plusSeconds(second),
            "kw",
            BigDecimal.valueOf(watts, 3),
            "room",
            room));
  }

  private void finishIdleWork() {
    for (int slices = 0; encryptors.precompute(1); slices++) {
      assertThat(slices).as("the work ends").isLessThan(100);
    }
  }

  private void awaitEnvelopes(int count) throws InterruptedException {
    while (backlog.envelopes() < count) {
      Thread.sleep(5);
    }
  }

  private List<EncryptedReading> sent() throws IOException {
    return backlog.oldest().envelopes().stream()
        .map(each -> StreamEncryptorTest.parse(each.envelope().toByteArray()))
        .toList();
  }

  private static BigInteger integerOf(int watts) {
    return SlotLayout.of(SUMMED.slotBits()).pack(BigInteger.ONE, BigInteger.valueOf(watts));
  }

  private static BigInteger integerIn(EncryptedReading reading) {
    return new PaillierDecryptor(
            PaillierPrivateKey.parse(StreamEncryptorTest.TRUSTED.get(SUMMED.key())))
        .decrypt(reading.getColumns(1).toByteArray());
  }

  private static DeviceBundle bundle(Sharing sharing) {
    Column meter = GOLDEN.columns().get(0);
    List<Column> columns =
        List.of(
            meter,
            new Column.Packed(SUMMED.key(), SUMMED.slots(), SUMMED.maxTerms(), sharing.pack()),
            new Column.Single(meter.key(), "room", GOLDEN.typeOf("room")));
    DeviceContract contract =
        new DeviceContract(
            "readings",
            GOLDEN.topic(),
            GOLDEN.fields(),
            "meter",
            "ts",
            GOLDEN.pane(),
            columns,
            false,
            GOLDEN.derivation(),
            0,
            sharing);
    DeviceBundle golden = StreamEncryptorTest.BUNDLE;
    return DeviceBundle.parse(
        new DeviceBundle(
                golden.name(),
                golden.pseudonym(),
                List.of(contract),
                golden.keys(),
                golden.tagKeys())
            .toBytes());
  }
}

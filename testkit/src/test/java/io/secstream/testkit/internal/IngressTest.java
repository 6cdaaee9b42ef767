package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.altered;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.drive;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.query;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.readingOf;
import static io.secstream.testkit.internal.Apps.tumble;
import static io.secstream.testkit.internal.Apps.with;
import static io.secstream.testkit.internal.Apps.withBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Outgoing;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.Relayed;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.TableEdition;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Device "a" holds its own bundle and can write anything to the stream's topic. */
class IngressTest {
  private static final String PER_METER = tumble("meter, SUM(kw)", "'1' HOUR", "meter");

  @ParameterizedTest
  @CsvSource({"LOW,false", "NONE,false", "HIGH,true"})
  void aDeviceCannotWriteUnderAnotherNameOrPseudonym(Sensitivity meter, boolean plaintext) {
    PlanDriver driver =
        new PlanDriver(
            query(meters(meter, Sensitivity.LOW, Sensitivity.HIGH), PER_METER),
            CompileOptions.defaults().withPartitions(1).withPlaintext(plaintext),
            1,
            1);
    Outgoing own = driver.encrypt(STREAM, reading("a", 0, 1));
    Outgoing other = driver.encrypt(STREAM, reading("b", 0, 50));
    driver.send(own);
    driver.send(byA(driver, other, reading -> {}));
    driver.send(byA(driver, other, reading -> reading.setDevice(readingOf(own).getDevice())));
    driver.cut("a");
    driver.send(byA(driver, own, reading -> reading.setDevice(ByteString.copyFrom(new byte[16]))));
    driver.publish(STREAM, reading("b", 1, 2));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("a,1.00", "b,2.00");
    assertThat(reasons(driver)).hasSize(3).containsOnly(SetAside.Reason.FORGED_READING);
  }

  @Test
  void aSecretNameThatIsNotTheSendersFailsOnlyItsOwnResult() {
    PlanDriver driver =
        drive(
            query(
                meters(Sensitivity.HIGH, Sensitivity.LOW, Sensitivity.HIGH),
                tumble("meter, SUM(kw)", "'1' HOUR", "meter")));
    DeviceBundle a = driver.enrol("a", STREAM);
    DeviceBundle renamed =
        new DeviceBundle("b", a.pseudonym(), a.contracts(), a.keys(), a.tagKeys());
    DeviceContract contract = driver.plan().contract(STREAM);
    Draft draft =
        new StreamEncryptor(renamed, contract, new SharedCiphers())
            .draft(contract.inFieldOrder(reading("b", 0, 50)));
    driver.send(Draft.encrypt(List.of(draft)).get(0));
    driver.publish(STREAM, reading("b", 1, 2));
    driver.end();

    assertThat(driver.rows("q"))
        .containsExactly(
            "failed: a ciphertext of meter names another device than its sender", "b,2.00");
  }

  @Test
  void aNumberedDeviceIsBoundToItsNumberInEveryForm() {
    StreamSchema.Builder numbered =
        StreamSchema.builder(STREAM)
            .device(Field.integer("meter").withRange(0, 99).withSensitivity(Sensitivity.LOW))
            .time(Field.timestamp("ts"))
            .lateness(Duration.ZERO);
    PlanDriver driver = drive(query(numbered, tumble("MAX(meter)", "'1' HOUR")));
    Outgoing seven = driver.encrypt(STREAM, Map.of("meter", 7, "ts", at(0)));
    DeviceBundle alias = driver.enrol("07", STREAM);
    driver.send(
        withBytes(
            seven,
            ByteString.copyFrom(
                alias
                    .tagKey(STREAM)
                    .tag(
                        Envelopes.reading(
                            readingOf(seven).toBuilder().setDevice(alias.pseudonym()))))));
    driver.send(seven);
    driver.end();

    assertThat(driver.rows("q")).containsExactly("7");
    assertThat(reasons(driver)).containsExactly(SetAside.Reason.FORGED_READING);
  }

  @Test
  void aDeviceCannotUseAKeySetOrAStreamThatItWasNotGiven() {
    StreamSchema other =
        StreamSchema.builder("other")
            .device(Field.string("meter"))
            .time(Field.timestamp("ts"))
            .lateness(Duration.ZERO)
            .build();
    PlanDriver driver =
        drive(
            SecTopology.builder("test").stream(meters().build()).stream(other)
                .query("q", tumble("COUNT(*)", "'1' HOUR"))
                .query("r", tumble("COUNT(*)", "'1' HOUR").replace(STREAM, "other"))
                .build());
    long old = driver.rotate(0);
    driver.send(
        byA(driver, driver.encrypt(STREAM, reading("a", 0, 1)), reading -> reading.setKeySet(old)));
    driver.send(
        byA(driver, driver.encrypt("other", Map.of("meter", "a", "ts", at(0))), reading -> {}));
    driver.send(byA(driver, driver.encrypt(STREAM, reading("a", 0, 1)), reading -> {}));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("1");
    assertThat(driver.rows("r")).isEmpty();
    assertThat(reasons(driver)).hasSize(2).containsOnly(SetAside.Reason.FORGED_READING);
  }

  @Test
  void aRepeatInAnotherPartitionDoesNotCountAgain() {
    PlanDriver driver = drive(query(meters(), PER_METER));
    Outgoing record = driver.encrypt(STREAM, reading("a", 0, 1));
    IntStream.range(0, 3)
        .forEach(
            partition -> driver.send(new Outgoing(record.topic(), partition, record.envelope())));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("a,1.00");
    assertThat(reasons(driver)).hasSize(2).containsOnly(SetAside.Reason.WRONG_PARTITION);
  }

  @Test
  void noMarkCountsUnlessItIsTaggedForItsTopic() {
    PlanDriver driver = drive(query(meters(), PER_METER));
    Outgoing record = driver.encrypt(STREAM, reading("b", 0, 1));
    ByteString device = readingOf(record).getDevice();
    long keySet = readingOf(record).getKeySet();
    List<byte[]> marks =
        List.of(
            Envelopes.watermark(at(600).toEpochMilli()),
            Envelopes.tick(),
            Envelopes.end(),
            Envelopes.table(TableEdition.newBuilder()),
            Envelopes.lost(0),
            Envelopes.relayed(Relayed.newBuilder()),
            Envelopes.cut(device),
            Envelopes.readmit(device, List.of(keySet)),
            Envelopes.retire(keySet, 1),
            Envelopes.close(keySet, 1),
            Envelopes.moved(StateMove.getDefaultInstance()));
    TagKey ofDevice = driver.enrol("a", STREAM).tagKey(STREAM);
    TagKey ofOtherTopic = driver.ingressKey().forMarks(Topic.stream("test", "other", 3));
    marks.stream()
        .flatMap(mark -> Stream.of(mark, ofDevice.tag(mark), ofOtherTopic.tag(mark)))
        .forEach(mark -> driver.send(withBytes(record, ByteString.copyFrom(mark))));
    driver.send(record);
    driver.end();

    assertThat(driver.rows("q")).containsExactly("b,1.00");
    assertThat(reasons(driver))
        .hasSize(3 * (Mark.KindCase.values().length - 1))
        .containsOnly(SetAside.Reason.FORGED_MARK);
  }

  @Test
  void anOversizedRecordIsKeptInPartAndTheStreamGoesOn() {
    PlanDriver driver = drive(query(meters(), PER_METER));
    Outgoing record = driver.encrypt(STREAM, reading("a", 0, 1));
    driver.send(
        altered(
            driver, record, reading -> reading.addColumns(ByteString.copyFrom(new byte[5 << 20]))));
    driver.send(record);
    driver.end();

    assertThat(driver.rows("q")).containsExactly("a,1.00");
    assertThat(reasons(driver)).containsExactly(SetAside.Reason.OVERSIZED);
    assertThat(driver.setAside().get(0).getRecord().size()).isEqualTo(Envelopes.MAX_READING_BYTES);
  }

  @Test
  void anAppWhoseLargestReadingCannotFitIsRefused() {
    StreamSchema.Builder wide = meters();
    IntStream.range(0, 17)
        .forEach(i -> wide.field(Field.string("t" + i).withMaxLengthBytes(60_000)));

    assertThatThrownBy(() -> drive(query(wide, "SELECT * FROM readings")))
        .hasMessageContainingAll("'readings'", "a record holds 1000000", "shorten its text fields");
  }

  @Test
  void aTextTooLongOrAMisspeltFieldIsRefusedAndNothingIsSent() {
    PlanDriver driver = drive(query(meters(), PER_METER));

    assertThatThrownBy(
            () -> driver.publish(STREAM, with(reading("a", 0, 1), "street", "x".repeat(1 << 20))))
        .hasMessageContaining("street");
    assertThatThrownBy(() -> driver.publish(STREAM, with(reading("a", 0, 1), "kww", 2)))
        .hasMessageContaining("no field 'kww'");
    assertThat(driver.cloudRecords()).isEmpty();
  }

  /** The record, changed and then tagged with the key that device "a" has for the readings. */
  private static Outgoing byA(
      PlanDriver driver, Outgoing record, Consumer<EncryptedReading.Builder> change) {
    EncryptedReading.Builder reading = readingOf(record).toBuilder();
    change.accept(reading);
    return withBytes(
        record,
        ByteString.copyFrom(
            driver.enrol("a", STREAM).tagKey(STREAM).tag(Envelopes.reading(reading))));
  }

  private static List<SetAside.Reason> reasons(PlanDriver driver) {
    return driver.setAside().stream().map(SetAside::getReason).toList();
  }
}

package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.drive;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.query;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.tumble;
import static io.secstream.testkit.internal.Apps.vertex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.api.Context;
import io.secstream.api.Emit;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.Operation;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.State;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.TableSchema;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the stages do when the key manager revokes a device, or retires, closes or destroys a key
 * set.
 */
class KeyMarkTest {
  private static final String HOURLY = tumble("SUM(kw)", "'1' HOUR");
  private static final Grouping BY_METER = Grouping.fields(STREAM, "meter");

  @Test
  void aCutDeviceCountsAgainOnlyWhenReadmittedAndNeverUnderItsOldKeys() {
    PlanDriver driver = drive(query(meters(), HOURLY));
    driver.publish(STREAM, reading("a", 0, 1));
    driver.cut("a");
    driver.cut("a");
    assertThat(driver.setAside()).isEmpty();
    driver.crash();
    driver.publish(STREAM, reading("a", 1, 2));
    driver.publish(STREAM, reading("b", 1, 4));
    Outgoing stolen = driver.encrypt(STREAM, reading("a", 2, 8));
    long old = driver.rotate(0);
    driver.publish(STREAM, reading("a", 3, 16));
    driver.readmit("a", List.of(old));
    driver.readmit("a", List.of());
    assertThat(driver.setAside()).hasSize(2);
    driver.crash();
    driver.send(stolen);
    driver.publish(STREAM, reading("a", 4, 32));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("37.00");
    assertThat(driver.setAside())
        .extracting(SetAside::getReason)
        .hasSize(3)
        .containsOnly(SetAside.Reason.REVOKED);
    assertThat(driver.tally().getUnusable()).isEqualTo(3);
  }

  @Test
  void aRetiredKeySetStillCountsAndAClosedOneDoesNot() {
    PlanDriver driver = drive(query(meters(), HOURLY));
    driver.publish(STREAM, reading("a", 0, 1));
    Outgoing buffered = driver.encrypt(STREAM, reading("a", 1, 2));
    Outgoing tooLate = driver.encrypt(STREAM, reading("a", 2, 4));
    long old = driver.rotate(0);
    assertThat(driver.needs(old)).isTrue();
    driver.retire(old);
    assertThat(driver.needs(old)).isFalse();
    driver.send(buffered);
    assertThat(driver.needs(old)).isTrue();
    driver.close(old);
    driver.close(old);
    assertThat(driver.needs(old)).isFalse();
    assertThat(driver.rows("q")).isEmpty();
    driver.destroy(old);
    driver.crash();
    driver.send(tooLate);
    driver.publish(STREAM, reading("a", 3, 8));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("11.00");
    assertThat(driver.revisions("q")).hasSize(1);
    assertThat(driver.setAside())
        .extracting(SetAside::getReason)
        .containsExactly(SetAside.Reason.CLOSED_KEY_SET);
  }

  @Test
  void aTotalWithoutAWindowOutlivesFiftyKeySetsWhichAreAllCounted() {
    SecTopology app =
        SecTopology.builder("test").stream(meters().build())
            .query(
                "q",
                "SELECT street, SUM(kw) FROM readings GROUP BY street",
                Emit.every(Duration.ofHours(1)))
            .build();
    PlanDriver driver =
        new PlanDriver(
            app, CompileOptions.defaults().withAdditive(Scheme.SAHE).withPartitions(3), 1, 3);
    driver.watermark(at(0));
    for (int epoch = 0; epoch < 50; epoch++) {
      driver.publish(STREAM, reading("a", epoch, 1));
      driver.publish(STREAM, reading("meter-" + epoch, epoch, 2));
      long old = driver.rotate(0);
      driver.close(old);
      assertThat(driver.needs(old)).isFalse();
      driver.destroy(old);
    }
    assertThat(driver.rows("q")).isEmpty();
    driver.watermark(at(60));

    assertThat(driver.rows("q")).containsExactly("Elm Row,150.00");
    Tally tally = driver.tally();
    assertThat(tally.getKeySetsList()).isEmpty();
    assertThat(tally.getClosedKeySets()).isEqualTo(50);
  }

  @Test
  void aCombinersPartNeedsItsKeySetUntilItsTimerHasClearedIt() {
    PlanDriver driver =
        drive(
            vertex(meters(), Vertices.CombinedQuarterly.class, Grouping.fields(STREAM, "street")));
    driver.publish(STREAM, reading("a", 0, 1));
    long old = driver.rotate(0);
    driver.close(old);
    driver.publish(STREAM, reading("a", 1, 2));
    assertThat(driver.needs(old)).isTrue();
    driver.watermark(at(15));

    assertThat(driver.rows("v")).containsExactly("2024-05-01T10:15:00Z,Elm Row,2,3.00");
    assertThat(driver.needs(old)).isFalse();
  }

  @Test
  void theStateOfSilentAndRevokedDevicesGoesToTheFirstOpenSuccessor() {
    PlanDriver driver = drive(vertex(meters(), Vertices.RunningTotal.class, BY_METER));
    for (int meter = 0; meter < 60; meter++) {
      driver.publish(STREAM, reading("m" + meter, 0, meter));
    }
    driver.cut("m1");
    long first = driver.rotate(0);
    long second = driver.rotate(0);
    driver.close(second);
    driver.destroy(second);
    driver.close(first);
    assertThat(driver.needs(first)).isFalse();
    driver.destroy(first);
    driver.crash();
    driver.readmit("m1", List.of(first));
    driver.publish(STREAM, reading("m1", 1, 0.5));
    driver.publish(STREAM, reading("m59", 1, 0.5));

    assertThat(driver.rows("v")).hasSize(62).contains("1.50", "59.50");
  }

  @Test
  void stateWithoutACiphertextChangesItsKeySetInTheCloud() {
    PlanDriver driver =
        drive(
            vertex(
                meters(Sensitivity.NONE, Sensitivity.LOW, Sensitivity.HIGH),
                Vertices.Heartbeat.class,
                BY_METER));
    driver.publish(STREAM, reading("a", 0, 1));
    long old = driver.rotate(0);
    // The trusted tier would answer a request for these keys with a failure.
    driver.lose(driver.publicKeys().get(1).id());
    driver.retire(old);
    driver.watermark(at(1));

    assertThat(driver.needs(old)).isFalse();
    assertThat(driver.rows("v")).containsExactly(at(0).toString(), at(1).toString());
  }

  @EncOperations(field = "kw", value = Operation.ADD)
  static final class ManyTotals extends Vertices.OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      SecField all = context.state("none").get();
      for (int slot = 0; slot < 1000; slot++) {
        State total = context.state("total", slot);
        total.set(SecOper.add(total.get(), reading.field("kw")));
        all = SecOper.add(all, total.get());
      }
      context.emit(all);
    }
  }

  @Test
  void aLargeStateMovesInPieces() {
    PlanDriver driver = drive(vertex(meters(), ManyTotals.class, BY_METER));
    driver.publish(STREAM, reading("a", 0, 1));
    driver.rotate(0);
    driver.publish(STREAM, reading("a", 1, 2));

    assertThat(driver.rows("v")).containsExactly("1000.00", "3000.00");
    assertThat(driver.cloudRecords().stream().map(ByteString::size).filter(size -> size > 50_000))
        .as("more than one request and one answer")
        .hasSizeGreaterThan(2);
  }

  @Test
  void aDamagedSumFailsOnlyItsOwnRowsAfterAMove() {
    PlanDriver driver = drive(vertex(meters(), Vertices.RunningTotal.class, BY_METER));
    driver.send(withFlippedBit(driver, placeOf(driver, Scheme.PAILLIER)));
    driver.publish(STREAM, reading("b", 0, 10));
    driver.retire(driver.rotate(0));
    driver.publish(STREAM, reading("a", 1, 1));
    driver.publish(STREAM, reading("b", 1, 10));

    assertThat(driver.rows("v"))
        .hasSize(4)
        .filteredOn(row -> !row.startsWith("failed: "))
        .containsExactly("10.00", "20.00");
  }

  @Test
  void aDamagedKeyFailsThatDevicesLaterRowsAndNoOthers() {
    PlanDriver driver = drive(vertex(meters(), Vertices.Moves.class, BY_METER));
    driver.send(withFlippedBit(driver, placeOf(driver, "street")));
    driver.publish(STREAM, reading("b", 0, 1));
    driver.retire(driver.rotate(0));
    assertThat(driver.rows("v")).hasSize(3);
    driver.crash();
    driver.publish(STREAM, reading("a", 1, 1));
    assertThat(driver.rows("v")).hasSize(4);
    driver.publish(STREAM, reading("b", 1, 1));
    driver.publish(STREAM, Apps.with(reading("b", 2, 1), "street", "Oak Lane"));

    assertThat(driver.rows("v"))
        .filteredOn(row -> !row.startsWith("failed: "))
        .containsExactlyInAnyOrder("Elm Row", "Oak Lane");
    assertThat(driver.rows("v"))
        .filteredOn(row -> row.contains("a device's state could not be re-encrypted"))
        .as("one for the move, and one for the reading after it")
        .hasSize(2);
  }

  @Test
  void aLostKeySetFailsOnlyTheDevicesWhoseStateWasUnderIt() {
    PlanDriver driver = drive(vertex(meters(), Vertices.RunningTotal.class, BY_METER));
    driver.publish(STREAM, reading("a", 0, 1));
    assertThat(driver.rows("v")).containsExactly("1.00");
    driver.lose(driver.rotate(0));
    driver.publish(STREAM, reading("a", 1, 2));
    driver.publish(STREAM, reading("b", 1, 10));
    assertThat(driver.rows("v")).hasSize(4);
    driver.publish(STREAM, reading("b", 2, 10));

    assertThat(driver.rows("v"))
        .filteredOn(row -> !row.startsWith("failed: "))
        .containsExactly("1.00", "10.00", "20.00");
  }

  @Test
  void aLostKeySetFailsJustTheResultsThatItTouches() {
    PlanDriver driver = drive(query(meters(), HOURLY));
    driver.publish(STREAM, reading("a", 0, 1));
    driver.publish(STREAM, reading("a", 60, 2));
    driver.watermark(at(60));
    assertThat(driver.rows("q")).containsExactly("1.00");
    driver.lose(driver.rotate(0));
    driver.publish(STREAM, reading("a", 120, 4));
    driver.end();

    assertThat(driver.rows("q"))
        .hasSize(3)
        .endsWith("4.00")
        .element(1)
        .asString()
        .matches("failed: key set \\p{XDigit}{16} was destroyed or lost.*");
  }

  @Test
  void theTrustedTierReadsATableUnderAKeySetThatItHas() {
    SecTopology app =
        SecTopology.builder("test").stream(
                meters(Sensitivity.HIGH, Sensitivity.LOW, Sensitivity.HIGH).build())
            .table(
                TableSchema.builder("prices")
                    .field(Field.string("meter"))
                    .field(Field.integer("price"))
                    .build())
            .query(
                "q",
                "SELECT SUM(kw * price) FROM readings r JOIN prices p ON r.meter = p.meter GROUP BY FLOOR(ts TO HOUR)")
            .build();
    PlanDriver driver = drive(app);
    driver.publishTable("prices", List.of(Map.of("meter", "a", "price", 3)), null);
    driver.lose(driver.rotate(0));
    driver.publish(STREAM, reading("a", 0, 2));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("6.00");
  }

  @Test
  void malformedMarksAndUnaskedStateAreSetAside() {
    PlanDriver driver = drive(vertex(meters(), Vertices.RunningTotal.class, BY_METER));
    Outgoing record = driver.encrypt(STREAM, reading("a", 0, 1));
    long keySet = Apps.readingOf(record).getKeySet();
    Stream.of(
            Envelopes.cut(ByteString.EMPTY),
            Envelopes.close(keySet, keySet),
            Envelopes.close(keySet, Envelopes.NO_KEY_SET),
            Envelopes.moved(StateMove.newBuilder().setVertex("v").setLast(true).build()))
        .map(driver.ingressKey().forMarks(driver.plan().contract(STREAM).topic())::tag)
        .forEach(mark -> driver.send(Apps.withBytes(record, ByteString.copyFrom(mark))));
    driver.send(record);

    assertThat(driver.rows("v")).containsExactly("1.00");
    assertThat(driver.setAside())
        .extracting(SetAside::getReason)
        .hasSize(4)
        .containsOnly(SetAside.Reason.UNDECODABLE);
  }

  @ParameterizedTest
  @CsvSource({
    "other,0,0,that the plan does not have",
    "v,9,0,a partition that the plan does not have",
    "v,0,7,what its vertex cannot hold",
    "v,0,0,not under the scheme of its column"
  })
  void theTrustedTierRefusesARequestOutsideThePlan(
      String vertex, int partition, int columnShift, String reason) {
    PlanDriver driver = drive(vertex(meters(), Vertices.RunningTotal.class, BY_METER));
    EncryptedReading reading = Apps.readingOf(driver.encrypt(STREAM, reading("a", 0, 1)));
    int place = placeOf(driver, Scheme.DET);
    SingleCell.Builder cell =
        SingleCell.newBuilder()
            .setColumn(place + columnShift)
            .setKeySet(reading.getKeySet())
            .setData(reading.getColumns(place));
    StateMove.Builder move =
        StateMove.newBuilder().setVertex(vertex).setKeySet(reading.getKeySet());
    move.addScopesBuilder().addKeyBuilder().setOrdered(cell);
    StageRecord request =
        StageRecord.newBuilder()
            .setVersion(Format.STAGE_RECORD.version())
            .setStream(STREAM)
            .setPartition(partition)
            .setContract(reading.getContract())
            .setMove(move)
            .build();
    driver.send(
        new Outgoing(driver.plan().stage("trusted").input().name(), 0, request.toByteString()));

    assertThatThrownBy(driver::tally).hasMessageContaining(reason);
  }

  private static int placeOf(PlanDriver driver, Scheme scheme) {
    return driver.plan().contract(STREAM).columns().stream()
        .map(column -> column.key().scheme())
        .toList()
        .indexOf(scheme);
  }

  private static int placeOf(PlanDriver driver, String field) {
    return driver.plan().contract(STREAM).columns().stream()
        .map(column -> column instanceof Column.Single single ? single.field() : "")
        .toList()
        .indexOf(field);
  }

  /** A reading of meter "a" with a damaged column. */
  private static Outgoing withFlippedBit(PlanDriver driver, int place) {
    return Apps.altered(
        driver,
        driver.encrypt(STREAM, reading("a", 0, 1)),
        reading -> {
          byte[] bytes = reading.getColumns(place).toByteArray();
          bytes[bytes.length - 1] ^= 1;
          reading.setColumns(place, ByteString.copyFrom(bytes));
        });
  }
}

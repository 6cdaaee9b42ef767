package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.api.History;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.upgrade.Upgrade;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.history.KeptContracts;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ReadingLayout;
import io.secstream.runtime.internal.cloud.CloudStage;
import io.secstream.runtime.internal.stage.StagePartition;
import io.secstream.runtime.internal.table.TableStore;
import io.secstream.schema.Field;
import io.secstream.schema.HistoryIndex;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the cloud stage hands to history. */
class KeptReadingsTest {
  private static final String HOURLY = Apps.tumble("SUM(kw) AS total", "'1' HOUR");
  private static final OptionalLong SOON = OptionalLong.empty();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void eachReadingIsKeptOnceAndAsItWasSentThroughRepeatsAndCrashes(long seed) {
    PlanDriver driver = new PlanDriver(kept().build(), CompileOptions.defaults(), 2, seed);
    List<EncryptedReading> sent = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      Outgoing record = driver.encrypt(STREAM, reading("m" + i % 7, i, i));
      sent.add(Apps.readingOf(record));
      driver.send(record);
      driver.work(1);
      if (i % 5 == 0) {
        driver.crash();
        driver.send(record);
      }
    }
    driver.end();

    assertThat(readingsOf(driver)).containsExactlyInAnyOrderElementsOf(sent);
    assertThat(driver.tally().getReadings()).isEqualTo(60);
    assertThat(driver.tally().getDuplicates()).isEqualTo(12);
    assertThat(driver.tally().getTrustedDecryptions()).isZero();
    assertThat(driver.setAside()).isEmpty();
  }

  @Test
  void streamThatIsNotKeptWritesNothing() {
    PlanDriver driver = Apps.drive(unkept().history("q", History.forever()).build());
    driver.publish(STREAM, reading("a", 1, 2));
    driver.end();

    assertThat(driver.rows("q")).containsExactly("2.00");
    assertThat(driver.history()).isEmpty();
    assertThat(driver.plan().keepsReadings()).isFalse();
  }

  @Test
  void readingTooLateForEveryWindowIsKeptButARefusedOneIsNot() {
    PlanDriver driver = Apps.drive(kept().query("q", HOURLY).build());
    EncryptedReading first = send(driver, reading("a", 1, 2));
    driver.watermark(at(600));
    EncryptedReading late = send(driver, reading("a", 2, 3));
    driver.send(
        Apps.altered(
            driver,
            driver.encrypt(STREAM, reading("a", 601, 4)),
            EncryptedReading.Builder::clearColumns));
    driver.cut("a");
    driver.publish(STREAM, reading("a", 602, 5));

    assertThat(readingsOf(driver)).containsExactly(first, late);
    assertThat(driver.rows("q")).containsExactly("2.00");
    assertThat(driver.tally().getLate()).isEqualTo(1);
    assertThat(driver.tally().getUnusable()).isEqualTo(2);
  }

  @Test
  void columnThatOnlyAQueryNeedsIsLeftEmpty() {
    String sql = "SELECT kw FROM readings WHERE street IS NOT NULL AND street = 'Elm Row'";
    String flagged = "SELECT kw FROM readings WHERE street IS NULL";
    PlanDriver driver = Apps.drive(kept().query("q", sql).query("r", flagged).build());
    EncryptedReading sent = send(driver, reading("a", 1, 2));

    List<Column> columns = driver.plan().contract(STREAM).columns();
    int flag = columns.size() - 1;
    assertThat(((Column.Single) columns.get(flag)).field()).isEqualTo("$1");
    assertThat(sent.getColumns(flag)).isNotEmpty();
    assertThat(readingsOf(driver))
        .containsExactly(sent.toBuilder().setColumns(flag, ByteString.EMPTY).build());
  }

  @ParameterizedTest
  @EnumSource(names = {"PAILLIER", "SAHE", "EC_ELGAMAL"})
  void eachKeySetHasOnePartWithTheKeysOfItsSumsAndNoConstants(Scheme additive) {
    SecTopology app = kept().query("q", "SELECT kw FROM readings WHERE street = 'Elm Row'").build();
    PlanDriver driver = new PlanDriver(app, CompileOptions.defaults().withAdditive(additive), 1, 5);
    Outgoing straggler = driver.encrypt(STREAM, reading("b", 1, 1));
    driver.publish(STREAM, reading("a", 1, 2));
    driver.settle();
    driver.retire(driver.rotate(0));
    driver.publish(STREAM, reading("a", 2, 3));
    driver.settle();
    driver.crash();
    driver.send(straggler);

    List<HistoryBatch> batches = driver.history();
    assertThat(batches).hasSize(3);
    assertThat(batches.get(2).getPart().toByteString())
        .isEqualTo(batches.get(0).getPart().toByteString());
    assertThat(batches.get(1).getPart().getKey()).isNotEqualTo(batches.get(0).getPart().getKey());
    ReadingLayout layout =
        KeptContracts.layoutOf(
            KeptContracts.of(
                driver.plan().contract(STREAM), driver.plan().history().streams().get(0)));
    for (HistoryBatch batch : batches) {
      Part part = batch.getPart();
      PublicKeySet published =
          driver.publicKeys().stream()
              .filter(keys -> keys.id() == part.getKey())
              .findAny()
              .orElseThrow();
      PublicKeySet keys = PublicKeySet.parseBundle(part.getPublicKeys().toByteArray()).get(0);
      assertThat(part.getShelf()).isEqualTo(STREAM);
      assertThat(part.getRekeyed()).isFalse();
      assertThat(part.getReadings()).isEqualTo(layout);
      assertThat(batch.getReadings(0).getKeySet()).isEqualTo(part.getKey()).isEqualTo(keys.id());
      assertThat(published.constants()).isNotEmpty();
      assertThat(keys.constants()).isEmpty();
      assertThat(driver.plan().contract(STREAM).keyFamilies()).allMatch(keys::serves);
      assertThat(driver.trustedKeys().keySet(part.getKey())).isPresent();
    }
  }

  @Test
  void withEncryptionOffAPartHasNoKeys() {
    PlanDriver driver = inPlaintext(kept().build());
    EncryptedReading sent = send(driver, reading("a", 1, 2));

    assertThat(readingsOf(driver)).containsExactly(sent);
    assertThat(driver.history().get(0).getPart().getKey()).isEqualTo(Envelopes.NO_KEY_SET);
    assertThat(driver.history().get(0).getPart().getPublicKeys()).isEmpty();
  }

  @Test
  void readingsWaitForACommitUntilTheyFillARecordAndForceOneAtEightMegabytes() {
    StreamSchema wide = meters().field(Field.string("note").withMaxLengthBytes(60_000)).build();
    PlanDriver driver =
        inPlaintext(
            SecTopology.builder("test").stream(wide).history(STREAM, History.forever()).build());
    Plan plan = driver.plan().forCloud();
    Stage stage = plan.stages().get(0);
    CloudStage cloud =
        new CloudStage(
            plan,
            stage,
            driver::publicKeys,
            driver::ingressKey,
            new TableEditions(new GroupKeys(driver.plan(), 1))::chunksOf,
            TableStore::inMemory,
            getClass().getClassLoader());
    StagePartition partition = new StagePartition(cloud, 0, Map.of());
    MemoryLog log = new MemoryLog();
    int quiet = 0;
    int taken = 0;
    for (; !partition.isFull() && taken < 200; taken++) {
      Outgoing record =
          driver.encrypt(STREAM, with(reading("a", 1, 2), "note", "x".repeat(60_000)));
      log.records(record.topic(), 0).add(new MemoryLog.Entry(record.envelope(), 0));
      partition.offer(log.batch(stage.input(), 0, taken, taken + 1));
      quiet += partition.hasOutput() ? 0 : 1;
    }
    partition.commit(log.outbox(plan.stateTopic(stage), 0));

    assertThat(quiet).isEqualTo(8);
    assertThat(taken).isEqualTo(140);
    assertThat(partition.hasOutput() || partition.isFull()).isFalse();
    assertThat(log.records("secstream.test.history", 0))
        .hasSize(18)
        .allMatch(entry -> entry.value().size() <= 512 * 1024);
  }

  @Test
  void historyStartsWithTheUpgradeThatAddsIt() {
    PlanDriver driver = Apps.drive(unkept().build());
    driver.publish(STREAM, reading("a", 1, 2));
    Outgoing underTheOldContract = driver.encrypt(STREAM, reading("b", 2, 3));

    Upgrade upgrade = driver.upgrade(kept().query("q", HOURLY).build(), at(30), SOON);
    driver.send(underTheOldContract);
    EncryptedReading later = send(driver, reading("a", 31, 4));
    driver.end();

    assertThat(upgrade.newContracts()).isTrue();
    assertThat(readingsOf(driver)).containsExactly(later);
    assertThat(driver.rows("q")).containsExactly("9.00");
  }

  @Test
  void queryThatCatchesUpNeedsNoNewContractAndKeepsNothingTwice() {
    PlanDriver driver = Apps.drive(kept().build());
    EncryptedReading first = send(driver, reading("a", 1, 2));
    driver.watermark(at(300));
    driver.settle();

    Upgrade upgrade =
        driver.upgrade(
            kept().query("q", HOURLY).build(), at(300), OptionalLong.of(at(0).toEpochMilli()));
    EncryptedReading second = send(driver, reading("a", 301, 3));
    driver.end();

    assertThat(upgrade.newContracts()).isFalse();
    assertThat(driver.rows("q")).containsExactly("2.00", "3.00");
    assertThat(readingsOf(driver)).containsExactly(first, second);
    assertThat(driver.history().stream().map(HistoryBatch::getPart).distinct()).hasSize(1);
  }

  @Test
  void earlierContractIsKeptUnderItsOwnLayoutUntilHistoryIsRemoved() {
    PlanDriver driver = Apps.drive(kept().build());
    Outgoing inTime = driver.encrypt(STREAM, reading("a", 1, 2));
    Outgoing afterRemoval = driver.encrypt(STREAM, reading("a", 2, 3));
    History finer = History.forever().withStep(Duration.ofMinutes(10));

    driver.upgrade(app().history(STREAM, finer).build(), at(30), SOON);
    driver.send(inTime);
    driver.settle();
    EncryptedReading newer = send(driver, reading("a", 31, 4));
    driver.settle();
    driver.upgrade(unkept().build(), at(40), SOON);
    driver.send(afterRemoval);
    driver.publish(STREAM, reading("a", 61, 5));
    driver.end();

    assertThat(readingsOf(driver)).containsExactly(Apps.readingOf(inTime), newer);
    assertThat(driver.history())
        .extracting(batch -> batch.getPart().getReadings().getContract().getPaneMillis())
        .containsExactly(3_600_000L, 600_000L);
    assertThat(driver.tally().getReadings()).isEqualTo(4);
    assertThat(driver.rows("q")).containsExactly("5.00");
  }

  @Test
  void lastQueryCanGoWhileHistoryStays() {
    PlanDriver driver = Apps.drive(kept().query("q", HOURLY).build());
    driver.publish(STREAM, reading("a", 1, 2));
    driver.upgrade(kept().build(), at(30), SOON);
    driver.watermark(at(300));
    driver.settle();
    driver.upgrade(
        app().history(STREAM, History.keptFor(Duration.ofDays(9))).build(), at(300), SOON);
    driver.publish(STREAM, reading("a", 301, 3));
    driver.end();

    assertThat(driver.plan().nodes()).isEmpty();
    assertThat(driver.rows("q")).containsExactly("2.00");
    assertThat(readingsOf(driver)).hasSize(2);
  }

  @Test
  void upgradeTellsWhatBecomesOfEachHistory() {
    Field volts = Field.integer("volts").withSensitivity(Sensitivity.LOW);
    BiFunction<Field, History, SecTopology.Builder> version =
        (field, settings) ->
            SecTopology.builder("test").stream(meters().field(field).build())
                .query("q", HOURLY)
                .history(STREAM, settings);
    History month = History.keptFor(Duration.ofDays(30));
    PlanDriver driver = Apps.drive(unkept().build());

    assertThat(accountOf(driver, version.apply(volts, month).history("q", History.forever())))
        .containsExactly(
            "readings is kept in history for 30d, from when each device has the new contract",
            "q is kept in history without a limit, from now on");
    assertThat(
            accountOf(driver, version.apply(volts.withIndex(HistoryIndex.MOPE), History.forever())))
        .containsExactly(
            "readings stays in history, now without a limit (was: for 30d), and with the index of volts as mope (was: ope)",
            "q is no longer kept; what history has stored stays");
    assertThat(driver.plan().version()).isEqualTo(3);
    assertThat(driver.plan().generation()).isEqualTo(1);
    assertThat(
            accountOf(driver, version.apply(volts.withIndex(HistoryIndex.MOPE), History.forever())))
        .containsExactly("readings stays in history");
    assertThat(driver.plan().version()).isEqualTo(3);
  }

  private static List<String> accountOf(PlanDriver driver, SecTopology.Builder next) {
    return driver.upgrade(next.build(), at(0), SOON).fates().stream()
        .map(fate -> fate.name() + " " + fate.outcome())
        .filter(line -> line.contains("history"))
        .toList();
  }

  private static SecTopology.Builder app() {
    return SecTopology.builder("test").stream(meters().build());
  }

  private static SecTopology.Builder kept() {
    return app().history(STREAM, History.forever());
  }

  private static SecTopology.Builder unkept() {
    return app().query("q", HOURLY);
  }

  private static PlanDriver inPlaintext(SecTopology app) {
    return new PlanDriver(
        app, CompileOptions.defaults().withPlaintext(true).withPartitions(1), 1, 7);
  }

  private static EncryptedReading send(PlanDriver driver, Map<String, Object> reading) {
    Outgoing record = driver.encrypt(STREAM, reading);
    driver.send(record);
    return Apps.readingOf(record);
  }

  private static List<EncryptedReading> readingsOf(PlanDriver driver) {
    return driver.history().stream().flatMap(batch -> batch.getReadingsList().stream()).toList();
  }
}

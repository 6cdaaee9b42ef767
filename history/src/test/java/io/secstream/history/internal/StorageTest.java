package io.secstream.history.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.history.internal.HistoryRig.Engine;
import io.secstream.history.internal.form.PartForm;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.rekey.Rekeying;
import io.secstream.history.internal.store.Database;
import io.secstream.history.internal.store.HistoryReader;
import io.secstream.history.internal.store.HistoryWriter;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.DestroyRequest;
import io.secstream.protocol.internal.wire.DropRequest;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.RevokeRequest;
import io.secstream.protocol.internal.wire.Role;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is stored, replaced and deleted, and what a crash or damage does. */
class StorageTest {
  private static final String TOTAL = "SELECT COUNT(*), SUM(kcal), MAX(skin) FROM beats";
  private static final List<String> TABLES =
      List.of("parts", "entries", "terms", "postings", "orders", "rollups");

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aRepeatCountsOnceEvenAfterARekeying(Engine engine) {
    try (HistoryRig rig = rig(engine, Ward.APP)) {
      List<HistoryBatch> batches = rig.encrypt(List.of(beat("ada", 1), beat("bo", 2)));

      assertThat(rig.store(Stream.concat(batches.stream(), batches.stream()).toList()))
          .isEqualTo(2);
      rig.rotate();
      rig.rekey();

      assertThat(rig.store(batches)).isZero();
      assertThat(rig.ask(TOTAL).rows()).containsExactly("2|3.00|2.0");
      assertThat(rig.parts()).allMatch(part -> part.getPart().getRekeyed());
    }
  }

  /** The database fails at the last table that a write touches. */
  @ParameterizedTest
  @EnumSource(Engine.class)
  void aWriteOrARekeyingThatBreaksOffLeavesNothing(Engine engine) {
    try (HistoryRig rig = rig(engine, Ward.APP)) {
      rig.send(List.of(beat("ada", 1)));
      rig.rotate();
      List<HistoryBatch> more = rig.encrypt(List.of(beat("ada", 2)));
      HistoryWriter writer = new HistoryWriter(rig.database, "ward", Clock.systemUTC());

      rig.sql("ALTER TABLE history_rollups RENAME TO away");
      assertThatThrownBy(() -> writer.store(more, "", "log:1"))
          .hasMessageContaining("the history database failed");
      assertThatThrownBy(rig::rekey).hasMessageContaining("the history database failed");
      rig.sql("ALTER TABLE away RENAME TO history_rollups");

      assertThat(rig.ask(TOTAL).rows()).containsExactly("1|1.00|1.0");
      assertThat(writer.store(more, "", "log:1")).isOne();
      assertThatThrownBy(() -> writer.store(more, "", "log:1"))
          .hasMessageContaining("another process");
      assertThat(rig.rekey()).extracting(Rekeying.Outcome::moved).containsExactly(1L);
      assertThat(rig.ask(TOTAL).rows()).containsExactly("2|3.00|2.0");
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void retentionTakesEntriesOutOfSumsAndIndexesToo(Engine engine) throws InterruptedException {
    try (HistoryRig rig = rig(engine, Ward.APP.replace("beats: {}", "beats: {retention: 30d}"))) {
      Clock earlier = Clock.offset(Clock.systemUTC(), Duration.ofDays(-31));
      new HistoryWriter(rig.database, "ward", earlier)
          .store(rig.encrypt(List.of(beat("ada", 9), beat("ada", 1))), "", "");
      rig.send(List.of(beat("ada", 2), beat("ada", 3)));
      while (new HistoryReader(rig.database, "ward").note("policy").isEmpty()) {
        Thread.sleep(20);
      }

      rig.server.expire();

      assertThat(rig.ask(TOTAL).rows()).containsExactly("2|5.00|3.0");
      assertThat(rig.ask("SELECT SUM(kcal) FROM beats WHERE skin > 0").rows())
          .containsExactly("5.00");
      assertThat(rig.sql("SELECT COUNT(*) FROM history_terms WHERE code > ''")).containsExactly(2L);
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void droppingADeviceOrAllLeavesNoTrace(Engine engine) {
    try (HistoryRig rig = rig(engine, Ward.APP)) {
      rig.send(List.of(beat("ada", 1), beat("cy", 7), beat("bo", 2), beat("ada", 4)));
      assertThat(rig.ask(TOTAL).rows()).containsExactly("4|14.00|7.0");
      Owner owner = rig.owner();
      DropRequest.Builder drop = DropRequest.newBuilder().setShelf("beats");
      ByteString cy =
          owner.ofReadings(rig.parts().get(0).getPart()).pseudonymOf(new Value.Text("cy"));

      assertThat(owner.service().call(HistoryRoute.DROP, drop.setDevice(cy).build()).getEntries())
          .isOne();
      assertThat(rig.ask(TOTAL).rows()).containsExactly("3|7.00|4.0");
      assertThat(rig.ask("SELECT SUM(kcal) FROM beats").rows()).containsExactly("7.00");

      assertThat(owner.service().call(HistoryRoute.DROP, drop.setAll(true).build()).getEntries())
          .isEqualTo(3);
      assertThat(rig.ask(TOTAL).rows()).isEmpty();
      TABLES.forEach(
          table ->
              assertThat(rig.sql("SELECT COUNT(*) FROM history_" + table))
                  .as(table)
                  .containsExactly(0L));
    }
  }

  @Test
  void anEpochIsDestroyedOnlyOnceHistoryHasLeftIt() throws Exception {
    try (HistoryRig rig = rig(Engine.SQLITE, Ward.APP)) {
      List<HistoryBatch> batches = rig.encrypt(List.of(beat("ada", 1)));
      rig.store(batches);
      String old =
          HexFormat.of().formatHex(batches.get(0).getReadings(0).getColumns(0).toByteArray());
      rig.rotate();
      assertThat(rig.dump().contains(old)).isTrue();

      assertThat(
              rig.operator
                  .call(Route.DESTROY, DestroyRequest.getDefaultInstance())
                  .getFailuresList())
          .singleElement()
          .asString()
          .contains("1 reading of 'beats'", "history rekey");
      rig.rekey();
      assertThat(
              rig.operator
                  .call(Route.DESTROY, DestroyRequest.getDefaultInstance())
                  .getFailuresList())
          .isEmpty();

      assertThat(rig.ask(TOTAL).rows()).containsExactly("1|1.00|1.0");
      rig.sql("PRAGMA wal_checkpoint(TRUNCATE)");
      assertThat(rig.dump().contains(old)).isFalse();
    }
  }

  @Test
  void afterARevocationNoTokenIsUsed() {
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, Scheme.EC_ELGAMAL, Ward.APP)) {
      rig.send(List.of(beat("ada", 1), beat("cy", 2)));
      rig.operator.call(
          Route.REVOKE, RevokeRequest.newBuilder().setRole(Role.DEVICE).setName("cy").build());
      assertThat(rig.rekey()).extracting(Rekeying.Outcome::inPlace).containsExactly(false);

      rig.rotate();
      assertThat(
              new Rekeying(rig.owner(), /* compromised= */ true, false)
                  .run(shelf -> true, (done, total) -> {}))
          .isNotEmpty()
          .noneMatch(Rekeying.Outcome::inPlace);
      assertThat(rig.ask("SELECT SUM(kcal) FROM beats").rows()).containsExactly("3.00");
    }
  }

  @Test
  void aSumThatOutgrowsItsRoomIsTakenInPieces() {
    CompileOptions options =
        CompileOptions.defaults().withAdditive(Scheme.SAHE).withMaxTermsPerSum(4);
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, options, Ward.APP)) {
      rig.send(
          IntStream.range(0, 30)
              .<Map<String, Object>>mapToObj(
                  i ->
                      Map.of(
                          "person",
                          "ada",
                          "ts",
                          Ward.START.plus(Duration.ofMinutes(4L * i * i)),
                          "kcal",
                          900))
              .toList());

      HistoryRig.Answer answer = rig.ask("SELECT SUM(kcal) FROM beats");

      assertThat(answer.rows()).containsExactly("27000.00");
      assertThat(answer.account().groups()).isGreaterThanOrEqualTo(8);
      assertThat(answer.account().entries()).isZero();
    }
  }

  @Test
  void aDevicesGarbageSpoilsNoAnswerAndIsGoneAfterARekeying() {
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, Scheme.PAILLIER, Ward.APP)) {
      HistoryBatch.Builder batch =
          rig.encrypt(List.of(beat("ada", 1), beat("ada", 2))).get(0).toBuilder();
      int summed = PartForm.of(batch.getPart()).summed().get(0);
      batch
          .getReadingsBuilder(0)
          .setColumns(summed, flipped(batch.getReadings(0).getColumns(summed)));
      rig.store(List.of(batch.build()));

      HistoryRig.Answer answer = rig.ask(TOTAL);
      assertThat(answer.rows()).containsExactly("2|3.00|2.0");
      assertThat(answer.account().warnings())
          .singleElement()
          .asString()
          .contains("each entry was opened");

      rig.rotate();
      rig.rekey();
      assertThat(rig.ask(TOTAL).account().warnings()).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aDamagedEntryFailsItsWindowsAndStaysUntilItIsGivenUp(Engine engine) {
    try (HistoryRig rig = rig(engine, Ward.APP)) {
      rig.send(
          List.of(
              beat("ada", 1),
              beat("ada", 2),
              Map.of("person", "ada", "ts", Ward.START.plusSeconds(3600), "kcal", 5)));
      rig.sql(
          "UPDATE history_entries SET body = device WHERE id = (SELECT MIN(id) FROM history_entries)");
      String halves =
          "SELECT MAX(kcal) FROM TABLE(TUMBLE(TABLE beats, DESCRIPTOR(ts), INTERVAL '30' MINUTE)) GROUP BY window_start";
      assertThat(rig.ask(halves).rows())
          .containsExactly("!a stored reading is damaged", "!a stored reading is damaged", "5.00");

      rig.rotate();
      assertThat(rig.rekey())
          .extracting(Rekeying.Outcome::moved, Rekeying.Outcome::damaged)
          .containsExactly(tuple(2L, 1L));
      assertThat(rig.parts()).hasSize(2);

      new Rekeying(rig.owner(), false, /* dropDamaged= */ true)
          .run(shelf -> true, (done, total) -> {});
      assertThat(rig.parts()).hasSize(1);
      assertThat(rig.ask(halves).rows()).containsExactly("2.00", "5.00");
      assertThat(
              rig.sql(
                  "SELECT COUNT(*) FROM history_postings WHERE entry NOT IN (SELECT id FROM history_entries)"))
          .containsExactly(0L);
    }
  }

  @Test
  void readingsOfAnEarlierContractKeepTheirValues() {
    try (HistoryRig rig = rig(Engine.SQLITE, Ward.APP)) {
      rig.send(
          List.of(
              Map.of(
                  "person", "ada", "ts", Ward.START, "kcal", 800, "room", "attic", "note", "old")));
      rig.upgrade(
          Ward.APP
              .replace("scale: 2, min: -50, max: 900", "scale: 3, min: 0, max: 10")
              .replace(
                  "room:   {type: string, sensitivity: low}",
                  "steps:  {type: int, min: 0, max: 99}")
              .replace("note:   {type: string, max_length: 24}", "note:   {type: int}")
              .replace("beats: {}", "beats: {step: 10m}"));
      rig.send(
          List.of(
              Map.of(
                  "person",
                  "ada",
                  "ts",
                  Ward.START.plusSeconds(1200),
                  "kcal",
                  new BigDecimal("0.125"),
                  "steps",
                  7)));
      String sql =
          "SELECT SUM(kcal), SUM(steps), COUNT(steps), MAX(room), COUNT(*) FROM beats WHERE kcal > 0.1 OR kcal > 500";

      assertThat(rig.ask(sql).rows()).containsExactly("800.125|7|1|attic|2");
      assertThat(rig.rekey()).extracting(Rekeying.Outcome::moved).containsExactly(1L);
      rig.operator.call(Route.DESTROY, DestroyRequest.getDefaultInstance());

      assertThat(rig.ask(sql).rows()).containsExactly("800.125|7|1|attic|2");
      assertThat(rig.ask(sql.substring(0, sql.indexOf(" WHERE"))).rows())
          .containsExactly("800.125|7|1|attic|2");
      assertThatThrownBy(() -> rig.ask("SELECT note FROM beats"))
          .hasMessageContaining("'note' has changed its type");
    }
  }

  @Test
  void streamsThatSqlCannotTellApartAreNotMistakenForEachOther() {
    try (HistoryRig rig = rig(Engine.SQLITE, Ward.APP)) {
      rig.send(List.of(beat("ada", 1)));
      rig.upgrade(Ward.APP.replace("beats", "Beats"));
      rig.send(List.of(beat("ada", 2)));

      assertThatThrownBy(() -> rig.ask(TOTAL))
          .hasMessageContainingAll("'beats'", "'Beats'", "history drop");

      rig.owner()
          .service()
          .call(HistoryRoute.DROP, DropRequest.newBuilder().setShelf("beats").setAll(true).build());
      assertThat(rig.ask(TOTAL).rows()).containsExactly("1|2.00|2.0");
    }
  }

  @Test
  void aMalformedReadingHoldsUpNoOtherAndEveryQueryTellsOfIt() {
    try (HistoryRig rig = rig(Engine.SQLITE, Ward.APP)) {
      HistoryBatch.Builder batch =
          rig
              .encrypt(IntStream.range(1, 5).mapToObj(i -> beat("ada", i)).toList())
              .get(0)
              .toBuilder();
      batch.getReadingsBuilder(0).clearColumns();
      batch.getReadingsBuilder(1).setPaneStartMillis(Long.MAX_VALUE / 3_600_000 * 3_600_000);
      batch
          .getReadingsBuilder(2)
          .setColumns(PartForm.of(batch.getPart()).summed().get(0), ByteString.EMPTY);

      assertThat(rig.store(List.of(batch.build()))).isOne();

      HistoryRig.Answer answer = rig.ask(TOTAL);
      assertThat(answer.rows()).containsExactly("1|4.00|4.0");
      assertThat(answer.account().warnings())
          .singleElement()
          .asString()
          .contains("malformed", "3 in all");
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aNewerDatabaseIsRefused(Engine engine) {
    try (HistoryRig rig = rig(engine, Ward.APP)) {
      rig.sql("UPDATE history_head SET version = 2");

      assertThatThrownBy(() -> new Database(rig.url))
          .hasMessageContaining("format version 2")
          .hasMessageContaining("upgrade SecStream");
    }
  }

  @Test
  void aDatabaseThatCannotBeOpenedIsToldWithoutItsPassword() throws IOException {
    Path text =
        Files.writeString(
            folder.resolve("notes.txt"),
            "This is no database, and it is long enough to have a header.\n".repeat(9));

    assertThatThrownBy(() -> new Database("jdbc:sqlite:" + text))
        .isInstanceOf(HistoryException.class)
        .hasMessageContaining("not a database");
    assertThatThrownBy(() -> new Database("jdbc:mysql://127.0.0.1/x?password=hunter2"))
        .hasMessageContaining("jdbc:postgresql:")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(
            () ->
                new Database(Postgres.newDatabase().replaceAll("password=.*", "password=hunter2")))
        .hasMessageContaining("password authentication failed")
        .hasMessageNotContaining("hunter2");
  }

  private HistoryRig rig(Engine engine, String app) {
    return new HistoryRig(folder, engine, Scheme.SAHE, app);
  }

  private static Map<String, Object> beat(String person, int number) {
    return Map.of(
        "person", person, "ts", Ward.START.plusSeconds(number), "kcal", number, "skin", number);
  }

  private static ByteString flipped(ByteString bytes) {
    byte[] copy = bytes.toByteArray();
    copy[copy.length / 2] ^= 1;
    return ByteString.copyFrom(copy);
  }
}

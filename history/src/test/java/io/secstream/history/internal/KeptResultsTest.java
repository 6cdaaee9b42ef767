package io.secstream.history.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.secstream.history.internal.HistoryRig.Engine;
import io.secstream.history.internal.rekey.Rekeying;
import io.secstream.history.internal.results.ResultKeeper;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeptResultsTest {
  static final String APP =
      Ward.APP.replace("beats: {}", "beats: {}\n  daily: {}")
          + """
          queries:
            daily: SELECT FLOOR(ts TO DAY) AS since, person, SUM(kcal) AS total FROM beats GROUP BY FLOOR(ts TO DAY), person
            other: SELECT FLOOR(ts TO DAY) AS since, COUNT(*) AS n FROM beats GROUP BY FLOOR(ts TO DAY)
          """;

  private static final String TOTAL = "SELECT COUNT(*), COUNT(total), SUM(total) FROM daily";
  private static final String ROWS = "SELECT person, total FROM daily";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(Engine.class)
  void theCloudSumsEachResultsLastRevision(Engine engine) throws Exception {
    try (HistoryRig rig = new HistoryRig(folder, engine, Scheme.SAHE, APP)) {
      ResultKeeper keeper = rig.keeper();
      keeper.keep(
          List.of(
              daily(0, "patient-a", 0, "5.25"),
              daily(0, "patient-b", 0, "100"),
              daily(1, "patient-a", 0, null),
              daily(300, "patient-a", 0, "7")),
          "1");
      Result other =
          new Result("other", 0, List.of(), 0, List.of(new Value.Time(0), Value.of(1)), null);

      keeper.keep(
          List.of(
              daily(0, "patient-b", 1, "1"),
              daily(0, "patient-b", 2, "-20.50"),
              withdrawn(300, "patient-a"),
              other),
          "2");

      HistoryRig.Answer answer = rig.ask(TOTAL);

      assertThat(answer.rows()).containsExactly("3|2|-15.25");
      assertThat(answer.account().entries()).isZero();
      assertThat(rig.ask(ROWS + " WHERE row_time < TIMESTAMP '2016-04-12 00:00:01'").rows())
          .containsExactly("patient-a|5.25", "patient-b|-20.50");
      assertThat(rig.keeper().bookmark()).isEqualTo("2");
      assertThat(rig.parts()).allMatch(part -> part.getPart().getShelf().equals("daily"));
      assertThat(rig.dump().contains(HexFormat.of().formatHex("patient-".getBytes(UTF_8))))
          .isFalse();
    }
  }

  @Test
  void aWriterThatWasOvertakenStoresNothing() {
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP)) {
      ResultKeeper slow = rig.keeper();
      rig.keeper().keep(List.of(daily(0, "ada", 1, "2")), "2");

      assertThatThrownBy(() -> slow.keep(List.of(daily(0, "ada", 0, "1")), "1"))
          .hasMessageContaining("another process");
      assertThat(rig.ask(ROWS).rows()).containsExactly("ada|2.00");
    }
  }

  @Test
  void aTokenMovesThemAfterARotationAndTheTrustedTierAfterACompromise() {
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP)) {
      rig.keeper().keep(List.of(daily(0, "ada", 0, "1.5")), "1");
      rig.rotate();
      rig.keeper().keep(List.of(daily(1, "ada", 0, "-4")), "2");
      assertThat(rig.ask(TOTAL).rows()).containsExactly("2|2|-2.50");

      assertThat(rig.rekey())
          .extracting(Rekeying.Outcome::inPlace, Rekeying.Outcome::moved)
          .containsExactly(tuple(true, 1L));
      assertThat(rig.parts()).hasSize(1);
      assertThat(rig.ask(TOTAL).rows()).containsExactly("2|2|-2.50");
      assertThat(rig.ask(ROWS).rows()).containsExactly("ada|1.50", "ada|-4.00");

      rig.rotate();
      assertThat(
              new Rekeying(rig.owner(), /* compromised= */ true, false)
                  .run(shelf -> true, (done, total) -> {}))
          .extracting(Rekeying.Outcome::inPlace, Rekeying.Outcome::moved)
          .containsExactly(tuple(false, 2L));
      rig.keeper().keep(List.of(daily(0, "ada", 1, "10")), "3");
      assertThat(rig.ask(TOTAL).rows()).containsExactly("2|2|6.00");
    }
  }

  @Test
  void aNumberTooLargeForTheSumsIsStillExact() {
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP)) {
      String most = "92233720368547758.07";
      rig.keeper()
          .keep(
              List.of(
                  daily(0, "a", 0, most), daily(0, "b", 0, most), daily(0, "c", 0, "-1" + most)),
              "1");

      HistoryRig.Answer answer = rig.ask(TOTAL);

      assertThat(answer.rows()).containsExactly("3|3|-7766279631452241.93");
      assertThat(answer.account().entries()).isOne();
    }
  }

  @Test
  void aFailedResultFailsWhatReadsItUntilItIsRevised() {
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP)) {
      ResultKeeper keeper = rig.keeper();
      keeper.keep(
          List.of(daily(0, "ada", 0, "1"), daily(1, "ada", 0, "2").failed("it was damaged")), "1");

      assertThat(rig.ask("SELECT COUNT(*) FROM daily").rows())
          .containsExactly("!a result had failed: it was damaged");
      assertThat(rig.ask(TOTAL + " WHERE row_time < TIMESTAMP '2016-04-13 00:00:00'").rows())
          .containsExactly("1|1|1.00");
      keeper.keep(List.of(daily(1, "ada", 1, "2")), "2");
      assertThat(rig.ask(TOTAL).rows()).containsExactly("2|2|3.00");
    }
  }

  @Test
  void aWithdrawnResultIsNoRowThoughAnotherHasFailed() {
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP)) {
      rig.keeper()
          .keep(
              List.of(
                  daily(0, "ada", 0, "1"),
                  withdrawn(0, "bo"),
                  daily(9, "ada", 0, "2").failed("damaged")),
              "1");
      String firstDay = " WHERE row_time < DATE '2016-04-13'";

      assertThat(rig.ask(TOTAL + firstDay).rows()).containsExactly("1|1|1.00");
      assertThat(rig.ask(ROWS + firstDay).rows()).containsExactly("ada|1.00");
    }
  }

  @Test
  void aRowTakesWhatTheManualSays() throws Exception {
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP)) {
      rig.keeper().keep(List.of(daily(0, "ada", 0, "1")), "1");

      EncryptedReading row =
          EncryptedReading.parseFrom((byte[]) rig.sql("SELECT body FROM history_entries").get(0));

      assertThat(row.getColumns(0).size() + row.getColumns(1).size()).isEqualTo(620);
      assertThat(row.getColumns(2).size()).isEqualTo(2016);
    }
  }

  static Result withdrawn(int day, String person) {
    return new Result("daily", dayOf(day), List.of(new Value.Text(person)), 1, List.of(), null);
  }

  static Result daily(int day, String person, int revision, String total) {
    Value name = new Value.Text(person);
    List<Value> values =
        List.of(
            new Value.Time(dayOf(day)),
            name,
            total == null ? Value.ofNull() : new Value.Decimal(new BigDecimal(total)));
    return new Result("daily", dayOf(day), List.of(name), revision, values, null);
  }

  private static long dayOf(int day) {
    return Ward.START.plus(Duration.ofDays(day)).toEpochMilli();
  }
}

package io.secstream.history.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.compiler.internal.CompileOptions;
import io.secstream.history.internal.HistoryRig.Engine;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.rekey.Rekeying;
import io.secstream.protocol.internal.plan.Scheme;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Random queries equal H2's answers over the plain readings, wherever a re-keying has got to. */
class ExactAnswersTest {
  private static final class Killed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "SQLITE, SAHE, 900, 30",
    "POSTGRESQL, SAHE, 450, 12",
    "POSTGRESQL, PAILLIER, 120, 4",
    "SQLITE, EC_ELGAMAL, 60, 3"
  })
  void beforeDuringAndAfterRekeying(Engine engine, Scheme additive, int readings, int questions)
      throws Exception {
    check(engine, additive, readings, questions, 7);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "SQLITE, SAHE, 12000, 100",
    "POSTGRESQL, SAHE, 6000, 80",
    "SQLITE, PAILLIER, 1500, 40",
    "POSTGRESQL, EC_ELGAMAL, 300, 10"
  })
  void atLength(Engine engine, Scheme additive, int readings, int questions) throws Exception {
    check(engine, additive, readings, questions, 2016);
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void whileRekeyingsAndOtherQueriesRun(Engine engine) throws Exception {
    race(engine, 400, 4);
  }

  /** A group's readings take more than one page. */
  @Tag("long")
  @ParameterizedTest
  @EnumSource(Engine.class)
  void whileRekeyingsOfSeveralPagesRun(Engine engine) throws Exception {
    race(engine, 4500, 10);
  }

  private void race(Engine engine, int readings, int questions) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Ward ward = new Ward(11);
        HistoryRig rig = new HistoryRig(folder, engine, Scheme.SAHE, Ward.APP)) {
      rig.send(ward.readings(readings));
      rig.rotate();
      Map<String, List<String>> expected = new HashMap<>();
      while (expected.size() < questions) {
        Ward.Question question = ward.question();
        expected.put(question.ours(), ward.answer(question));
      }
      List<Future<List<Rekeying.Outcome>>> rekeyings =
          List.of(threads.submit(rig::rekey), threads.submit(rig::rekey));
      Runnable asking =
          () -> {
            Owner owner = rig.owner();
            do {
              expected.forEach((sql, rows) -> assertRows(owner, sql, rows));
            } while (!rekeyings.stream().allMatch(Future::isDone));
          };
      Future<?> other = threads.submit(asking);
      asking.run();
      other.get();

      long moved = 0;
      for (Future<List<Rekeying.Outcome>> rekeying : rekeyings) {
        moved += rekeying.get().stream().mapToLong(Rekeying.Outcome::moved).sum();
      }
      assertThat(moved).isEqualTo(readings);
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void withEncryptionOff() throws Exception {
    try (Ward ward = new Ward(3);
        HistoryRig rig =
            new HistoryRig(
                folder, Engine.SQLITE, CompileOptions.defaults().withPlaintext(true), Ward.APP)) {
      rig.send(ward.readings(500));
      rig.rotate();

      assertThat(rig.rekey()).isEmpty();
      ask(ward, rig, 20);
      assertThat(rig.dump())
          .as("the search for plaintext finds it where it is")
          .contains(hex("planted-note-"), hex("patient-"));
    }
  }

  private void check(Engine engine, Scheme additive, int readings, int questions, long seed)
      throws Exception {
    try (Ward ward = new Ward(seed + readings);
        HistoryRig rig = new HistoryRig(folder, engine, additive, Ward.APP)) {
      rig.send(ward.readings(readings / 3));
      rig.rotate("even");
      rig.send(ward.readings(readings / 3));
      ask(ward, rig, questions);
      rig.send(ward.readings(readings / 3));
      rig.rotate();
      ask(ward, rig, questions);
      assertNoPlaintext(rig);

      assertThatThrownBy(
              () ->
                  new Rekeying(rig.owner(), false, false)
                      .run(
                          shelf -> true,
                          (done, total) -> {
                            if (3 * done >= total) {
                              throw new Killed();
                            }
                          }))
          .isInstanceOf(Killed.class);
      assertThat(rig.parts()).extracting(part -> part.getPart().getRekeyed()).contains(true, false);
      ask(ward, rig, questions);

      assertThat(rig.rekey())
          .isNotEmpty()
          .allMatch(outcome -> outcome.inPlace() == (additive == Scheme.EC_ELGAMAL));
      assertThat(rig.parts()).hasSize(2).allMatch(part -> part.getPart().getRekeyed());
      ask(ward, rig, questions);
      assertNoPlaintext(rig);
    }
  }

  private static void ask(Ward ward, HistoryRig rig, int questions) throws SQLException {
    Owner owner = rig.owner();
    for (int i = 0; i < questions; i++) {
      Ward.Question question = ward.question();
      assertRows(owner, question.ours(), ward.answer(question));
    }
  }

  private static void assertRows(Owner owner, String sql, List<String> expected) {
    HistoryRig.Answer answer = HistoryRig.ask(owner, sql);
    assertThat(answer.rows().stream().map(Ward::comparable).sorted().toList())
        .as(sql)
        .isEqualTo(expected.stream().sorted().toList());
    assertThat(answer.account().warnings()).as(sql).isEmpty();
  }

  private static void assertNoPlaintext(HistoryRig rig) throws IOException, InterruptedException {
    String dump = rig.dump();
    assertThat(dump.contains(hex("history_entries"))).isTrue();
    assertThat(Stream.of("planted-", "patient-").filter(text -> dump.contains(hex(text))))
        .isEmpty();
  }

  private static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(UTF_8));
  }
}

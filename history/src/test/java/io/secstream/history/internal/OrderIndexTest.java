package io.secstream.history.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.history.internal.HistoryRig.Engine;
import io.secstream.history.internal.keys.Owner;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.DropRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OrderIndexTest {
  private static final String APP =
      """
      name: probes
      streams:
        levels:
          time: ts
          lateness: 1m
          fields:
            ts:    {type: timestamp}
            level: {type: int, min: 0, max: 1000000, sensitivity: low, index: mope}
            depth: {type: int, min: 0, max: 1000000, sensitivity: low, index: equality}
      history:
        levels: {}
      """;

  private static final String CODES =
      "SELECT code FROM history_terms WHERE code > '' ORDER BY code";

  @TempDir Path folder;

  /** Rising values, a few at a time, are the worst for a search tree. */
  @ParameterizedTest
  @EnumSource(Engine.class)
  void theTreeStaysLowAndInOrderAsValuesCome(Engine engine) {
    try (HistoryRig rig = new HistoryRig(folder, engine, Scheme.SAHE, APP)) {
      Owner owner = rig.owner();
      Random random = new Random(10);
      List<Integer> all = new ArrayList<>();
      for (int round = 1; round <= 40; round++) {
        int top = round * 1000;
        List<Integer> more =
            random
                .ints(round % 10 == 0 ? 150 : 3, round % 3 == 0 ? 0 : top - 1000, top)
                .boxed()
                .toList();
        all.addAll(more);
        rig.send(readings(more));
        int bound = all.get(random.nextInt(all.size())) + random.nextInt(2);

        HistoryRig.Answer answer =
            HistoryRig.ask(
                owner, "SELECT COUNT(*), MAX(level) FROM levels WHERE level <= " + bound);

        List<Integer> below = all.stream().filter(level -> level <= bound).toList();
        assertThat(answer.rows()).containsExactly(below.size() + "|" + Collections.max(below));
        assertThat(answer.account().entries()).isZero();
      }
      assertThat(rig.sql(CODES))
          .hasSize(Set.copyOf(all).size())
          .allMatch(code -> ((String) code).length() <= 5);
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aValueThatGoesChangesOnlyTheCodesNearIt(Engine engine) {
    try (HistoryRig rig = new HistoryRig(folder, engine, Scheme.SAHE, APP)) {
      Owner owner = rig.owner();
      List<Integer> left = new ArrayList<>(IntStream.range(0, 500).boxed().toList());
      rig.send(readings(left));
      List<Object> ids = rig.sql("SELECT id FROM history_entries ORDER BY id");
      Consumer<List<Integer>> dropAndAsk =
          levels -> {
            DropRequest.Builder drop = DropRequest.newBuilder().setShelf("levels");
            levels.forEach(level -> drop.getEntriesBuilder().addIds((Long) ids.get(level)));
            owner.service().call(HistoryRoute.DROP, drop.build());
            left.removeAll(levels);
            for (int bound = 3; bound < 500; bound += 62) {
              int least = bound;
              List<Integer> above = left.stream().filter(level -> level >= least).toList();
              HistoryRig.Answer answer =
                  HistoryRig.ask(
                      owner, "SELECT COUNT(*), MIN(level) FROM levels WHERE level >= " + least);
              assertThat(answer.rows()).containsExactly(above.size() + "|" + above.get(0));
              assertThat(answer.account().entries()).isZero();
            }
          };
      String coded = "SELECT id || code FROM history_terms WHERE code > ''";
      dropAndAsk.accept(List.of(498));
      List<Object> before = rig.sql(coded);

      dropAndAsk.accept(List.of(0));

      assertThat(rig.sql(coded)).filteredOn(term -> !before.contains(term)).hasSizeLessThan(9);
      dropAndAsk.accept(
          IntStream.concat(IntStream.range(60, 130), new Random(1).ints(150, 0, 499))
              .boxed()
              .toList());
      dropAndAsk.accept(List.of(200, 201, 202, 203, 204, 205, 206));
    }
  }

  @Test
  void mutableCodesShowTheOrderAlone(@TempDir Path other) {
    assertThat(codesOf(folder, List.of(3, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11)))
        .hasSize(11)
        .isEqualTo(
            codesOf(other, List.of(999_999, 0, 17, 18, 19, 500_000, 40, 41, 7000, 7001, 90_000)));
  }

  @Test
  void noOrderIsRevealedBeforeAQueryNeedsItOrWhereTheFieldForbidsIt() {
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP)) {
      rig.send(readings(List.of(5, 3, 9)));

      assertThat(
              rig.ask(
                      "SELECT SUM(level), MAX(depth) FROM levels WHERE level IN (3, 5) AND depth > 2")
                  .rows())
          .containsExactly("8|5");
      assertThat(rig.sql(CODES)).isEmpty();
    }
  }

  @Test
  void askingForMopeLaterDropsTheCodesOfOpe() {
    try (HistoryRig rig =
        new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP.replace("mope", "ope"))) {
      String sql = "SELECT COUNT(*) FROM levels WHERE level > 3";
      rig.send(readings(List.of(5, 3, 9)));
      assertThat(rig.ask(sql).rows()).containsExactly("2");
      assertThat(rig.sql(CODES)).hasSize(3).allMatch(code -> ((String) code).length() > 16);

      rig.upgrade(APP);

      assertThat(rig.ask(sql).rows()).containsExactly("2");
      assertThat(rig.sql(CODES)).containsExactly("b", "d", "f");
    }
  }

  /** The trusted tier's placing is lost on its way, as if the values had come just after it. */
  @Test
  void valuesWithoutACodeStillCount() {
    try (HistoryRig rig =
        new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP.replace("mope", "ope"))) {
      String sql = "SELECT COUNT(*), MIN(level), MAX(level) FROM levels";
      rig.send(readings(List.of(10, 20, 30)));
      assertThat(rig.ask(sql).rows()).containsExactly("3|10|30");
      rig.sql("CREATE TRIGGER late BEFORE UPDATE ON history_terms BEGIN SELECT RAISE(IGNORE); END");
      rig.send(readings(List.of(5, 25, 20, 40)));

      assertThat(rig.ask(sql).rows()).containsExactly("7|5|40");
      HistoryRig.Answer some = rig.ask(sql + " WHERE level BETWEEN 15 AND 35");
      assertThat(some.rows()).containsExactly("4|20|30");
      assertThat(some.account().entries()).isEqualTo(3);
    }
  }

  private static List<Object> codesOf(Path folder, List<Integer> levels) {
    try (HistoryRig rig = new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, APP)) {
      rig.send(readings(levels));
      assertThat(rig.ask("SELECT MIN(level) FROM levels").rows())
          .containsExactly(Collections.min(levels).toString());
      return rig.sql(CODES);
    }
  }

  private static List<Map<String, Object>> readings(List<Integer> levels) {
    return levels.stream()
        .<Map<String, Object>>map(level -> Map.of("ts", Ward.START, "level", level, "depth", level))
        .toList();
  }
}

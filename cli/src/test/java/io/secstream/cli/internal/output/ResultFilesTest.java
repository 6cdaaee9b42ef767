package io.secstream.cli.internal.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultFilesTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @TempDir Path out;
  @TempDir Path scratch;
  private long memoryBytes = 1 << 20;

  private static Result row(long window, Object key, int revision, Object... cells) {
    List<Value> values = Arrays.stream(cells).map(Value::from).toList();
    return new Result("q", window, List.of(Value.from(key)), revision, values, null);
  }

  private static Result failure(long window, int revision) {
    return new Result("q", window, List.of(Value.of(1)), revision, List.of(), "damaged");
  }

  private Written write(List<String> columns, List<Result> results) {
    try (ResultFiles files = new ResultFiles(Map.of("q", columns), BERLIN, scratch, memoryBytes)) {
      results.forEach(files::accept);
      return files.writeTo(out);
    }
  }

  private String text() throws IOException {
    return Files.readString(out.resolve("q.csv"));
  }

  @ParameterizedTest
  @ValueSource(longs = {1000, 1 << 20})
  void theHighestRevisionsComeByWindowThenKeyInAnyOrderOfArrival(long memory) throws IOException {
    memoryBytes = memory;
    List<Result> results = new ArrayList<>();
    StringBuilder expected = new StringBuilder("window,key,revision\n");
    for (int window = -5; window < 5; window++) {
      for (int key = -2; key < 12; key++) {
        for (int revision : new int[] {0, 1, 2, 2}) {
          results.add(row(window, key, revision, window, key, revision));
        }
        expected.append(window + "," + key + ",2\n");
      }
    }
    Collections.shuffle(results, new Random(5));
    Written.Table table = write(List.of("window", "key", "revision"), results).tables().get(0);
    assertThat(text()).isEqualTo(expected.toString());
    assertThat(table.rows()).isEqualTo(140);
    assertThat(table.firstRows()).hasSize(10).startsWith(List.of("-5", "-2", "2"));
  }

  @Test
  void keysThatDifferOnlyInScaleAreOneIdentity() throws IOException {
    write(List.of("a"), List.of(row(0, new BigDecimal("1.0"), 1, "new"), row(0, 1, 0, "old")));
    assertThat(text()).isEqualTo("a\nnew\n");
  }

  @Test
  void onlyAFailedLastRevisionLeavesItsRowOut() throws IOException {
    Written written =
        write(
            List.of("a"), List.of(failure(0, 1), row(0, 1, 0, 7), failure(1, 0), row(1, 1, 1, 8)));
    assertThat(text()).isEqualTo("a\n8\n");
    assertThat(written.failedResults()).isEqualTo(1);
    assertThat(written.firstFailures()).containsExactly(failure(0, 1));
  }

  @Test
  void textIsNeverAFormulaAndNumbersAreNeverMarked() throws IOException {
    write(
        List.of("=a", "b", "c", "d", "e", "f", "g"),
        List.of(
            row(
                0,
                0,
                0,
                "=SUM(A1)",
                new BigDecimal("-15.00"),
                " @x",
                "é, \"n\"",
                null,
                "a;=1",
                new Value.Time(0))));
    assertThat(text())
        .isEqualTo(
            """
            '=a,b,c,d,e,f,g
            '=SUM(A1),-15.00,' @x,"é, ""n\""",,"a;=1",1970-01-01T01:00:00+01:00
            """);
  }

  @Test
  void aLoneNullIsStillARow() throws IOException {
    write(List.of("a"), List.of(row(0, 0, 0, Value.ofNull())));
    assertThat(text()).isEqualTo("a\n\"\"\n");
  }

  @Test
  void everyNodeReplacesItsFileEvenWithNoRows() throws IOException {
    Files.writeString(out.resolve("p.csv"), "stale");
    Map<String, List<String>> columns = Map.of("p", List.of("x"), "q", List.of("a"));
    try (ResultFiles files = new ResultFiles(columns, BERLIN, scratch)) {
      files.accept(row(0, 0, 0, 1));
      files.writeTo(out);
    }
    assertThat(out.resolve("p.csv")).hasContent("x\n");
    assertThat(text()).isEqualTo("a\n1\n");
    assertThat(out.toFile().list()).containsExactlyInAnyOrder("p.csv", "q.csv");
  }

  @Test
  void aFileThatCannotBePutInPlaceLeavesNoDraft() throws IOException {
    Files.createDirectory(out.resolve("q.csv"));
    assertThatThrownBy(() -> write(List.of("a"), List.of()))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("cannot write " + out.resolve("q.csv"));
    assertThat(out.toFile().list()).containsExactly("q.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Rejected", "../up", "Q"})
  void aNodeMayNotTakeAnotherFilesPlace(String node) {
    Map<String, List<String>> columns = Map.of("q", List.of("a"), node, List.of("a"));
    assertThatThrownBy(() -> new ResultFiles(columns, BERLIN, scratch))
        .hasMessageContaining("rename it");
  }
}

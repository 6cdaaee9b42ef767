package io.secstream.cli.internal.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnswerTest {
  @TempDir Path directory;

  private final Answer answer = new Answer("rows", List.of("name", "kw"), ZoneOffset.UTC);

  @AfterEach
  void close() {
    answer.close();
  }

  @Test
  void rowsComeByTimeAndThenKeyAndTextStaysText() throws IOException {
    add(2, 1, "=cmd()", new BigDecimal("-1.50"));
    add(1, 10, "\u001b[2J", null);
    add(1, 9, "007", new BigDecimal("1E+3"));

    answer.writeCsv(directory.resolve("rows.csv"));
    assertThat(Files.readAllLines(directory.resolve("rows.csv")))
        .containsExactly("name,kw", "007,1000", "\u001b[2J,", "'=cmd(),-1.50");
    List<String> lines = new ArrayList<>();
    answer.toJsonLines(lines::add);
    assertThat(lines)
        .containsExactly(
            "{\"name\":\"007\",\"kw\":1000}",
            "{\"name\":\"\\u001B[2J\",\"kw\":null}",
            "{\"name\":\"=cmd()\",\"kw\":-1.50}");
    assertThat(answer.toTable()).hasLineCount(5).doesNotContain("\u001b", "first");
    assertThat(answer.failures()).isEmpty();
  }

  @Test
  void aTableSaysHowToGetTheRowsThatItLeavesOut() {
    assertThat(answer.toTable()).isEqualTo("no rows");
    IntStream.range(0, 41).forEach(row -> add(0, 0, "row-" + row, row));
    assertThat(answer.toTable())
        .contains("row-39", "the first 40 of 41 rows; --out FILE or --json")
        .doesNotContain("row-40");
  }

  @Test
  void aFailedRowIsToldAndNeverShown() {
    answer.accept(new Result("rows", 0, List.of(), 0, List.of(), "division by zero"));
    answer.accept(new Result("rows", Long.MIN_VALUE / 4, List.of(), 0, List.of(), "it is damaged"));
    assertThat(answer.toTable()).isEqualTo("no rows");
    assertThat(answer.failures())
        .containsExactly(
            "a row at 1970-01-01T00:00:00Z has failed: division by zero",
            "a row has failed: it is damaged",
            "the answer lacks 2 failed rows");
  }

  private void add(long time, long key, String name, Object kw) {
    answer.accept(
        new Result(
            "rows",
            time,
            List.of(Value.of(key)),
            0,
            List.of(Value.from(name), Value.from(kw)),
            null));
  }
}

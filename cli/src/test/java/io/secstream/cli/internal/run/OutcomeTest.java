package io.secstream.cli.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.output.Written;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutcomeTest {
  @Test
  void failedResultOutranksRejectedRowsAndIsReported() {
    Summary summary = new Summary(10, 2, 0, 0, 0, 1, 0, 1, 4, /* plaintext= */ false);
    Outcome outcome =
        new Outcome(Path.of("out"), summary, new Written(List.of(), 1, List.of()), List.of());
    StringWriter err = new StringWriter();

    outcome.printAccount(new PrintWriter(err), ZoneOffset.UTC);

    assertThat(outcome.exitStatus()).isEqualTo(1);
    assertThat(err.toString()).contains("2 rows rejected", "error: 1 result failed");
  }
}

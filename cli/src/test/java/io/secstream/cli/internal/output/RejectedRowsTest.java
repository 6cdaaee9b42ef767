package io.secstream.cli.internal.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.intake.Rejection;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RejectedRowsTest {
  @TempDir Path directory;

  @Test
  void theHeaderIsWrittenEvenIfNothingIsRejected() {
    Path file = directory.resolve("rejected.csv");
    RejectedRows.create(file).close();
    assertThat(file).hasContent("file,line,reason,row\n");
  }

  @Test
  void everyRowIsKeptAsInertTextAndFiveAreShown() {
    Path file = directory.resolve("rejected.csv");
    Rejection rejection = new Rejection("-", 7, "@x: bad", "=1,\"a\nb\"");
    try (RejectedRows rows = RejectedRows.create(file)) {
      for (int i = 0; i < 6; i++) {
        rows.accept(rejection);
      }
      assertThat(rows.count()).isEqualTo(6);
      assertThat(rows.first()).hasSize(5).containsOnly(rejection);
    }
    assertThat(file)
        .hasContent("file,line,reason,row\n" + "'-,7,'@x: bad,\"'=1,\"\"a\nb\"\"\"\n".repeat(6));
  }
}

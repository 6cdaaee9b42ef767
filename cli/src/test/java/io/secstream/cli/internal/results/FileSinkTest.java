package io.secstream.cli.internal.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSinkTest {
  private static final Plan PLAN =
      LoadedApp.load("../examples/billing.yaml", CompileOptions.defaults()).plan();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{}", "{\"bookmark\":\"log:1\",\"len"})
  void aDamagedBookmarkIsNamedAndCutsNothingOff(String bookmark) throws IOException {
    Path lines = Files.writeString(folder.resolve("hourly.jsonl"), "{}\n");
    Files.writeString(folder.resolve(".bookmark"), bookmark);

    assertThatThrownBy(() -> new FileSink(folder, PLAN))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(".bookmark is not as this command left it");
    assertThat(lines).hasContent("{}");
  }
}

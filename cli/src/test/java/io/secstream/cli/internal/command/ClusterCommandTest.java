package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterCommandTest {
  @TempDir Path directory;

  @Test
  void aClusterThatNeverStartedIsDownAndLeavesNoFiles() {
    Path config = directory.resolve("cluster.yaml");

    assertThat(Call.of("cluster", "status", "--json", "--config", config).expect(0).out())
        .isEqualToIgnoringWhitespace("{\"up\": false, \"processes\": []}");
    assertThat(Call.of("cluster", "down", "--config", config).expect(0).out())
        .startsWith("No local cluster");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aFolderThatKafkaCannotUseIsRefused() {
    Call up = Call.of("cluster", "up", "--config", directory.resolve("a,b/cluster.yaml"));

    assertThat(up.expect(2).err()).contains("commas");
    assertThat(directory).isEmptyDirectory();
  }
}

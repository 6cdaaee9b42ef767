package io.secstream.cli.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.scheduler.TierScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteStormTest {
  @TempDir Path directory;

  @Test
  void aTrustedWorkerDumpsNoHeapWhateverOtherOptionsItHas() throws IOException {
    assertThat(optionsOf("trusted", "")).isEqualTo("-XX:-HeapDumpOnOutOfMemoryError");
    assertThat(optionsOf("trusted", "topology.worker.childopts: -Xmx2g -Xss1m"))
        .isEqualTo("-XX:-HeapDumpOnOutOfMemoryError -Xmx2g -Xss1m");
    assertThat(optionsOf("trusted", "topology.worker.childopts: ['-Da=b c']"))
        .isEqualTo(List.of("-XX:-HeapDumpOnOutOfMemoryError", "-Da=b c"));
    assertThat(optionsOf("cloud", "")).isNull();
  }

  private Object optionsOf(String tier, String setting) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("cluster.yaml"), "storm: {nimbus.seeds: localhost, " + setting + "}");
    try (var storm = new RemoteStorm(ClusterConfig.read(file))) {
      return storm
          .settingsFor(Map.of(TierScheduler.TIER_KEY, tier))
          .get(Config.TOPOLOGY_WORKER_CHILDOPTS);
    }
  }
}

package io.secstream.cli.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstKeysTest {
  @TempDir Path directory;
  private FirstKeys keys;
  private Path store;
  private Path masterKey;

  @BeforeEach
  void beginAnInit() throws IOException {
    var layout =
        new ClusterLayout(
            directory.resolve("cloud"),
            directory.resolve("trusted"),
            directory.resolve("cluster.yaml"));
    keys = new FirstKeys(layout);
    assertThat(keys.prepare()).isTrue();
    store = Files.createDirectories(layout.keys().resolve("store"));
    masterKey = Files.createFile(layout.keys().resolve("master.key"));
  }

  @Test
  void anInitThatWasCutShortStartsAfresh() throws IOException {
    assertThat(keys.prepare()).isTrue();
    assertThat(store).doesNotExist();
  }

  @Test
  void theMasterKeyOfALostStoreIsKept() throws IOException {
    Path made = Files.createFile(store.resolve("keys.db"));
    assertThat(keys.prepare()).isFalse();

    Files.delete(made);
    keys.prepare();
    keys.prepare();
    assertThat(masterKey).exists();
  }
}

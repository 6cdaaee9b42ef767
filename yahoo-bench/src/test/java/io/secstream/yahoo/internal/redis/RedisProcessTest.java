package io.secstream.yahoo.internal.redis;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.terminal.RunFailedException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisProcessTest {
  @Test
  void aMissingServerIsNamedWithItsMend(@TempDir Path empty) {
    assertThatThrownBy(() -> new RedisProcess(empty.resolve("redis-server").toString()))
        .isInstanceOf(RunFailedException.class)
        .hasMessageContaining("apt-get install redis-server");
  }

  @Test
  void aServerThatEndsAtOnceIsReported() {
    assertThatThrownBy(() -> new RedisProcess("false")).hasMessageContaining("did not start");
  }
}

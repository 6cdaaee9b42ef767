package io.secstream.cli.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.key.SecretBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MasterKeysTest {
  private static final SecretBytes KEYS = SecretBytes.random(64);

  @Test
  void aKeyInTheEnvironmentIsTheSameAsInAFile(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("new/master.key");
    byte[] wrapped = with(file, Map.of("X_PASSPHRASE", "is not looked at")).fresh().wrap(KEYS);

    assertThat(
            with(null, Map.of("X_MASTER_KEY", Files.readString(file))).existing().unwrap(wrapped))
        .isEqualTo(KEYS);
  }

  @Test
  void aMissingFileIsNeverMadeForAStoreThatExists(@TempDir Path directory) {
    assertThatThrownBy(() -> with(directory.resolve("master.key"), Map.of()).existing())
        .hasMessageContaining("cannot read the master key");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aWeakOrAmbiguousKeyIsRefusedWithoutBeingQuoted() {
    Map.of(
            Map.of("X_PASSPHRASE", "hunter2"),
            "at least 12",
            Map.of("X_MASTER_KEY", "hunter2"),
            "32 random bytes",
            Map.of("X_MASTER_KEY", "hunter2", "X_PASSPHRASE", "hunter2"),
            "unset one")
        .forEach(
            (environment, mend) ->
                assertThatThrownBy(with(null, environment)::fresh)
                    .hasMessageContaining(mend)
                    .hasMessageNotContaining("hunter2"));
  }

  private static MasterKeys with(Path file, Map<String, String> environment) {
    return new MasterKeys(file, "X_", "passphrase", environment::get);
  }
}

package io.secstream.cli.internal.command.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.command.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the share commands refuse before they call anyone. */
class ShareFilesTest {
  @TempDir Path directory;

  @Test
  void aKeyFileIsPrivateAndNeitherItNorItsCardIsEverReplaced() throws IOException {
    Path key = directory.resolve("keys/lee.key");
    Call made = Call.of("share", "key", "lee", "--out", key).expect(0);
    byte[] secret = Files.readAllBytes(key);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
        .isEqualTo("rw-------");
    assertThat(made.out())
        .contains(RecipientFiles.readCard(RecipientFiles.cardOf(key)).fingerprint());
    assertThat(Call.of("share", "key", "kim", "--out", key).expect(2).err())
        .contains("lee.key exists");
    assertThat(key).hasBinaryContent(secret);
    Files.delete(key);
    assertThat(Call.of("share", "key", "kim", "--out", key).expect(2).err())
        .contains("lee.key.pub exists");
    assertThat(key).doesNotExist();
    assertThat(Call.of("share", "key", "dr lee", "--out", key).expect(2).err())
        .contains("cannot name a recipient");
  }

  @Test
  void aWrongFileIsRefusedByNameAndNeverQuoted() throws IOException {
    Path key = directory.resolve("lee.key");
    Call.of("share", "key", "lee", "--out", key).expect(0);
    Path cut =
        Files.writeString(
            directory.resolve("cut.pub"),
            Files.readString(RecipientFiles.cardOf(key)).substring(0, 200));

    assertThat(Call.of("share", "grant", "hearts", "hourly", "--to", cut).expect(2).err())
        .contains("cut.pub", "cut off or damaged");
    assertThat(Call.of("share", "grant", "hearts", "hourly", "--to", key).expect(2).err())
        .contains("the .pub file")
        .doesNotContain("ssk-");
    assertThat(Call.of("share", "grant", "hearts", "hourly").expect(2).err())
        .contains("either --to CARD or --group NAME");
    assertThatThrownBy(() -> RecipientFiles.readKey(RecipientFiles.cardOf(key)))
        .hasMessageContaining("without .pub");
    assertThatThrownBy(() -> RecipientFiles.readKey(directory.resolve("none")))
        .hasMessageContaining("No such file");
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r--r--"));
    assertThatThrownBy(() -> RecipientFiles.readKey(key)).hasMessageContaining("chmod 600");
  }
}

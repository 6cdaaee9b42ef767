package io.secstream.cli.internal.command.share;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.command.Call;
import io.secstream.keymanager.internal.authority.Authority;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.wire.Signed;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert;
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

  @Test
  void aCardAndAKeyFileOutlastEmailAndWindows() throws IOException {
    Path key = directory.resolve("lee.key");
    Path card = RecipientFiles.cardOf(key);
    Call.of("share", "key", "lee", "--out", key).expect(0);
    Card expected = RecipientFiles.readCard(card);
    Map<Path, String> texts = Map.of(key, Files.readString(key), card, Files.readString(card));

    for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
      for (Path file : List.of(key, card)) {
        String quoted = texts.get(file).replaceAll(".{1,72}", ">\u00a0$0 \r\n");
        Files.writeString(file, "\uFEFF\r\n" + quoted + "\r\n\r\n", charset);
      }
      assertThat(RecipientFiles.readCard(card)).isEqualTo(expected);
      assertThat(RecipientFiles.readKey(key).card()).isEqualTo(expected);
    }

    Files.writeString(card, texts.get(card) + "\nRegards, Lee\n");
    assertThatThrownBy(() -> RecipientFiles.readCard(card))
        .hasMessageContaining("other text after it");
  }

  @Test
  void anAuthorityIsReadAfterAByteOrderMarkAndAnyOtherFileIsRefused() throws Exception {
    Path store = directory.resolve("trusted.pem");
    byte[] certificate =
        new Authority("test", List.of())
            .withNext(Instant.now())
            .get(0)
            .getCertificate()
            .toByteArray();
    String pem =
        "\uFEFF-----BEGIN CERTIFICATE-----\r\n%s\r\n-----END CERTIFICATE-----\r\n\r\n"
            .formatted(Base64.getMimeEncoder().encodeToString(certificate));
    HistoryAddress address = new HistoryAddress(URI.create("https://127.0.0.1:7444"), store);
    ThrowableAssert.ThrowingCallable load =
        () -> new HistoryClient(address, Signed::getDefaultInstance);

    assertThatThrownBy(load).hasMessageContaining("check the path");
    Files.writeString(store, pem + pem);
    assertThatCode(load).doesNotThrowAnyException();
    for (byte[] wrong :
        List.of(
            new byte[0],
            pem.getBytes(StandardCharsets.UTF_16LE),
            pem.substring(0, 99).getBytes(UTF_8))) {
      Files.write(store, wrong);
      assertThatThrownBy(load).hasMessageContainingAll("trusted.pem holds no certificate", "UTF-8");
    }
    assertThatThrownBy(() -> new HistoryAddress(URI.create("https://127.0.0.1:74444"), null))
        .hasMessageContaining("https://HOST:PORT");
  }
}

package io.secstream.cli.internal.keys;

import static io.secstream.cli.internal.keys.Operator.bundleIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.device.DeviceClient;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/** Tokens, and the lists that they are made from. */
abstract class EnrolmentRules extends KeyServerFixture {
  @Test
  void aSpentExpiredReplacedOrDamagedTokenIsRefusedAndChangesNothing() throws IOException {
    String spent = operator.token("mill");
    DeviceClient.enrol(spent, directory.resolve("mill"));
    String replaced = operator.token("barn");
    String expired = operator.token("barn", "--expires", "1ms");
    String log = operator.keys("audit").out();

    Map.of(
            spent,
            "has been spent",
            replaced,
            "later one has replaced",
            expired,
            "expired at",
            spent.substring(0, 40),
            "cut off",
            "password",
            "does not start with")
        .forEach(
            (token, reason) ->
                assertThatThrownBy(() -> DeviceClient.enrol(token, directory.resolve("other")))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(reason)
                    .hasMessageNotContaining(token));
    assertThat(operator.keys("enrol", "mill").expect(2).err()).contains("enrolled already");
    assertThat(operator.keys("audit").out()).isEqualTo(log).doesNotContain(spent);
  }

  @Test
  void aTokenWhoseAnswerWasLostWorksAgainForTheSameKeyAlone() throws IOException {
    String token = operator.token("mill");
    Path folder = directory.resolve("mill");
    // The certificate cannot be stored, as if the power had failed.
    Path obstacle = Files.createDirectories(folder.resolve("server.url").resolve("in-the-way"));
    assertThatThrownBy(() -> DeviceClient.enrol(token, folder)).isInstanceOf(IOException.class);
    PathUtils.deleteDirectory(obstacle.getParent());

    assertThatThrownBy(() -> DeviceClient.enrol(token, directory.resolve("other")))
        .hasMessageContaining("spent");
    DeviceClient.enrol(token, folder);
    assertThat(bundleIn(new IdentityFolder(folder)).name()).isEqualTo("mill");
  }

  @Test
  void aFileOfDevicesGetsAllItsTokensOrNone() throws IOException {
    Path list =
        Files.writeString(
            directory.resolve("meters.csv"), "Device;Group\nmill;north\n=barn;\nmill;south\n");
    Path tokens = directory.resolve("tokens.csv");
    assertThat(operator.keys("enrol", "--csv", list, "--out", tokens).expect(2).err())
        .contains("'mill' is listed twice");
    assertThat(operator.status().apps().get(0).groups())
        .singleElement()
        .returns(0L, KeyStatus.Group::devices);

    Files.writeString(list, "Device;Group\nmill;north\n=barn;\n");
    operator.keys("enrol", "--csv", list, "--out", tokens).expect(0);
    List<String> lines = Files.readAllLines(tokens);
    assertThat(lines.get(2)).startsWith("'=barn,");
    DeviceClient.enrol(lines.get(1).split(",", -1)[1], directory.resolve("mill"));
    assertThat(bundleIn(new IdentityFolder(directory.resolve("mill"))).keys().group())
        .isEqualTo("north");
    assertThat(operator.group("default").waiting()).isEqualTo(1);

    operator.keys("backup", directory.resolve("backup.db")).expect(0);
    try (Stream<Path> files = Files.walk(operator.folder)) {
      assertThat(Stream.concat(files, Stream.of(tokens, directory.resolve("backup.db"))))
          .allSatisfy(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .endsWith("------"));
    }
  }
}

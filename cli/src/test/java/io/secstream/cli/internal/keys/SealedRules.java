package io.secstream.cli.internal.keys;

import static io.secstream.cli.internal.keys.SealedDevice.BUNDLE;
import static io.secstream.cli.internal.keys.SealedDevice.NO_NEWS;
import static io.secstream.cli.internal.keys.SealedDevice.REVOKED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.command.Call;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.wire.Blob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Devices that have a provision in place of a certificate. */
abstract class SealedRules extends KeyServerFixture {
  private KeyClient carrier;

  @Test
  void aSealedDeviceRotatesStragglesMovesAndIsReplacedLikeAnyOther() {
    Call enrolled = operator.keys("enrol", "mill", "--sealed").expect(0);
    SealedDevice mill = new SealedDevice(enrolled.out().strip());
    assertThat(enrolled.err()).contains("MQTT user name is " + mill.user());
    assertThat(operator.group("default").waiting()).isEqualTo(1);

    assertThat(news(mill)).isEqualTo(BUNDLE);
    DeviceBundle first = mill.bundle();
    assertThat(HexFormat.of().formatHex(first.pseudonym().toByteArray())).isEqualTo(mill.user());
    assertThat(news(mill)).isEqualTo(NO_NEWS);
    assertThat(operator.keys("enrol", "mill", "--sealed").expect(2).err())
        .contains("enrolled already");

    assertThat(operator.keys("rotate", "--wait", "0s").expect(0).err()).contains("mill");
    assertThat(news(mill)).isEqualTo(BUNDLE);
    assertThat(news(mill, first)).isEqualTo(NO_NEWS);
    assertThat(operator.group("default").stragglerCount()).isEqualTo(1);
    assertThat(news(mill)).isEqualTo(NO_NEWS);
    operator.awaitPhases("default", "retired", "active");

    operator.keys("move", "mill", "--group", "north", "--wait", "0s").expect(0);
    assertThat(news(mill)).isEqualTo(BUNDLE);
    assertThat(mill.bundle().keys().group()).isEqualTo("north");
    operator.keys("replace", "authority").expect(0);
    assertThat(operator.status().warnings().toString()).doesNotContain("3 callers");

    operator.keys("revoke", "mill").expect(0);
    assertThat(news(mill)).isEqualTo(REVOKED);
    SealedDevice successor = new SealedDevice(operator.token("mill", "--sealed", "--replace"));
    assertThat(news(successor)).isEqualTo(BUNDLE);
    assertThat(successor.user()).isEqualTo(mill.user());
    assertThat(successor.bundle().keys().id()).isNotEqualTo(mill.bundle().keys().id());
    assertThat(news(mill)).isEqualTo(REVOKED);
  }

  @Test
  void aProvisionOutlivesARestoreAndSoDoesItsRevocation() throws IOException {
    Path list = Files.writeString(directory.resolve("devices.csv"), "device\nmill\nstolen\n");
    List<String[]> rows =
        operator
            .keys("enrol", "--csv", list, "--sealed")
            .expect(0)
            .out()
            .lines()
            .map(line -> line.split(",", -1))
            .toList();
    assertThat(rows.get(0)).containsExactly("device", "provision", "mqtt_user");
    SealedDevice mill = new SealedDevice(rows.get(1)[1]);
    SealedDevice stolen = new SealedDevice(rows.get(2)[1]);
    assertThat(rows.get(2)[2]).isEqualTo(stolen.user());
    assertThat(news(stolen)).isEqualTo(BUNDLE);
    Path backup = directory.resolve("backup.db");
    operator.keys("backup", backup).expect(0);
    operator.keys("revoke", "stolen").expect(0);

    operator.stopServer();
    Files.delete(operator.folder.resolve("store/keys.db"));
    operator.keys("restore", backup).expect(0);
    operator.serve();
    operator.awaitPhases("default", "retired", "lost", "active");
    carrier = null;

    assertThat(news(stolen)).isEqualTo(REVOKED);
    assertThat(news(mill)).isEqualTo(BUNDLE);
    assertThat(mill.bundle().keys().epoch()).isEqualTo(3);
  }

  @Test
  void aWrongAskAndAnUnknownOneGetTheSameRefusal() {
    SealedDevice replaced = new SealedDevice(operator.token("mill", "--sealed"));
    SealedDevice mill = new SealedDevice(operator.token("mill", "--sealed"));
    byte[] ask = mill.ask();
    List<byte[]> bad =
        new ArrayList<>(
            List.of(replaced.ask(), new byte[0], Arrays.copyOf(ask, 49), Arrays.copyOf(ask, 51)));
    for (int place : new int[] {0, 1, 17, 33, 49}) {
      byte[] altered = ask.clone();
      altered[place] ^= 1;
      bad.add(altered);
    }

    assertThat(bad.stream().map(each -> catchThrowable(() -> carry(each)).getMessage()).distinct())
        .containsExactly("the ask is damaged, or is of no provision that the key manager has");
    assertThat(operator.group("default").waiting()).isEqualTo(1);
    assertThat(mill.open(carry(ask))).isEqualTo(BUNDLE);
    assertThat(operator.keys("enrol", "a", "--sealed", "--role", "trusted").expect(2).err())
        .contains("only a device");
    assertThat(operator.keys("enrol", "a", "--sealed", "--expires", "1d").expect(2).err())
        .contains("leave out --expires");
  }

  private int news(SealedDevice device, DeviceBundle... draining) {
    return device.open(carry(device.ask(draining)));
  }

  private byte[] carry(byte[] ask) {
    if (carrier == null) {
      carrier = new KeyClient(operator.identity("trusted"), operator.url);
    }
    return carrier
        .call(Route.SEALED_BUNDLE, Blob.newBuilder().setData(ByteString.copyFrom(ask)).build())
        .getData()
        .toByteArray();
  }
}

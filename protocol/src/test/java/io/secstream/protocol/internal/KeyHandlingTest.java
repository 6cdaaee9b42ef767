package io.secstream.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyHandlingTest {
  private final TrustedBundle trusted = TrustedBundle.parse(Golden.secret("trusted-bundle"));
  private final DeviceBundle device = DeviceBundle.parse(Golden.secret("device-bundle"));

  @TempDir Path directory;

  @Test
  void keyFileReplacesTheOldOneAndOnlyItsOwnerCanReadIt() throws Exception {
    Path file = Files.writeString(directory.resolve("keys"), "older");

    PrivateFiles.write(file, device.toBytes().reveal());

    assertThat(file).hasBinaryContent(device.toBytes().reveal());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(directory.toFile().list()).containsExactly("keys");
  }

  @Test
  void failedWriteLeavesNoCopyOfTheKeys() throws Exception {
    Path taken = Files.createDirectory(directory.resolve("keys"));

    assertThatThrownBy(() -> PrivateFiles.write(taken, device.toBytes().reveal()))
        .isInstanceOf(IOException.class);
    assertThat(directory.toFile().list()).containsExactly("keys");
  }

  @Test
  void bundlesPrintNeitherKeysNorNames() {
    assertThat(device).hasToString("a device's bundle for key set 8123456789abcdef");
    assertThat(trusted)
        .hasToString(
            "TrustedBundle[sealingKey=SecretBytes[32 bytes], ingressKey=IngressKey[root=a key for tagging records], pseudonyms=Pseudonyms[key=SecretBytes[32 bytes]], keySets=[key set 8123456789abcdef], gone=[]]");
  }

  @Test
  void keyOfAnotherPlanIsAnError() {
    assertThatThrownBy(() -> device.keys().get(new KeyFamily(Scheme.DET, "street")))
        .hasMessageContaining("has no det key 'street'");
  }

  @Test
  void carriedValueOpensOnlyInItsOwnPlace() {
    SecretBytes key = device.keys().get(Billing.CARRY_KEY);
    ByteString boot = ByteString.copyFromUtf8("first boot");
    BootCipher cipher = new BootCipher(key, boot, "readings", 1);
    byte[] ciphertext = cipher.encrypt(2, 7, new byte[] {42});

    assertThat(cipher.decrypt(2, 7, ciphertext)).containsExactly(42);
    assertThat(
            List.<Runnable>of(
                () -> cipher.decrypt(3, 7, ciphertext),
                () -> cipher.decrypt(2, 8, ciphertext),
                () ->
                    new BootCipher(key, boot.substring(1), "readings", 1).decrypt(2, 7, ciphertext),
                () -> new BootCipher(key, boot, "alarms", 1).decrypt(2, 7, ciphertext),
                () -> new BootCipher(key, boot, "readings", 2).decrypt(2, 7, ciphertext)))
        .allSatisfy(
            opening ->
                assertThatThrownBy(opening::run).isInstanceOf(InvalidCiphertextException.class));
  }
}

package io.secstream.cli.internal.keys;

import static io.secstream.cli.internal.keys.Operator.bundleIn;
import static io.secstream.cli.internal.keys.Operator.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.device.DeviceClient;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.wire.Blob;
import io.secstream.protocol.internal.wire.BundleRequest;
import io.secstream.protocol.internal.wire.StatusRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/** Schedules, and the replacement of certificates and long-lived keys. */
abstract class RenewalRules extends KeyServerFixture {
  @Test
  void aScheduleRotatesByItself() {
    operator.keys("rotate", "--all", "--every", "1s").expect(0);
    eventually(() -> assertThat(operator.phases("default")).hasSizeGreaterThan(2));

    assertThat(operator.keys("rotate", "--every", "never").expect(0).out())
        .contains("only on demand");
    assertThat(operator.group("default").rotatesEverySeconds()).isNull();
    assertThat(operator.keys("rotate", "nowhere").expect(2).err())
        .contains("no group 'nowhere'; it has default");
  }

  @Test
  void deviceAndServerCertificatesRenewThemselvesBeforeTheyExpire() throws Exception {
    operator.stopServer();
    operator.serve(operator.kafka, Duration.ofSeconds(8));
    IdentityFolder mill = operator.enrol("mill");
    IdentityFolder copy = new IdentityFolder(directory.resolve("copy"));
    PathUtils.copyDirectory(mill.path(), copy.path());
    Instant firstExpiry = certificatesIn(mill).get(0).getNotAfter().toInstant();
    try (DeviceClient running = operator.open(mill)) {
      eventually(() -> assertThat(Instant.now()).isAfter(firstExpiry.plusSeconds(1)));

      assertThat(operator.keys("rotate", "--wait", "90s").expect(0).err()).isEmpty();
      running.flush();
    }
    assertThat(bundleIn(mill).keys().epoch()).isEqualTo(2);
    assertRefused(copy, Route.BUNDLE, BundleRequest.getDefaultInstance(), Reason.UNKNOWN_CALLER);
  }

  @Test
  void aNewAuthorityReachesRunningAndSleepingDevicesAndThenStandsAlone() throws IOException {
    IdentityFolder sleeper = operator.enrol("sleeper");
    IdentityFolder runner = operator.enrol("runner");
    IdentityFolder oldOwner = new IdentityFolder(directory.resolve("old-owner"));
    PathUtils.copyDirectory(operator.identity("operator").path(), oldOwner.path());
    String earlyToken = operator.token("latecomer");
    try (DeviceClient running = operator.open(runner)) {
      operator.keys("replace", "authority").expect(0);
      operator.keys("replace", "authority").expect(0);
      eventually(
          () ->
              assertThat(operator.keys("replace", "authority", "--finish").expect(2).err())
                  .contains("sleeper", "latecomer")
                  .doesNotContain("runner", "owner", "workers"));

      DeviceClient.enrol(earlyToken, directory.resolve("latecomer"));
      try (DeviceClient awake = operator.open(sleeper)) {
        eventually(() -> operator.keys("replace", "authority", "--finish").expect(0));
        awake.flush();
      }
      running.flush();
    }
    assertThat(operator.status().authority())
        .returns(3, KeyStatus.Keys::number)
        .returns(0, KeyStatus.Keys::earlier);
    assertThat(trustedKeys().keySets()).hasSize(1);
    assertRefused(
        oldOwner, Route.STATUS, StatusRequest.getDefaultInstance(), Reason.UNKNOWN_CALLER);
  }

  @Test
  void trustedHostsAcceptAnEarlierSigningKeyUntilItsReplacementIsFinished() throws Exception {
    byte[] earlier = sign();
    operator.keys("replace", "signing-key").expect(0);
    byte[] later = sign();
    assertThat(List.of(isAccepted(earlier), isAccepted(later))).containsExactly(true, true);

    operator.keys("replace", "signing-key", "--finish").expect(0);
    assertThat(List.of(isAccepted(earlier), isAccepted(later))).containsExactly(false, true);
  }

  @Test
  void aNewMasterKeyKeepsEveryKeyAndEndsTheOldOne() throws IOException {
    TrustedBundle before = trustedKeys();
    Path next = directory.resolve("next.key");
    assertThat(
            operator.keys("replace", "master-key", "--new-master-key-file", next).expect(2).err())
        .contains("stop 'keys serve'");
    operator.stopServer();
    operator.keys("replace", "master-key", "--new-master-key-file", next).expect(0);

    assertThat(operator.keys("serve").expect(2).err()).contains("the master key is wrong");
    Files.move(next, operator.folder.resolve("master.key"), StandardCopyOption.REPLACE_EXISTING);
    IdentityFolder lost =
        new IdentityFolder(
            Files.move(operator.identity("operator").path(), directory.resolve("lost")));
    operator.keys("recover").expect(0);
    operator.serve();
    assertRefused(lost, Route.STATUS, StatusRequest.getDefaultInstance(), Reason.REVOKED);
    assertThat(trustedKeys()).isEqualTo(before);
    assertThat(operator.keys("audit").expect(0).out()).contains("init", "master key");
  }

  private byte[] sign() {
    return new KeyClient(operator.identity("operator"), operator.url)
        .call(Route.SIGN, Blob.newBuilder().setData(ByteString.copyFromUtf8("manifest")).build())
        .getData()
        .toByteArray();
  }

  private boolean isAccepted(byte[] signed) throws Exception {
    Matcher keys =
        Pattern.compile("KEY-----([^-]+)-----END")
            .matcher(Files.readString(operator.identity("trusted").path().resolve("signers.pem")));
    boolean accepted = false;
    while (keys.find()) {
      Signature signature = Signature.getInstance("SHA256withECDSA");
      signature.initVerify(
          KeyFactory.getInstance("EC")
              .generatePublic(
                  new X509EncodedKeySpec(Base64.getMimeDecoder().decode(keys.group(1)))));
      signature.update("manifest".getBytes(UTF_8));
      accepted |= signature.verify(signed);
    }
    return accepted;
  }
}

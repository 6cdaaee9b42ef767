package io.secstream.device.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.secstream.keymanager.internal.authority.Authority;
import io.secstream.keymanager.internal.authority.Subject;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.BundleReply;
import io.secstream.protocol.internal.wire.BundleRequest;
import io.secstream.protocol.internal.wire.Certificates;
import io.secstream.protocol.internal.wire.KeyBundle;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A device before a key manager that answers as a sound one seldom does, and renews nothing. */
@Timeout(60)
class KeyUpdatesTest {
  private static final DeviceBundle GOLDEN = StreamEncryptorTest.BUNDLE;

  private final BlockingQueue<Long> askedNanos = new LinkedBlockingQueue<>();
  private final AtomicInteger renewals = new AtomicInteger();
  private volatile ByteString bundle = ByteString.EMPTY;
  private volatile boolean wantsRenewal;
  private HttpsServer server;
  private IdentityFolder folder;

  @BeforeEach
  void enrol(@TempDir Path path) throws IOException {
    Instant now = Instant.now();
    Instant expiry = now.plus(Duration.ofDays(1));
    Authority authority = new Authority("test", new Authority("test", List.of()).withNext(now));
    server =
        HttpsServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(authority.serverContext(Set.of("127.0.0.1"), now, expiry)));
    server.createContext(Route.BUNDLE.path(), this::giveBundle);
    server.createContext(Route.RENEW.path(), this::failToRenew);
    server.start();

    KeyPair key = Tls.newKeyPair();
    ByteString publicKey = ByteString.copyFrom(key.getPublic().getEncoded());
    folder = new IdentityFolder(path);
    folder.write(
        key,
        Certificates.newBuilder()
            .setCertificate(authority.issue(new Subject("07", 1, 0), publicKey, now, expiry))
            .setAuthority(authority.current().getCertificate())
            .build(),
        URI.create("https://127.0.0.1:" + server.getAddress().getPort()));
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aDeviceThatCannotRenewPausesBetweenItsCalls() throws Exception {
    wantsRenewal = true;
    try (KeyUpdates updates = new KeyUpdates(folder)) {
      updates.follow(GOLDEN, next -> {}, Set::of);

      long earlier = askedNanos.take();
      for (int call = 0; call < 3; call++) {
        long later = askedNanos.take();
        assertThat(Duration.ofNanos(later - earlier)).isGreaterThan(Duration.ofMillis(120));
        earlier = later;
      }
    }
  }

  @Test
  void aFailedRenewalIsNotRepeatedWithEveryCall() {
    wantsRenewal = true;
    KeyClient client = new KeyClient(folder, folder.server());
    for (int call = 0; call < 10; call++) {
      client.call(Route.BUNDLE, BundleRequest.getDefaultInstance());
    }
    assertThat(renewals.get()).isBetween(1, 9);
    assertThat(client.renewalPause()).isEqualTo(Duration.ofMillis(125L << renewals.get()));

    wantsRenewal = false;
    client.call(Route.BUNDLE, BundleRequest.getDefaultInstance());
    assertThat(client.renewalPause()).isZero();
  }

  @Test
  void anEarlierEpochOfARestoredKeyManagerIsTakenAndStored() throws Exception {
    DeviceBundle restored = inEpoch(2);
    bundle = ByteString.copyFrom(restored.toBytes().reveal());
    BlockingQueue<DeviceBundle> taken = new LinkedBlockingQueue<>();
    try (KeyUpdates updates = new KeyUpdates(folder)) {
      updates.follow(inEpoch(5), taken::add, Set::of);

      assertThat(taken.take().keys()).isEqualTo(restored.keys());
      assertThat(folder.bundleFile()).hasBinaryContent(restored.toBytes().reveal());
    }
  }

  @Test
  void keysOfALaterReleaseAreRefusedWithAPublicExceptionAndNotStored() {
    bundle = KeyBundle.newBuilder().setVersion(99).build().toByteString();

    assertThatThrownBy(() -> KeyUpdates.enrol("", folder))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("upgrade SecStream");
    assertThat(folder.bundleFile()).doesNotExist();
  }

  private void giveBundle(HttpExchange call) throws IOException {
    askedNanos.add(System.nanoTime());
    if (wantsRenewal) {
      call.getResponseHeaders().add(Route.RENEW_HEADER, "1");
    }
    BundleReply reply = BundleReply.newBuilder().setBundle(bundle).build();
    bundle = ByteString.EMPTY;
    answer(call, 200, reply.toByteArray());
  }

  private void failToRenew(HttpExchange call) throws IOException {
    renewals.incrementAndGet();
    answer(call, 500, new byte[0]);
  }

  private static void answer(HttpExchange call, int status, byte[] body) throws IOException {
    try (call) {
      call.getRequestBody().readAllBytes();
      call.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      call.getResponseBody().write(body);
    }
  }

  private static DeviceBundle inEpoch(int epoch) {
    HeldKeys keys = new HeldKeys(epoch, GOLDEN.keys().group(), epoch, GOLDEN.keys().material());
    return new DeviceBundle(
        GOLDEN.name(), GOLDEN.pseudonym(), GOLDEN.contracts(), keys, GOLDEN.tagKeys());
  }
}

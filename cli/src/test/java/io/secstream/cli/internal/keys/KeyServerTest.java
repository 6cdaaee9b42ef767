package io.secstream.cli.internal.keys;

import static io.secstream.cli.internal.keys.Operator.bundleIn;
import static io.secstream.cli.internal.keys.Operator.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.secstream.cli.internal.command.Call;
import io.secstream.cli.internal.embedded.EmbeddedKafka;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.device.DeviceClient;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.client.Tls;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.Blob;
import io.secstream.protocol.internal.wire.BundleRequest;
import io.secstream.protocol.internal.wire.RotateRequest;
import io.secstream.protocol.internal.wire.StatusRequest;
import io.secstream.protocol.internal.wire.TokenRequest;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.trusted.KeyFeed;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The key server and its commands, against a real Kafka. */
class KeyServerTest {
  private static EmbeddedKafka kafka;

  @TempDir Path directory;
  private Operator operator;
  private Deployment app;

  @BeforeAll
  static void startKafka(@TempDir Path logs) {
    kafka = EmbeddedKafka.start(logs);
  }

  @AfterAll
  static void stopKafka() {
    kafka.close();
  }

  @BeforeEach
  void startServer() throws IOException {
    operator = newOperator(directory).serve();
    app = operator.register(Meters.app(Meters.HOURLY));
  }

  @AfterEach
  void stopServer() {
    operator.close();
  }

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
  void eachRoleGetsItsOwnKeysAndNoOthers() throws IOException {
    IdentityFolder mill = operator.enrol("mill", "--stream", "readings");
    operator.enrol("barn");
    AppRequest ofApp = AppRequest.getDefaultInstance();

    assertThat(bundleIn(mill).contracts())
        .extracting(DeviceContract::stream)
        .containsExactly("readings");
    assertRefused(
        mill, Route.BUNDLE, BundleRequest.newBuilder().setDevice("barn").build(), Reason.FORBIDDEN);
    assertRefused(mill, Route.TRUSTED_KEYS, ofApp, Reason.FORBIDDEN);
    assertRefused(mill, Route.ROTATE, RotateRequest.getDefaultInstance(), Reason.FORBIDDEN);
    assertRefused(
        operator.identity("trusted"),
        Route.TOKENS,
        TokenRequest.getDefaultInstance(),
        Reason.FORBIDDEN);
    assertRefused(operator.identity("operator"), Route.TRUSTED_KEYS, ofApp, Reason.FORBIDDEN);
    assertThat(trustedKeys().keySets())
        .extracting(HeldKeys::id)
        .containsExactly(bundleIn(mill).keys().id());
  }

  @Test
  void aForeignOrRevokedCertificateIsRefused() throws Exception {
    IdentityFolder foreign = newOperator(directory.resolve("elsewhere")).identity("operator");
    assertRefused(foreign, Route.STATUS, StatusRequest.getDefaultInstance(), Reason.UNKNOWN_CALLER);

    // It trusts our server, and shows the other authority's certificate.
    String ours = Files.readString(operator.identity("operator").path().resolve("identity.pem"));
    Path mixed = foreign.path().resolve("identity.pem");
    String theirs = Files.readString(mixed);
    Files.writeString(
        mixed,
        theirs.substring(0, theirs.lastIndexOf("-----BEGIN"))
            + ours.substring(ours.lastIndexOf("-----BEGIN")));
    assertRefused(foreign, Route.STATUS, StatusRequest.getDefaultInstance(), Reason.UNKNOWN_CALLER);

    IdentityFolder deputy = new IdentityFolder(directory.resolve("deputy"));
    String leaked = operator.token("deputy", "--role", "operator");
    KeyClient.enrol(operator.token("deputy", "--role", "operator"), deputy);
    assertThatThrownBy(() -> KeyClient.enrol(leaked, operator.identity("mole")))
        .hasMessageContaining("has replaced it");
    KeyClient connected = new KeyClient(deputy, operator.url);
    connected.call(Route.STATUS, StatusRequest.getDefaultInstance());
    operator.keys("revoke", "deputy", "--role", "operator").expect(0);
    assertThatThrownBy(() -> connected.call(Route.STATUS, StatusRequest.getDefaultInstance()))
        .hasMessageContaining("revoked");
    assertThat(operator.keys("revoke", "owner", "--role", "operator").expect(2).err())
        .contains("another operator");
  }

  @Test
  void anOversizedOrMeaninglessBodyIsRefusedAndTheServerGoesOn() throws Exception {
    List<X509Certificate> chain = certificatesIn(operator.identity("operator"));
    HttpClient stranger =
        HttpClient.newBuilder()
            .sslContext(
                Tls.context(
                    Tls.newKeyPair().getPrivate(), chain.subList(0, 1), chain.subList(1, 2)))
            .build();
    HttpClient anonymous = HttpClient.newBuilder().sslContext(trusting(chain.get(1))).build();
    byte[] large = new byte[5000];

    assertThat(post(anonymous, "enrol", HttpRequest.BodyPublishers.ofByteArray(large)))
        .startsWith("413");
    assertThat(
            post(
                anonymous,
                "enrol",
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large))))
        .startsWith("413");
    assertThat(post(anonymous, "enrol", HttpRequest.BodyPublishers.ofString("{}")))
        .startsWith("400");
    assertThat(post(anonymous, "enrol", HttpRequest.BodyPublishers.noBody()))
        .contains("400", "P-256");
    assertThat(post(anonymous, "status", HttpRequest.BodyPublishers.noBody())).startsWith("401");
    assertThat(post(anonymous, "nothing", HttpRequest.BodyPublishers.noBody())).startsWith("404");
    assertThatThrownBy(() -> post(stranger, "status", HttpRequest.BodyPublishers.noBody()))
        .as("the owner's certificate without its key")
        .isInstanceOf(IOException.class);
    operator.keys("status").expect(0);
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

  @Test
  void aRestoreRollsBackNeitherARevocationNorAnEpochsNumber() throws IOException {
    IdentityFolder stolen = operator.enrol("stolen");
    IdentityFolder mill = operator.enrol("mill");
    String unspent = operator.token("barn");
    Path backup = directory.resolve("backup.db");
    operator.keys("backup", backup).expect(0);
    operator.keys("revoke", "stolen", "--wait", "0s").expect(0);
    try (DeviceClient device = operator.open(mill)) {
      operator.awaitPhases("default", "retired", "active");
      device.flush();
    }
    operator.keys("destroy", "default", 1, "--wait", "0s").expect(0);
    app.publish("prices", List.of(), Long.MIN_VALUE);
    operator.stopServer();
    assertThat(operator.keys("restore", backup).expect(2).err()).contains("is sound");

    Files.writeString(operator.folder.resolve("store/keys.db"), "what a failing disk left of it");
    assertThat(operator.keys("serve").expect(2).err()).contains("damaged", "keys restore");
    assertThat(operator.keys("restore", backup).expect(0).out())
        .contains("The damaged store is now");

    operator.serve(unreachableKafka(), StoreFolder.CERTIFICATE_LIFETIME);
    assertRefused(stolen, Route.BUNDLE, BundleRequest.getDefaultInstance(), Reason.UNAVAILABLE);
    assertThat(operator.keys("enrol", "mole", "--role", "operator").expect(1).err())
        .contains("until it has read its ledger");
    operator.stopServer();
    operator.serve();
    assertRefused(stolen, Route.BUNDLE, BundleRequest.getDefaultInstance(), Reason.REVOKED);
    assertThatThrownBy(() -> DeviceClient.enrol(unspent, directory.resolve("barn")))
        .hasMessageContaining("ask for a new one");

    eventually(
        () ->
            assertThat(operator.keys("status").out())
                .contains("table 'prices' was published after the restored backup"));
    app.publish("prices", List.of(), Long.MIN_VALUE);
    operator.awaitPhases("default", "destroyed", "lost", "active");
    assertThat(trustedKeys().gone())
        .contains(bundleIn(stolen).keys().id(), bundleIn(mill).keys().id());
    operator.open(mill).close();
    eventually(() -> assertThat(bundleIn(mill).keys().epoch()).isEqualTo(3));
  }

  @Test
  void aRestoreDoesNotTakeAMissingLedgerForAnEmptyOne() throws Exception {
    Path backup = directory.resolve("backup.db");
    operator.keys("backup", backup).expect(0);
    operator.stopServer();
    try (Admin admin = operator.kafka.newAdmin()) {
      admin
          .deleteTopics(
              admin.listTopics().names().get().stream()
                  .filter(topic -> topic.contains("ledger"))
                  .toList())
          .all()
          .get();
    }
    Path store = operator.folder.resolve("store");
    PathUtils.deleteDirectory(store);
    operator.keys("restore", backup).expect(0);
    operator.serve();
    assertThat(operator.keys("status").expect(0).out()).contains("lacks the store's ledger");
    operator.keys("rotate").expect(1);

    operator.stopServer();
    PathUtils.deleteDirectory(store);
    operator.keys("restore", backup, "--without-ledger").expect(0);
    operator.serve();
    assertThat(operator.keys("rotate").expect(0).out()).contains("epoch 2");
  }

  @Test
  void aRevocationHoldsAtOnceThoughKafkaIsAwayAndIsFinishedLater() throws IOException {
    IdentityFolder stolen = operator.enrol("stolen");
    operator.stopServer();
    operator.serve(unreachableKafka(), StoreFolder.CERTIFICATE_LIFETIME);

    Call revoked = operator.keys("revoke", "stolen").expect(1);
    assertThat(revoked.err()).contains("its readings still count", "keeps trying");
    assertRefused(stolen, Route.BUNDLE, BundleRequest.getDefaultInstance(), Reason.REVOKED);

    operator.stopServer();
    operator.serve();
    operator.awaitPhases("default", "retired", "active");
    assertThat(operator.status().apps().get(0).revoked().get(0).cuts()).hasSize(2);
  }

  @Test
  void aSecondInitOrAnotherStoresAppIsRefused() throws IOException {
    assertThat(operator.keys("init").expect(2).err()).contains("holds a key store already");
    try (Operator other = newOperator(directory.resolve("elsewhere")).serve()) {
      assertThatThrownBy(() -> Deployment.forFiles(app.app(), other.site))
          .hasMessageContaining("whose keys this store lacks");
    }
  }

  private static Operator newOperator(Path folder) throws IOException {
    return new Operator(folder, KafkaAccess.at(kafka.bootstrapServers()), () -> null);
  }

  /** Nothing listens on the port of a broker's address once a socket of ours has let it go. */
  private static KafkaAccess unreachableKafka() throws IOException {
    try (var free = new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
      return new KafkaAccess(
          Map.of(
              "bootstrap.servers",
              "127.0.0.1:" + free.getLocalPort(),
              "max.block.ms",
              "200",
              "request.timeout.ms",
              "200",
              "default.api.timeout.ms",
              "200"));
    }
  }

  private <Q extends MessageLite> void assertRefused(
      IdentityFolder caller, Route<Q, ?> route, Q request, Reason reason) {
    assertThatThrownBy(() -> new KeyClient(caller, operator.url).call(route, request))
        .isInstanceOfSatisfying(
            KeyServiceException.class,
            e -> assertThat(e.reason()).as(e.getMessage()).isEqualTo(reason));
  }

  private TrustedBundle trustedKeys() {
    return new KeyFeed(operator.identity("trusted"), operator.url, app.plan().app()).current();
  }

  private String post(HttpClient client, String route, HttpRequest.BodyPublisher body)
      throws IOException, InterruptedException {
    HttpResponse<String> answer =
        client.send(
            HttpRequest.newBuilder(operator.url.resolve("/v1/" + route)).POST(body).build(),
            HttpResponse.BodyHandlers.ofString());
    return answer.statusCode() + " " + answer.body();
  }

  private static javax.net.ssl.SSLContext trusting(X509Certificate authority) throws Exception {
    var anchors = java.security.KeyStore.getInstance("JKS");
    anchors.load(null, null);
    anchors.setCertificateEntry("authority", authority);
    var trust = javax.net.ssl.TrustManagerFactory.getInstance("PKIX");
    trust.init(anchors);
    var context = javax.net.ssl.SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  private static List<X509Certificate> certificatesIn(IdentityFolder folder) throws Exception {
    String pem = Files.readString(folder.path().resolve("identity.pem"));
    return CertificateFactory.getInstance("X.509")
        .generateCertificates(
            new ByteArrayInputStream(
                pem.substring(pem.indexOf("-----BEGIN CERTIFICATE")).getBytes(UTF_8)))
        .stream()
        .map(X509Certificate.class::cast)
        .toList();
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

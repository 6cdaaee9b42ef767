package io.secstream.cli.internal.keys;

import static io.secstream.cli.internal.keys.Operator.bundleIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.command.Call;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.BundleRequest;
import io.secstream.protocol.internal.wire.RotateRequest;
import io.secstream.protocol.internal.wire.StatusRequest;
import io.secstream.protocol.internal.wire.TokenRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Who may call the key server, and for what. */
abstract class AccessRules extends KeyServerFixture {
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
}

package io.secstream.history.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.internal.key.share.EcElGamalRekeying;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.history.internal.HistoryRig.Engine;
import io.secstream.history.internal.form.PartForm;
import io.secstream.history.internal.form.ResultColumns;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.keys.ResultCipher;
import io.secstream.history.internal.service.HistoryServer;
import io.secstream.history.internal.service.Intake;
import io.secstream.history.internal.service.ServerCertificate;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.history.Passes;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.DropRequest;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.EntriesRequest;
import io.secstream.protocol.internal.wire.HistoryPass;
import io.secstream.protocol.internal.wire.HistoryPolicy;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.InventoryRequest;
import io.secstream.protocol.internal.wire.KeepRequest;
import io.secstream.protocol.internal.wire.KeptRow;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.RekeyRequest;
import io.secstream.protocol.internal.wire.SelectRequest;
import io.secstream.protocol.internal.wire.Signed;
import io.secstream.protocol.internal.wire.StoredPart;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service refuses by name, and changes nothing. */
class RefusalsTest {

  private static final InventoryRequest ALL = InventoryRequest.getDefaultInstance();

  private static HistoryRig rig;
  private static Owner owner;

  @BeforeAll
  static void store(@TempDir Path folder) {
    rig = new HistoryRig(folder, Engine.SQLITE, Scheme.EC_ELGAMAL, KeptResultsTest.APP);
    rig.send(List.of(Map.of("person", "ada", "ts", Ward.START, "kcal", 3)));
    rig.keeper().keep(List.of(KeptResultsTest.daily(0, "ada", 0, "3")), "1");
    rig.rotate();
    owner = rig.owner();
  }

  @AfterEach
  void allIsStillThere() {
    assertThat(HistoryRig.ask(owner, "SELECT SUM(kcal) FROM beats").rows()).containsExactly("3.00");
    assertThat(HistoryRig.ask(owner, "SELECT SUM(total) FROM daily").rows())
        .containsExactly("3.00");
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  void aCallWithoutAPass() throws Exception {
    HttpRequest post =
        HttpRequest.newBuilder(rig.address.url().resolve("/v1/inventory"))
            .POST(HttpRequest.BodyPublishers.noBody())
            .build();

    HttpResponse<String> response =
        HttpClient.newHttpClient().send(post, HttpResponse.BodyHandlers.ofString());

    assertThat(response.statusCode()).isEqualTo(401);
    assertThat(response.body()).contains("needs a pass");
  }

  @Test
  void aPassThatWasChangedOrHasExpired() throws Exception {
    Signed real = owner.refresh().getPass();
    Signed changed =
        real.toBuilder()
            .setMessage(
                HistoryPass.parseFrom(real.getMessage()).toBuilder()
                    .setKeyManager(true)
                    .build()
                    .toByteString())
            .build();
    Signed old =
        Passes.issue(
            "ward",
            Tls.newKeyPair(),
            System.currentTimeMillis() - Duration.ofMinutes(11).toMillis());

    assertThatThrownBy(() -> with(changed).call(HistoryRoute.INVENTORY, ALL))
        .hasMessageContaining("wrong signature");
    assertThatThrownBy(() -> with(old).call(HistoryRoute.INVENTORY, ALL))
        .hasMessageContaining("expired");
  }

  @Test
  void aStrangerSeesNothingAndChangesNothing() {
    HistoryClient stranger =
        with(Passes.forKeyManager("ward", Tls.newKeyPair(), System.currentTimeMillis()));

    assertThat(stranger.call(HistoryRoute.INVENTORY, ALL))
        .isEqualTo(Inventory.getDefaultInstance());
    assertThatThrownBy(
            () ->
                stranger.call(
                    HistoryRoute.ENTRIES, EntriesRequest.newBuilder().setShelf("beats").build()))
        .hasMessageContaining("no grant");
    assertThatThrownBy(
            () ->
                stranger.select(SelectRequest.newBuilder().setShelf("daily").build(), found -> {}))
        .hasMessageContaining("no grant");
    assertThatThrownBy(
            () ->
                stranger.call(
                    HistoryRoute.DROP,
                    DropRequest.newBuilder().setShelf("beats").setAll(true).build()))
        .hasMessageContaining("only the owner");
    assertThatThrownBy(
            () -> owner.service().call(HistoryRoute.POLICY, HistoryPolicy.getDefaultInstance()))
        .hasMessageContaining("only the key manager");
  }

  @Test
  void aRekeyTokenOfOtherKeys() {
    SecretBytes first = SecretBytes.random(32);
    SecretBytes second = SecretBytes.random(32);
    byte[] curve =
        EcElGamalRekeying.between(
                EcElGamalPrivateKey.derive(first), EcElGamalPrivateKey.derive(second))
            .toBytes();
    byte[] afgh = AfghPrivateKey.derive(first).moveTo(AfghPrivateKey.derive(second)).toBytes();

    assertThatThrownBy(() -> rekey("beats", curve))
        .hasMessageContaining("is not for these keys of 'beats'");
    assertThatThrownBy(() -> rekey("daily", afgh))
        .hasMessageContaining("is not for these keys of 'daily'");
    assertThatThrownBy(() -> rekey("daily", curve)).hasMessageContaining("AFGH");
  }

  @Test
  void anElementOutsideItsGroup() {
    Part part = owner.under(successorOf(partOf("daily").getPart()), partOf("daily").getPart());
    KeptRow row =
        KeptRow.newBuilder()
            .addAllValues(Literals.toWire(KeptResultsTest.daily(0, "bo", 0, "1").values()))
            .build();
    EncryptedReading sound = new ResultCipher(part).encrypt(row);

    for (int column : List.of(ResultColumns.CAPSULE, ResultColumns.FIRST_SUM)) {
      byte[] bytes = sound.getColumns(column).toByteArray();
      bytes[40] ^= 1;
      KeepRequest.Builder request = KeepRequest.newBuilder().setAfter("1").addParts(part);
      request
          .addResultsBuilder()
          .setEntry(sound.toBuilder().setColumns(column, ByteString.copyFrom(bytes)));

      assertThatThrownBy(() -> owner.service().call(HistoryRoute.KEEP, request.build()))
          .hasMessageContaining("column " + column)
          .hasMessageContaining("outside its group");
    }
  }

  @Test
  void aSelectionThatMissesAPartOrOverlapsItself() {
    SelectRequest.Builder request = SelectRequest.newBuilder().setShelf("beats");
    assertThatThrownBy(() -> owner.service().select(request.build(), found -> {}))
        .isInstanceOfSatisfying(
            HistoryException.class, e -> assertThat(e.problem()).isEqualTo(Problem.STALE));

    TimeSpan hour = TimeSpan.newBuilder().setUntilMillis(3_600_000).build();
    request
        .addLayoutsBuilder()
        .addSummed(hour)
        .addListed(hour)
        .addPartsBuilder()
        .setPart(partOf("beats").getId());
    assertThatThrownBy(() -> owner.service().select(request.build(), found -> {}))
        .hasMessageContaining("overlap");
  }

  @Test
  void anOperatorGetsNoKeyToQueryWith() {
    Owner operator = new Owner(rig.operator::call, "ward", rig.address);

    assertThatThrownBy(() -> HistoryRig.ask(operator, "SELECT SUM(kcal) FROM beats"))
        .hasMessageContaining("may not call 'history-key'");
  }

  @Test
  void plainHttpBeyondThisMachine() {
    assertThatThrownBy(() -> new HistoryAddress(URI.create("http://history.example:7444"), null))
        .hasMessageContaining("https://");
    assertThatThrownBy(() -> new HistoryServer.Settings("0.0.0.0", 0, rig.signers, null))
        .hasMessageContaining("needs a certificate");
  }

  @Test
  void overTlsOnlyWithATrustedCertificate(@TempDir Path folder) throws Exception {
    KeyPair pair = Tls.newKeyPair();
    X500Name name = new X500Name("CN=history");
    Instant now = Instant.now();
    byte[] certificate =
        new JcaX509v3CertificateBuilder(
                name,
                BigInteger.ONE,
                Date.from(now.minusSeconds(60)),
                Date.from(now.plusSeconds(600)),
                name,
                pair.getPublic())
            .addExtension(
                Extension.subjectAlternativeName,
                false,
                new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()))
            .getEncoded();
    Path chain = pem(folder.resolve("chain.pem"), "CERTIFICATE", certificate);
    ServerCertificate own =
        new ServerCertificate(
            chain, pem(folder.resolve("key.pem"), "PRIVATE KEY", pair.getPrivate().getEncoded()));

    try (HistoryServer server =
        new HistoryServer(
            rig.database,
            Intake.NONE,
            new HistoryServer.Settings("127.0.0.1", 0, rig.signers, own),
            Clock.systemUTC())) {
      Function<Path, Owner> trusting =
          authority ->
              new Owner(
                  rig.trusted::call, "ward", new HistoryAddress(server.localUrl(), authority));

      assertThat(HistoryRig.ask(trusting.apply(chain), "SELECT kcal FROM beats").rows())
          .containsExactly("3.00");
      assertThatThrownBy(() -> HistoryRig.ask(trusting.apply(null), "SELECT kcal FROM beats"))
          .hasMessageContaining("no certificate that is trusted");
    }
  }

  private static Path pem(Path file, String type, byte[] content) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(type, Base64.getMimeEncoder().encodeToString(content), type));
  }

  private static void rekey(String shelf, byte[] token) {
    StoredPart from = partOf(shelf);
    owner
        .service()
        .call(
            HistoryRoute.REKEY,
            RekeyRequest.newBuilder()
                .setFrom(from.getId())
                .setTo(owner.under(successorOf(from.getPart()), from.getPart()))
                .putTokens(PartForm.of(from.getPart()).summed().get(0), ByteString.copyFrom(token))
                .build());
  }

  private static long successorOf(Part part) {
    return owner.known().getKeysList().stream()
        .filter(key -> key.getKey() == part.getKey())
        .findFirst()
        .orElseThrow()
        .getSuccessor();
  }

  private static StoredPart partOf(String shelf) {
    return rig.parts().stream()
        .filter(part -> part.getPart().getShelf().equals(shelf))
        .findFirst()
        .orElseThrow();
  }

  private static HistoryClient with(Signed pass) {
    return new HistoryClient(rig.address, () -> pass);
  }
}

package io.secstream.cli.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.history.Passes;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.Blob;
import io.secstream.protocol.internal.wire.HistoryKeyReply;
import io.secstream.protocol.internal.wire.HistoryKeyRequest;
import io.secstream.protocol.internal.wire.HistoryKeyState;
import io.secstream.protocol.internal.wire.HistoryReply;
import io.secstream.protocol.internal.wire.KeptField;
import io.secstream.protocol.internal.wire.Signed;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/**
 * The keys that history's readers and writers get, from a key server that has no history service.
 */
abstract class HistoryKeyRules extends KeyServerFixture {
  private static final String KEPT = "history:\n  readings: {retention: 400d}\n  hourly: {}\n";

  @Override
  String appFile() {
    return Meters.app(Meters.HOURLY) + KEPT;
  }

  @Test
  void rekeyedReadingsAreUnderKeysThatNoDeviceHas() throws IOException {
    DeviceBundle device = Operator.bundleIn(operator.enrol("mill"));
    DeviceContract contract = app.plan().contract("readings");
    HistoryKeyRequest.Builder request =
        keyOf(device.keys().id()).setContract(Contracts.id(contract));

    HistoryKeyReply own = open(request);
    HistoryKeyReply rekeyed = open(request.setRekeyed(true));

    assertThat(keysIn(own).material()).containsOnlyKeys(contract.keyFamilies());
    assertThat(trustedKeys().keySets().get(0).material())
        .containsAllEntriesOf(keysIn(own).material());
    assertThat(keysIn(rekeyed).material())
        .containsOnlyKeys(contract.keyFamilies())
        .allSatisfy((family, key) -> assertThat(key).isNotEqualTo(keysIn(own).get(family)));
    assertThat(rekeyed.getPublicKeys()).isNotEqualTo(own.getPublicKeys());
    assertThat(PublicKeySet.parseBundle(own.getPublicKeys().toByteArray()).get(0).paillierKeys())
        .isNotEmpty();
    assertThat(TrustedBundle.parse(secretOf(open(keyOf(0).setContract(1)))).keySets()).isEmpty();
    assertRefused(
        operator.identity("operator"), Route.HISTORY_KEY, request.build(), Reason.FORBIDDEN);
    assertThatThrownBy(() -> open(request.clone().setKey(5)))
        .hasMessageContaining("no key set 0000000000000005");
    assertThatThrownBy(() -> open(request.clone().setContract(5)))
        .hasMessageContaining("never kept contract");
    assertThatThrownBy(() -> open(keyOf(5))).hasMessageContaining("no scope key");
    operator.stopServer();
    operator.keys("recover").expect(0);
    operator.serve();
    assertThat(open(request)).isEqualTo(rekeyed);
    assertThat(operator.status().apps().get(0).scopes().get(0).keys())
        .as("the owner's lost certificate is revoked")
        .extracting(KeyStatus.ScopeKey::exposed)
        .containsExactly(true, false);
  }

  @Test
  void aRevocationExposesWhatWasHeldAndARoutineRotationNothing() throws IOException {
    operator.enrol("stolen");
    operator.token("spare", "--role", "trusted");
    operator.keys("revoke", "stolen", "--wait", "0s").expect(0);
    assertThat(operator.keys("rotate", "--wait", "0s").expect(0).out())
        .contains("Scope 'hourly' is at key 2.");

    HistoryReply routine = history();
    assertThat(routine.getKeysList())
        .extracting(
            HistoryKeyState::getLabel, HistoryKeyState::getExposed, HistoryKeyState::getSuccessor)
        .containsExactly(
            tuple("epoch 1 of group default", true, routine.getKeys(2).getKey()),
            tuple("epoch 2 of group default", false, routine.getKeys(2).getKey()),
            tuple("epoch 3 of group default", false, routine.getKeys(2).getKey()),
            tuple("key 1 of scope 'hourly'", false, routine.getScopes(0).getKey()),
            tuple("key 2 of scope 'hourly'", false, routine.getScopes(0).getKey()));
    assertThat(
            AfghPrivateKey.parse(secretOf(open(keyOf(routine.getScopes(0).getKey()))))
                .publicKey()
                .toBytes())
        .isEqualTo(routine.getScopes(0).getPublicKey().toByteArray());

    operator.keys("revoke", "spare", "--role", "trusted").expect(0);

    assertThat(history().getKeysList())
        .filteredOn(key -> !key.getExposed())
        .extracting(HistoryKeyState::getLabel)
        .containsExactly("key 3 of scope 'hourly'");
    assertThat(operator.keys("status").expect(0).out())
        .contains("retired, exposed", "2 exposed scope keys");
    assertThat(operator.keys("audit").expect(0).out())
        .contains("make-scope-key", "key 3 of scope 'hourly'");
    operator.keys("rotate", "--all", "--every", "1s").expect(0);
    Operator.eventually(
        () ->
            assertThat(operator.status().apps().get(0).scopes().get(0).keys())
                .hasSizeGreaterThan(3));
  }

  @Test
  void whatWasEverKeptOutlivesAnUpgradeAndARestoreAndHoldsUpADestruction() throws IOException {
    Path backup = directory.resolve("backup.db");
    operator.keys("backup", backup).expect(0);
    long first = history().getScopes(0).getKey();
    HistoryPlan.Stored reindexed = new HistoryPlan.Stored("meter", 0, HistoryPlan.Index.MOPE, "");
    HistoryPlan.KeptStream readings =
        new HistoryPlan.KeptStream("readings", Duration.ZERO, List.of(reindexed));
    HistoryPlan.KeptStream offers = new HistoryPlan.KeptStream("offers", Duration.ZERO, List.of());
    upgrade(2, new HistoryPlan(List.of(readings, offers), app.plan().history().results()));
    operator.keys("rotate", "--wait", "0s").expect(0);
    long second = history().getScopes(0).getKey();
    upgrade(3, HistoryPlan.NONE);

    assertThat(history().getScopesList()).isEmpty();
    assertThat(
            operator.keys("destroy", "--retired", "--abandon-late", "--wait", "0s").expect(1).err())
        .contains(
            "epoch 1 of group default is still needed",
            "key 1 of scope 'hourly' is still needed",
            "no address of a history service");
    operator.stopServer();
    PathUtils.deleteDirectory(operator.folder.resolve("store"));
    operator.keys("restore", backup).expect(0);
    operator.serve();

    assertThat(history().getContractsList())
        .extracting(kept -> kept.getContract().getStream())
        .containsExactly("readings", "offers");
    assertThat(history().getContracts(0).getFieldsList())
        .extracting(KeptField::getIndex)
        .containsExactly(KeptField.Index.MOPE);
    assertThat(operator.status().apps().get(0).scopes().get(0).keys())
        .extracting(
            KeyStatus.ScopeKey::number, KeyStatus.ScopeKey::phase, KeyStatus.ScopeKey::exposed)
        .containsExactly(
            tuple(1, "retired", true), tuple(2, "lost", false), tuple(3, "active", false));
    assertThat(open(keyOf(first)).getSecret()).isNotEmpty();
    assertThatThrownBy(() -> open(keyOf(second)))
        .hasMessageContaining("key 2 of scope 'hourly' is lost");
  }

  @Test
  void anOperatorGetsNoPassByAskingForASignature() {
    Signed pass =
        Passes.forKeyManager(app.plan().app(), Tls.newKeyPair(), System.currentTimeMillis());
    ByteString signedBytes =
        ByteString.copyFromUtf8("secstream/" + Passes.PURPOSE + "\0").concat(pass.getMessage());

    assertRefused(
        operator.identity("operator"),
        Route.SIGN,
        Blob.newBuilder().setData(signedBytes).build(),
        Reason.FORBIDDEN);
  }

  private void upgrade(int version, HistoryPlan history) {
    Lineage lineage =
        new Lineage(version, List.of(), List.of(), Map.of(), List.of(), Long.MIN_VALUE, Map.of());
    String plan = PlanJson.write(app.plan().keeping(history).with(lineage));
    operator
        .site
        .keys()
        .call(Route.UPGRADE, app.describe().getDefinition().toBuilder().setPlan(plan).build());
  }

  private HistoryReply history() {
    return operator.site.keys().call(Route.HISTORY, AppRequest.getDefaultInstance());
  }

  private HistoryKeyReply open(HistoryKeyRequest.Builder request) {
    return new KeyClient(operator.identity("trusted"), operator.url)
        .call(Route.HISTORY_KEY, request.build());
  }

  private static HistoryKeyRequest.Builder keyOf(long id) {
    return HistoryKeyRequest.newBuilder().setKey(id);
  }

  private static SecretBytes secretOf(HistoryKeyReply reply) {
    return SecretBytes.copyOf(reply.getSecret().toByteArray());
  }

  private static HeldKeys keysIn(HistoryKeyReply reply) {
    return TrustedBundle.parse(secretOf(reply)).keySets().get(0);
  }
}

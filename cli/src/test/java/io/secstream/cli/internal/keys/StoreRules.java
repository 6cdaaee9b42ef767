package io.secstream.cli.internal.keys;

import static io.secstream.cli.internal.keys.Operator.bundleIn;
import static io.secstream.cli.internal.keys.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.run.Deployment;
import io.secstream.device.DeviceClient;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.BundleRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

/** Making a store, and bringing one back from a backup. */
abstract class StoreRules extends KeyServerFixture {
  @Test
  void aSecondInitOrAnotherStoresAppIsRefused() throws IOException {
    assertThat(operator.keys("init").expect(2).err()).contains("holds a key store already");
    try (Operator other = newOperator(directory.resolve("elsewhere")).serve()) {
      assertThatThrownBy(() -> Deployment.forFiles(app.app(), other.site))
          .hasMessageContaining("whose keys this store lacks");
    }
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
}

package io.secstream.cli.internal.keys;

import static io.secstream.cli.internal.keys.Operator.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import io.secstream.cli.internal.Main;
import io.secstream.cli.internal.command.Call;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.internal.key.share.CapsuleKey;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.Capsule;
import io.secstream.crypto.internal.share.ShareToken;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.rekey.Rekeying;
import io.secstream.history.internal.results.ResultKeeper;
import io.secstream.history.internal.share.Recipient;
import io.secstream.history.internal.store.HistoryWriter;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.history.KeptContracts;
import io.secstream.protocol.internal.history.Passes;
import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.RecipientKey;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.Entries;
import io.secstream.protocol.internal.wire.EntriesRequest;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.GroupName;
import io.secstream.protocol.internal.wire.GroupPosting;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.HistoryKeyRequest;
import io.secstream.protocol.internal.wire.HistoryPolicy;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.InventoryRequest;
import io.secstream.protocol.internal.wire.Nothing;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ShelfPolicy;
import io.secstream.protocol.internal.wire.Signed;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/** Grants and groups, through the commands. The tests keep what a curious cloud would. */
abstract class SharingRules extends SharingFixture {
  @Test
  void aRecipientReadsTheGrantedScopeAndNoOther() throws IOException {
    makeKeys("lee");
    keep("hourly", 0, "mill", 11);
    operator.keys("rotate", "--wait", "0s").expect(0);
    keep("hourly", 1, "=mill\033[2J", -5);
    keep("private", 0, "mill", 99);
    assertThat(as("lee", "read", "hourly").expect(2).err()).contains("no grant for 'hourly'");

    assertThat(operator.share("grant", name(), "hourly", "--to", card("lee")).expect(0).out())
        .contains(key("lee").card().fingerprint());

    assertThat(totalsFor("lee")).containsExactly(11, -5);
    assertThat(totalsFor("lee", "--from", "2025-01-06T00:00:01Z")).containsExactly(-5);
    assertThat(totalsFor("lee", "--to", "2025-01-06T01:00")).containsExactly(11);
    assertThat(as("lee", "read", "hourly").expect(0).out())
        .contains("window_start", "mill")
        .doesNotContain("\033");
    as("lee", "read", "hourly", "--out", directory.resolve("rows.csv")).expect(0);
    assertThat(directory.resolve("rows.csv")).content().contains(",'=mill");
    Call sum =
        as("lee", "read", "hourly", "--json", "--sql", "SELECT SUM(total) AS total FROM hourly")
            .expect(0);
    assertThat(sum.out()).isEqualToIgnoringNewLines("{\"total\":6}");
    assertThat(sum.err()).contains("0 entries were opened");
    assertThat(as("lee", "read", "private").expect(2).err()).contains("no grant for 'private'");
    as("lee", "read", "readings").expect(2);
    as("lee", "read", "hourly", "--sql", "SELECT total FROM private").expect(2);
    assertThat(openedBy(key("lee").opening(), tokens(), "hourly")).containsExactly(11, -5);
    assertThat(openedBy(key("lee").opening(), tokens(), "private")).isEmpty();
    assertThat(policy().getShelvesList())
        .extracting(
            ShelfPolicy::getShelf, shelf -> Duration.ofMillis(shelf.getRetentionMillis()).toDays())
        .containsExactly(tuple("hourly", 36_500L), tuple("private", 0L), tuple("readings", 0L));
    assertThat(operator.share("grant", name(), "readings", "--to", card("lee")).expect(2).err())
        .contains("it keeps hourly, private");
    assertThat(operator.share("list", name()).expect(0).out())
        .containsPattern("hourly +lee")
        .containsPattern("private +\\(nobody\\)");
    assertTokensGoOneWayAndOneHop(key("lee").opening());

    // With a token of the other scope in the cloud, each key still opens its own scope alone.
    makeKeys("kim");
    operator.share("grant", name(), "private", "--to", card("kim")).expect(0);
    assertThat(openedBy(key("kim").opening(), tokens(), "private")).containsExactly(99);
    assertThat(openedBy(key("kim").opening(), tokens(), "hourly")).isEmpty();
    assertThat(openedBy(key("lee").opening(), tokens(), "private")).isEmpty();

    assertThat(rekey()).as("no key is exposed").isNotEmpty().allMatch(Rekeying.Outcome::inPlace);
    assertThat(totalsFor("lee")).containsExactly(11, -5);
    assertPassesServeOneAppAndOneStanding();
  }

  private void assertPassesServeOneAppAndOneStanding() throws IOException {
    long now = System.currentTimeMillis();
    InventoryRequest hourly = InventoryRequest.newBuilder().setShelf("hourly").build();
    Function<Signed, Inventory> showing =
        pass -> new HistoryClient(address, () -> pass).call(HistoryRoute.INVENTORY, hourly);
    RecipientKey lee = key("lee");

    assertThat(showing.apply(lee.pass(name(), now)).getPartsList()).isNotEmpty();
    assertThatThrownBy(() -> showing.apply(lee.pass("other", now)))
        .hasMessageContaining("no grant");
    assertThatThrownBy(() -> showing.apply(lee.pass(name(), now + Duration.ofDays(1).toMillis())))
        .hasMessageContaining("from the future");
    assertThatThrownBy(() -> showing.apply(lee.card().signed()))
        .hasMessageContaining("wrong signature");
    assertThatThrownBy(() -> showing.apply(Passes.issue(name(), Tls.newKeyPair(), now)))
        .hasMessageContaining("give it the present signers.pem");
  }

  private void assertTokensGoOneWayAndOneHop(AfghPrivateKey lee) throws IOException {
    Entries served =
        clientOf("lee")
            .call(
                HistoryRoute.ENTRIES,
                EntriesRequest.newBuilder().setShelf("hourly").setLimit(1).build());
    byte[] reencrypted = served.getEntries(0).getReading().getColumns(0).toByteArray();
    ShareToken onward = lee.shareWith(RecipientKey.random("kim").card().publicKey());
    assertThatThrownBy(
            () -> onward.share(AfghCiphertext.parse(lee.publicKey(), Capsule.RANGE, reencrypted)))
        .hasMessageContaining("cannot be shared or re-keyed again");

    AfghPrivateKey scope = owner().ofResults(served.getParts(0).getPart()).key();
    ShareToken token = tokens().get(0);
    CapsuleKey lees = CapsuleKey.random(lee.publicKey());
    assertThat(token.owner()).isEqualTo(scope.publicKey());
    assertThat(
            scope.open(
                token.share(
                    AfghCiphertext.parse(token.owner(), Capsule.RANGE, lees.capsule().toBytes()))))
        .isNotEqualTo(lees.secret());
  }

  @Test
  void afterARevocationNeitherTheKeyNorTheOldTokenOpensAResult() throws Exception {
    makeKeys("lee", "kim");
    operator.share("grant", name(), "hourly", "--to", card("lee")).expect(0);
    operator.share("grant", name(), "hourly", "--to", card("kim")).expect(0);
    keep("hourly", 0, "mill", 11);
    StringWriter followed = new StringWriter();
    Future<Integer> follower =
        CompletableFuture.supplyAsync(
            () ->
                Main.execute(
                    new PrintWriter(followed),
                    new PrintWriter(followed),
                    "share",
                    "read",
                    name(),
                    "hourly",
                    "--follow",
                    "--key=" + directory.resolve("lee"),
                    "--url=" + address.url()));
    eventually(() -> assertThat(followed.toString()).contains("\"total\":11"));
    keep("hourly", 1, "mill", 12);
    keep(revision("hourly", 0, "mill", 1, List.of()));
    eventually(
        () ->
            assertThat(followed.toString())
                .contains("\"total\":12", "\"revision\":1,\"withdrawn\":true"));
    List<ShareToken> kept = new ArrayList<>(tokens());
    AfghPrivateKey lee = key("lee").opening();
    assertThat(openedBy(lee, kept, "hourly")).containsExactly(12);

    ResultKeeper running = keeper();
    running.keep(List.of(totalOf("hourly", 1, "mill", 12)), "");
    // As if a store since lost had sent it, by a clock that was ahead.
    HistoryPolicy ahead =
        policy().toBuilder()
            .setSerial(policy().getSerial() + Duration.ofDays(1).toMillis())
            .build();
    new HistoryWriter(database, name(), Clock.systemUTC())
        .revise("policy", stored -> ahead.toByteString());

    // A host without a trusted certificate cannot re-key.
    Path aside =
        Files.move(
            operator.identity("trusted").path().resolve("identity.pem"),
            directory.resolve("aside"));
    assertThat(operator.share("revoke", name(), "hourly", "--from", "lee").expect(0).out())
        .contains("is at key 2", "history rekey " + name());
    Files.move(aside, operator.identity("trusted").path().resolve("identity.pem"));
    as("lee", "read", "hourly").expect(2);
    running.keep(List.of(totalOf("hourly", 2, "mill", 13)), "");
    kept.addAll(tokens());

    assertThat(follower.get(1, TimeUnit.MINUTES)).isEqualTo(2);
    assertThat(followed.toString()).contains("has been revoked").doesNotContain("\"total\":13");
    assertThat(openedBy(lee, kept, "hourly")).containsExactly(12);
    assertThat(openedBy(key("kim").opening(), kept, "hourly")).containsExactly(12, 13);
    assertThat(totalsFor("kim")).containsExactly(12, 13);

    assertThat(operator.keys("destroy", "--retired").expect(1).err())
        .contains("key 1 of scope 'hourly'", "2 results of 'hourly' in history");
    assertThat(rekey()).isNotEmpty().noneMatch(Rekeying.Outcome::inPlace);
    assertThat(openedBy(lee, kept, "hourly")).isEmpty();
    assertThat(operator.keys("destroy", "--retired").expect(0).out())
        .contains("Destroyed key 1 of scope 'hourly'");
    assertThat(totalsFor("kim")).containsExactly(12, 13);

    assertThat(operator.share("revoke", name(), "hourly", "--from", "kim").expect(0).out())
        .contains("Encrypted 3 stored results anew");
    assertThat(openedBy(key("kim").opening(), kept, "hourly")).isEmpty();
    assertThat(operator.share("revoke", name(), "hourly", "--from", "kim").expect(2).err())
        .contains("is not shared with 'kim'");
  }

  @Test
  void membersJoinAndLeaveWithoutTheOwnerAndTakeNoLaterKeyAlong() throws IOException {
    makeKeys("ann", "bo", "cy", "di");
    operator.share("group", "add", name(), "clinic", "--member", card("ann")).expect(0);
    operator.share("grant", name(), "hourly", "--group", "clinic").expect(0);
    keep("hourly", 0, "mill", 11);
    operator.stopServer();

    assertThat(as("bo", "join", "clinic", "--member", card("cy")).expect(2).err())
        .contains("no member of group 'clinic'");
    as("ann", "join", "clinic", "--member", card("bo")).expect(0);
    as("bo", "join", "clinic", "--member", card("cy")).expect(0);
    as("ann", "join", "clinic", "--member", card("di")).expect(0);
    assertThat(totalsFor("cy")).containsExactly(11);
    AfghPrivateKey first = groupKeyOf("bo");
    GroupPosting forBo = vouchOf("ann", "bo");
    GroupPosting.Builder forged = vouchOf("di", "cy").toBuilder();
    forged.getVouchBuilder().setSigner(key("ann").card().signer());
    assertThatThrownBy(() -> clientOf("di").call(HistoryRoute.POST, forged.build()))
        .hasMessageContaining("signature of the vouch is wrong");
    assertThatThrownBy(() -> clientOf("di").call(HistoryRoute.POST, vouchOf("di", "cy")))
        .hasMessageContaining("without the group's key");
    assertThatThrownBy(
            () -> clientOf("di").call(HistoryRoute.POSTINGS, Nothing.getDefaultInstance()))
        .hasMessageContaining("only the owner");

    assertThat(as("bo", "leave", "clinic").expect(0).out()).contains("So has 'cy'");
    as("bo", "read", "hourly").expect(2);
    as("cy", "read", "hourly").expect(2);
    assertThatThrownBy(() -> clientOf("di").call(HistoryRoute.POST, forBo))
        .hasMessageContaining("barred for good");
    List<ShareToken> kept = new ArrayList<>(tokens());
    operator.serve();
    eventually(
        () -> assertThat(AccessGraph.charterOf(policy().getGroups(0)).getKeyNumber()).isEqualTo(2));
    keep("hourly", 1, "mill", 12);
    kept.addAll(tokens());

    assertThat(openedBy(first, kept, "hourly")).containsExactly(11);
    assertThat(totalsFor("di")).containsExactly(11, 12);
    assertThat(operator.share("list", name()).out())
        .containsPattern("clinic +di +\\S+ +ann")
        .doesNotContainPattern("clinic +(bo|cy) ");

    // The cloud forgets all that members have posted.
    new HistoryWriter(database, name(), Clock.systemUTC())
        .revise("postings", stored -> ByteString.EMPTY);
    assertThat(as("ann", "join", "clinic", "--member", card("bo")).expect(2).err())
        .contains("barred for good");
    AfghPrivateKey second = groupKeyOf("di");
    assertThat(
            operator.share("group", "remove", name(), "clinic", "--member", "di").expect(0).out())
        .contains("Removed 'di'", "Encrypted 2 stored results");
    kept.addAll(tokens());
    as("di", "read", "hourly").expect(2);
    assertThat(openedBy(first, kept, "hourly")).isEmpty();
    assertThat(openedBy(second, kept, "hourly")).isEmpty();
    assertThat(totalsFor("ann")).containsExactly(11, 12);

    operator.share("grant", name(), "hourly", "--to", card("ann")).expect(0);
    assertThat(operator.share("revoke", name(), "hourly", "--group", "clinic").expect(0).out())
        .contains("'ann' still reads 'hourly'");
    assertThat(operator.keys("audit").expect(0).out())
        .containsPattern("join .*'di' .*vouched for by 'ann'")
        .containsPattern("leave .*group 'clinic', 'di'")
        .containsPattern("grant .*scope 'hourly', 'ann'")
        .containsPattern("unshare .*scope 'hourly', group 'clinic'");
  }

  @Test
  void storedReadingsAndASilentServiceHoldUpADestructionAndNothingElse() throws IOException {
    makeKeys("lee");
    operator.share("grant", name(), "hourly", "--to", card("lee")).expect(0);
    storeReadings(app.enrol("mill", "readings"));
    stopHistory();

    assertThat(operator.keys("rotate", "--wait", "0s").expect(0).out())
        .contains("epoch 2", "has yet to hear of it");
    assertThat(operator.share("revoke", name(), "hourly", "--from", "lee").expect(1).err())
        .contains("the key manager keeps trying");
    assertThat(operator.keys("destroy", "default", 1).expect(1).err())
        .contains("no history service answers");
    eventually(
        () ->
            assertThat(operator.status().warnings())
                .anyMatch(warning -> warning.startsWith("the history policy of app")));
    startHistory(address.url().getPort());

    eventually(() -> as("lee", "read", "hourly").expect(2));
    assertThat(operator.keys("destroy", "default", 1, "--abandon-late").expect(1).err())
        .contains(
            "2 readings of 'readings' in history; run 'secstream history rekey " + name() + "'");
    assertThat(operator.phases("default")).containsExactly("retired", "active");
    rekey();
    operator.keys("destroy", "default", 1).expect(0);
    assertThat(operator.status().warnings()).noneMatch(warning -> warning.contains("must wait"));
  }

  @Test
  void aRestoreBringsBackNoGrantNoMemberAndNoKey() throws IOException {
    makeKeys("lee", "kim", "ann", "bo", "new");
    operator.share("grant", name(), "hourly", "--to", card("lee")).expect(0);
    operator.share("grant", name(), "hourly", "--to", card("kim")).expect(0);
    operator.share("group", "add", name(), "clinic", "--member", card("ann")).expect(0);
    operator.share("group", "add", name(), "clinic", "--member", card("bo")).expect(0);
    operator.share("grant", name(), "hourly", "--group", "clinic").expect(0);
    Path backup = directory.resolve("backup.db");
    operator.keys("backup", backup).expect(0);
    List<ShareToken> kept = new ArrayList<>(tokens());
    AfghPrivateKey groupKey = groupKeyOf("bo");
    operator.share("grant", name(), "private", "--to", card("new")).expect(0);
    operator.share("revoke", name(), "hourly", "--from", "lee").expect(0);
    operator.share("group", "remove", name(), "clinic", "--member", "bo").expect(0);
    kept.addAll(tokens());
    operator.keys("destroy", "--retired").expect(0);

    // The file alone is put back, so only the ledger tells.
    operator.stopServer();
    Files.copy(
        backup, operator.folder.resolve("store/keys.db"), StandardCopyOption.REPLACE_EXISTING);
    long serial = policy().getSerial();
    operator.serve();
    eventually(() -> assertThat(policy().getSerial()).isGreaterThan(serial));
    keep("hourly", 0, "mill", 11);
    keep("private", 0, "mill", 99);
    kept.addAll(tokens());

    assertThat(totalsFor("kim")).containsExactly(11);
    assertThat(totalsFor("ann")).containsExactly(11);
    as("lee", "read", "hourly").expect(2);
    as("bo", "read", "hourly").expect(2);
    assertThat(openedBy(key("kim").opening(), kept, "hourly")).containsExactly(11);
    assertThat(openedBy(key("lee").opening(), kept, "hourly")).isEmpty();
    assertThat(openedBy(groupKey, kept, "hourly")).isEmpty();
    assertThat(openedBy(key("new").opening(), kept, "private")).isEmpty();
    assertThat(operator.status().apps().get(0).scopes().get(0).keys())
        .extracting(KeyStatus.ScopeKey::phase)
        .containsExactly("destroyed", "destroyed", "lost", "active");

    operator.stopServer();
    PathUtils.deleteDirectory(operator.folder.resolve("store"));
    operator.keys("restore", backup, "--without-ledger").expect(0);
    operator.serve();
    eventually(() -> assertThat(tokens()).isEmpty());
    assertThat(policy().getGroupsList()).isEmpty();
    assertThat(operator.status().apps().get(0).scopes())
        .flatMap(KeyStatus.Scope::keys)
        .filteredOn(key -> key.phase().equals("retired"))
        .allMatch(KeyStatus.ScopeKey::exposed)
        .isNotEmpty();
  }

  private List<Rekeying.Outcome> rekey() {
    return new Rekeying(owner(), false, false).run(shelf -> true, (done, total) -> {});
  }

  private AfghPrivateKey groupKeyOf(String member) throws IOException {
    return new Recipient(key(member), name(), address, Clock.systemUTC()).ofScope("hourly").key();
  }

  private GroupPosting vouchOf(String member, String newcomer) throws IOException {
    GroupName group = AccessGraph.charterOf(policy().getGroups(0)).getGroup();
    return GroupPosting.newBuilder()
        .setGroup("clinic")
        .setVouch(key(member).vouch(group, key(newcomer).card()))
        .build();
  }

  private void storeReadings(DeviceBundle device) throws IOException {
    Owner owner = owner();
    Part part =
        Part.newBuilder()
            .setShelf("readings")
            .setKey(device.keys().id())
            .setReadings(KeptContracts.layoutOf(owner.contracts().get(0)))
            .build();
    HistoryKeyRequest request =
        HistoryKeyRequest.newBuilder()
            .setKey(part.getKey())
            .setContract(part.getReadings().getContract().getId())
            .build();
    ByteString publicKeys =
        new KeyClient(operator.identity("trusted"), operator.url)
            .call(Route.HISTORY_KEY, request)
            .getPublicKeys();
    HistoryBatch.Builder batch =
        HistoryBatch.newBuilder().setVersion(1).setPart(part.toBuilder().setPublicKeys(publicKeys));
    for (int minute = 0; minute < 2; minute++) {
      batch.addReadings(
          Envelope.parseFrom(Meters.encrypt(device, minute, 7).envelope()).getReading());
    }
    new HistoryWriter(database, name(), Clock.systemUTC()).store(List.of(batch.build()), "", "");
  }
}

package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.keymanager.internal.AppKeys;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.wire.GroupChange;
import io.secstream.protocol.internal.wire.GroupCharter;
import io.secstream.protocol.internal.wire.GroupName;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.StoredGrant;
import io.secstream.protocol.internal.wire.StoredRecipientGroup;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The groups of recipients, each with its key and its verified graph. Use it within the store's
 * lock.
 */
record RecipientGroups(KeyStore store, Scopes scopes, Grants grants) {
  private static final int ID_BYTES = 16;

  /** A group's next key. Make it outside the store's lock. */
  record FreshKey(ByteString secret, ByteString publicKey) {
    static FreshKey random() {
      ByteString secret = App.randomBytes(AppKeys.SECRET_BYTES);
      return new FreshKey(
          secret,
          ByteString.copyFrom(AfghPrivateKey.derive(App.secret(secret)).publicKey().toBytes()));
    }
  }

  static String nameOf(StoredRecipientGroup group) {
    return group.getCharter().getGroup().getName();
  }

  static AccessGraph graphOf(StoredRecipientGroup group) {
    return AccessGraph.known(group.getCharter(), group.getVouchesList());
  }

  /** One without members, which is not stored yet. */
  static StoredRecipientGroup empty(String app, String name, FreshKey key) {
    return StoredRecipientGroup.newBuilder()
        .setSecret(key.secret())
        .setCharter(
            GroupCharter.newBuilder()
                .setVersion(Format.GROUP_CHARTER.version())
                .setGroup(
                    GroupName.newBuilder()
                        .setApp(app)
                        .setName(name)
                        .setId(App.randomBytes(ID_BYTES)))
                .setKeyNumber(1)
                .setPublicKey(key.publicKey()))
        .build();
  }

  List<StoredRecipientGroup> of(String app) {
    return store
        .all(Kind.RECIPIENT_GROUP)
        .filter(group -> group.getCharter().getGroup().getApp().equals(app))
        .sorted(Comparator.comparing(RecipientGroups::nameOf))
        .toList();
  }

  Optional<StoredRecipientGroup> find(String app, String name) {
    return store.find(Kind.RECIPIENT_GROUP, app, name);
  }

  StoredRecipientGroup require(String app, String name) {
    return find(app, name)
        .orElseThrow(
            () ->
                Reason.NOT_FOUND.because(
                    "app %s has no group of recipients '%s'; 'secstream share group add' makes one"
                        .formatted(app, name)));
  }

  /** Stores a graph that nobody has left. */
  void grow(StoredRecipientGroup group, AccessGraph graph, String actor) {
    put(group, group.toBuilder().setCharter(graph.charter()), graph, actor);
  }

  /**
   * Stores a graph under a new key, and moves every scope of the group to a fresh one. Returns
   * those scopes' keys.
   */
  List<StoredScopeKey> rekey(
      StoredRecipientGroup group, AccessGraph graph, FreshKey key, String actor) {
    int number = group.getCharter().getKeyNumber() + 1;
    String app = group.getCharter().getGroup().getApp();
    put(
        group,
        group.toBuilder()
            .setSecret(key.secret())
            .setCharter(
                graph.charter().toBuilder().setKeyNumber(number).setPublicKey(key.publicKey())),
        graph,
        actor);
    store.audit(
        actor, "make-group-key", app, "key %d of group '%s'".formatted(number, nameOf(group)));
    List<StoredScopeKey> fresh = new ArrayList<>();
    for (StoredGrant grant : grants.of(app)) {
      if (grant.getGroup().equals(nameOf(group))) {
        scopes.leaveBehind(app, grant.getScope(), actor).ifPresent(fresh::add);
      }
    }
    return fresh;
  }

  void record(StoredRecipientGroup group, List<ByteString> departed) {
    scopes
        .ledger()
        .accept(
            LedgerEntry.newBuilder()
                .setGroupChange(
                    GroupChange.newBuilder()
                        .setGroup(group.getCharter().getGroup())
                        .setRevision(group.getRevision())
                        .setKeyNumber(group.getCharter().getKeyNumber())
                        .addAllDeparted(departed)));
  }

  private void put(
      StoredRecipientGroup before,
      StoredRecipientGroup.Builder next,
      AccessGraph graph,
      String actor) {
    store.put(
        next.clearVouches().addAllVouches(graph.vouches()).setRevision(before.getRevision() + 1));
    Set<ByteString> barred = Set.copyOf(before.getCharter().getDepartedList());
    record(
        next.build(),
        graph.charter().getDepartedList().stream().filter(key -> !barred.contains(key)).toList());
    AccessGraph earlier = graphOf(before);
    audit(graph, earlier, "join", actor);
    audit(earlier, graph, "leave", actor);
  }

  private void audit(AccessGraph with, AccessGraph without, String action, String actor) {
    for (Card member : with.members()) {
      if (!without.has(member.signer())) {
        // The graph forgets a vouch once either side has left.
        String vouchers =
            with.vouchersOf(member).stream()
                .map(voucher -> ", vouched for by " + voucher)
                .limit(1)
                .collect(Collectors.joining());
        store.audit(
            actor,
            action,
            with.charter().getGroup().getApp(),
            "group '" + with.name() + "', " + member + vouchers);
      }
    }
  }
}

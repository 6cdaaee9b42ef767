package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.crypto.internal.key.share.AfghPrivateKey;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.keymanager.internal.authority.KeyPairs;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.history.Signatures;
import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.secret.GroupSeals;
import io.secstream.protocol.internal.wire.GroupGraph;
import io.secstream.protocol.internal.wire.HistoryPolicy;
import io.secstream.protocol.internal.wire.Nothing;
import io.secstream.protocol.internal.wire.ShelfGrant;
import io.secstream.protocol.internal.wire.ShelfPolicy;
import io.secstream.protocol.internal.wire.StoredGrant;
import io.secstream.protocol.internal.wire.StoredHistory;
import io.secstream.protocol.internal.wire.StoredRecipientGroup;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import io.secstream.protocol.internal.wire.StoredSettings;
import java.security.KeyPair;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/**
 * Tells the history service how long to keep each shelf, and who may read it. Calls do not wait for
 * each other: the serials put them in order.
 */
final class Policies {
  /** A service that has lost its database learns the policy again by then. */
  private static final Duration REPEAT = Duration.ofSeconds(30);

  private static final int ATTEMPTS = 4;

  /** Beyond any clock, and far from overflowing. */
  private static final long HIGHEST_SERIAL_BELIEVED = 1L << 60;

  /** All that a policy follows from. It holds no secret. */
  private record Facts(
      Map<String, Long> retentions,
      List<Long> keys,
      List<StoredGrant> grants,
      List<Long> revisions,
      int signer) {}

  private record Draft(
      Facts facts,
      long serial,
      Map<String, List<ScopeKey>> keys,
      List<StoredRecipientGroup> groups,
      StoredSettings settings) {}

  private record Issued(
      Facts facts, HistoryPolicy policy, long timeMillis, AtomicBoolean delivered) {}

  private final Parts parts;
  private final KeyStore store;
  private final Ledger ledger;
  private final Map<String, Issued> issued = new ConcurrentHashMap<>();

  Policies(Parts parts, Ledger ledger) {
    this.parts = parts;
    this.store = parts.store();
    this.ledger = ledger;
  }

  /** Returns once the service has the app's policy, if there is a service and a policy. */
  void deliver(App app) {
    if (!parts.history().isConfigured()
        || !store.call(() -> parts.shelves().hasKeptAnything(app.name()))) {
      return;
    }
    // A file that was put back may have grants that the ledger ends.
    ledger.catchUp();
    for (int attempt = 1; ; attempt++) {
      Issued current = current(app);
      try {
        if (!current.delivered().get()) {
          parts
              .history()
              .call(app.name(), HistoryRoute.POLICY, current.policy(), HistoryLink.PATIENCE);
          current.delivered().set(true);
        }
        return;
      } catch (HistoryException e) {
        if (e.problem() != Problem.STALE || attempt == ATTEMPTS) {
          throw e;
        }
        overtake(app);
        issued.remove(app.name(), current);
      }
    }
  }

  /** A restored store lacks the serials since its backup, and their clock may have been ahead. */
  private void overtake(App app) {
    long held =
        parts
            .history()
            .call(
                app.name(),
                HistoryRoute.POSTINGS,
                Nothing.getDefaultInstance(),
                HistoryLink.PATIENCE)
            .getPolicySerial();
    store.run(
        () -> {
          StoredHistory history = parts.shelves().of(app.name());
          if (held > history.getPolicySerial() && held <= HIGHEST_SERIAL_BELIEVED) {
            store.put(history.toBuilder().setPolicySerial(held));
          }
        });
  }

  /**
   * The same, after a change that stands in any case. Gives the reason if upkeep must try again.
   */
  Optional<String> offer(App app) {
    try {
      deliver(app);
      return Optional.empty();
    } catch (HistoryException | KeyServiceException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private Issued current(App app) {
    Optional<Issued> same =
        Optional.ofNullable(issued.get(app.name()))
            .filter(last -> last.facts().equals(store.call(() -> factsOf(app))));
    if (same.isPresent()
        && Math.abs(store.nowMillis() - same.get().timeMillis()) < REPEAT.toMillis()) {
      return same.get();
    }
    Draft draft = store.call(() -> draft(app));
    HistoryPolicy.Builder policy =
        same.filter(last -> last.facts().equals(draft.facts()))
            .map(last -> last.policy().toBuilder())
            .orElseGet(() -> policyOf(draft));
    Issued next =
        new Issued(
            draft.facts(),
            policy.setSerial(draft.serial()).build(),
            store.nowMillis(),
            new AtomicBoolean());
    issued.merge(
        app.name(),
        next,
        (one, other) -> one.policy().getSerial() > other.policy().getSerial() ? one : other);
    return next;
  }

  private Facts factsOf(App app) {
    return new Facts(
        new TreeMap<>(parts.shelves().of(app.name()).getRetentionMillisMap()),
        parts.scopes().live(app.name()).stream().map(StoredScopeKey::getId).toList(),
        parts.grants().of(app.name()),
        parts.recipientGroups().of(app.name()).stream()
            .map(StoredRecipientGroup::getRevision)
            .toList(),
        KeyPairs.last(store.settings().getSignersList()).getNumber());
  }

  /** By the clock, so that the policy of a restored store replaces those since its backup. */
  private Draft draft(App app) {
    StoredHistory history = parts.shelves().of(app.name());
    long serial = Math.max(history.getPolicySerial() + 1, store.nowMillis());
    store.put(history.toBuilder().setPolicySerial(serial));
    return new Draft(
        factsOf(app),
        serial,
        parts.scopes().live(app.name()).stream()
            .collect(
                Collectors.groupingBy(
                    StoredScopeKey::getScope,
                    Collectors.mapping(app::scopeKey, Collectors.toList()))),
        parts.recipientGroups().of(app.name()),
        store.settings());
  }

  private static HistoryPolicy.Builder policyOf(Draft draft) {
    HistoryPolicy.Builder policy =
        HistoryPolicy.newBuilder().setVersion(Format.HISTORY_POLICY.version());
    draft
        .facts()
        .retentions()
        .forEach(
            (shelf, retention) ->
                policy.addShelves(shelfOf(draft, shelf).setRetentionMillis(retention)));
    KeyPair signer = KeyPairs.signing(draft.settings().getSignersList());
    draft.groups().forEach(group -> policy.addGroups(graphOf(group, signer)));
    return policy;
  }

  private static ShelfPolicy.Builder shelfOf(Draft draft, String name) {
    ShelfPolicy.Builder shelf = ShelfPolicy.newBuilder().setShelf(name);
    for (StoredGrant grant : draft.facts().grants()) {
      if (grant.getScope().equals(name)) {
        ShelfGrant.Builder wire = shelf.addGrantsBuilder();
        if (grant.hasCard()) {
          wire.setRecipient(grant.getCard().getSigner());
        } else {
          wire.setGroup(grant.getGroup());
        }
        AfghPublicKey grantee =
            grant.hasCard()
                ? Card.known(grant.getCard()).publicKey()
                : groupKey(draft, grant.getGroup());
        for (ScopeKey key : draft.keys().getOrDefault(name, List.of())) {
          wire.addTokens(ByteString.copyFrom(key.key().shareWith(grantee).toBytes()));
        }
      }
    }
    return shelf;
  }

  private static AfghPublicKey groupKey(Draft draft, String name) {
    return draft.groups().stream()
        .filter(group -> RecipientGroups.nameOf(group).equals(name))
        .map(group -> AfghPublicKey.parse(group.getCharter().getPublicKey().toByteArray()))
        .findAny()
        .orElseThrow();
  }

  /** It seals the key to every member, whatever the one who vouched has sealed. */
  private static GroupGraph graphOf(StoredRecipientGroup group, KeyPair signer) {
    AfghPrivateKey key = AfghPrivateKey.derive(App.secret(group.getSecret()));
    GroupGraph.Builder graph =
        GroupGraph.newBuilder()
            .setCharter(Signatures.sign(AccessGraph.CHARTER, group.getCharter(), signer))
            .addAllVouches(group.getVouchesList());
    for (Card member : RecipientGroups.graphOf(group).members()) {
      graph.addKeys(
          GroupSeals.seal(group.getCharter(), key, member.publicKey()).setMember(member.signer()));
    }
    return graph.build();
  }
}

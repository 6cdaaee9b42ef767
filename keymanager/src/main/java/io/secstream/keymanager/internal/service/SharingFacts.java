package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.wire.GroupChange;
import io.secstream.protocol.internal.wire.GroupCharter;
import io.secstream.protocol.internal.wire.GroupName;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.StoredGrant;
import io.secstream.protocol.internal.wire.StoredRecipientGroup;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a store that was put back learns from the ledger about sharing. It gains no grant and no
 * member from there. Whatever it finds that it has missed gets a fresh key. Use it for one reading,
 * within the store's lock.
 */
final class SharingFacts {
  private record Scope(String app, String name) {}

  private final Parts parts;
  private final KeyStore store;
  private final Scopes scopes;
  private final Set<Scope> outdated = new LinkedHashSet<>();
  private final Map<GroupName, GroupChange.Builder> changes = new HashMap<>();
  private boolean erased;

  SharingFacts(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.scopes = parts.scopes();
  }

  /** Without a ledger, any grant or member of the backup may have been revoked since. */
  static void forgetGrantees(KeyStore store, Grants grants) {
    store
        .all(Kind.GRANT)
        .filter(grant -> !grant.getRevoked())
        .toList()
        .forEach(grant -> grants.end(grant, Caller.OWNER));
    store.all(Kind.RECIPIENT_GROUP).toList().forEach(store::remove);
  }

  void learn(LedgerEntry entry) {
    if (entry.hasScopeKey() && isKnown(entry.getScopeKey().getApp())) {
      learn(entry.getScopeKey());
    } else if (entry.hasGrant() && isKnown(entry.getGrant().getApp())) {
      learn(entry.getGrant());
    } else if (entry.hasExposure() && isKnown(entry.getExposure().getApp())) {
      parts.exposures().add(entry.getExposure().getApp(), entry.getExposure().getKeySetsList());
    } else if (entry.hasGroupChange()) {
      GroupChange fact = entry.getGroupChange();
      GroupChange.Builder all =
          changes.computeIfAbsent(fact.getGroup(), group -> GroupChange.newBuilder());
      all.setRevision(Math.max(all.getRevision(), fact.getRevision()))
          .setKeyNumber(Math.max(all.getKeyNumber(), fact.getKeyNumber()))
          .addAllDeparted(fact.getDepartedList());
    }
  }

  /** After a restore all keys are replaced, since the last facts may never have reached Kafka. */
  void conclude(boolean restored) {
    if (erased) {
      store.replaceWrappingKey();
    }
    for (App app : parts.registry().apps()) {
      Set<String> moved = new HashSet<>();
      for (StoredRecipientGroup group : parts.recipientGroups().of(app.name())) {
        catchUp(group, restored).forEach(key -> moved.add(key.getScope()));
      }
      Set<String> live = scopes.latest(app.name()).keySet();
      for (String scope : live) {
        if (!moved.contains(scope)
            && (restored || outdated.contains(new Scope(app.name(), scope)))) {
          scopes.leaveBehind(app.name(), scope, Caller.SERVER);
        }
      }
      Scopes.keptBy(app.plan()).stream()
          .filter(scope -> !live.contains(scope))
          .forEach(scope -> scopes.rotate(app.name(), scope, Caller.SERVER));
    }
  }

  /** For a Kafka that has lost the ledger. */
  void recordAll() {
    for (App app : parts.registry().apps()) {
      scopes.keys(app.name()).forEach(scopes::record);
      parts.exposures().record(app.name(), parts.registry().stored(app).getExposedKeySetsList());
      parts
          .recipientGroups()
          .of(app.name())
          .forEach(
              group -> parts.recipientGroups().record(group, group.getCharter().getDepartedList()));
    }
    store.all(Kind.GRANT).toList().forEach(parts.grants()::record);
  }

  private void learn(StoredScopeKey fact) {
    Optional<StoredScopeKey> known = scopes.find(fact.getApp(), fact.getId());
    boolean destroyed = fact.getPhase() == StoredScopeKey.Phase.DESTROYED;
    if (known.isEmpty()) {
      store.put(fact.toBuilder().setPhase(destroyed ? fact.getPhase() : StoredScopeKey.Phase.LOST));
      store.audit(Caller.SERVER, "lose", fact.getApp(), Scopes.label(fact));
      outdated.add(new Scope(fact.getApp(), fact.getScope()));
    } else if (destroyed && known.get().getPhase() != StoredScopeKey.Phase.DESTROYED) {
      scopes.erase(parts.registry().app(fact.getApp()), known.get(), Caller.SERVER);
      erased = true;
    }
  }

  /** One that the store lacks has had tokens, and nobody could revoke it now. */
  private void learn(StoredGrant fact) {
    Optional<StoredGrant> known = store.find(Kind.GRANT, Kind.hex(fact.getId()));
    if (known.isEmpty() || (fact.getRevoked() && !known.get().getRevoked())) {
      parts.grants().end(fact, Caller.SERVER);
      outdated.add(new Scope(fact.getApp(), fact.getScope()));
    }
  }

  private List<StoredScopeKey> catchUp(StoredRecipientGroup group, boolean restored) {
    GroupCharter charter = group.getCharter();
    GroupChange.Builder facts = changes.getOrDefault(charter.getGroup(), GroupChange.newBuilder());
    if (!restored
        && facts.getRevision() <= group.getRevision()
        && Set.copyOf(charter.getDepartedList()).containsAll(facts.getDepartedList())) {
      return List.of();
    }
    StoredRecipientGroup latest =
        group.toBuilder()
            .setRevision(Math.max(group.getRevision(), facts.getRevision()))
            .setCharter(
                charter.toBuilder()
                    .setKeyNumber(Math.max(charter.getKeyNumber(), facts.getKeyNumber())))
            .build();
    return parts
        .recipientGroups()
        .rekey(
            latest,
            RecipientGroups.graphOf(latest).without(facts.getDepartedList()),
            RecipientGroups.FreshKey.random(),
            Caller.SERVER);
  }

  private boolean isKnown(String app) {
    return store.find(Kind.APP, app).isPresent();
  }
}

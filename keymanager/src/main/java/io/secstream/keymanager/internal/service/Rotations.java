package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.AppKeys;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.RotateRequest;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredEpoch.Phase;
import io.secstream.protocol.internal.wire.StoredGroup;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/**
 * Takes groups through prepare, activate and retire. Each step does its work in Kafka first and is
 * stored afterwards, and may be repeated, so {@link #advance} goes on from any crash.
 */
final class Rotations {
  private static final Duration SHORTEST_PERIOD = Duration.ofSeconds(1);

  private final Parts parts;
  private final KeyStore store;
  private final Registry registry;
  private final Cloud cloud;
  private final Ledger ledger;
  private final Tables tables;

  Rotations(Parts parts, Ledger ledger, Tables tables) {
    this.ledger = ledger;
    this.parts = parts;
    this.store = parts.store();
    this.registry = parts.registry();
    this.cloud = parts.cloud();
    this.tables = tables;
  }

  Report rotate(Caller caller, RotateRequest request) {
    App app = store.call(() -> registry.app(request.getApp()));
    List<String> groups =
        store.call(
            () ->
                request.getGroupsCount() == 0
                    ? registry.groups(app).stream().map(StoredGroup::getName).toList()
                    : request.getGroupsList().stream()
                        .distinct()
                        .map(name -> registry.group(app, name).getName())
                        .toList());
    if (request.hasEveryMillis()) {
      return schedule(caller, app, groups, request);
    }
    Report.Builder report = Report.newBuilder();
    store.run(
        () -> {
          for (String group : groups) {
            registry.wantRotation(app, group);
            store.audit(caller.actor(), "rotate", app.name(), group);
          }
          if (request.getGroupsCount() == 0) {
            for (String scope : parts.scopes().latest(app.name()).keySet()) {
              report.addLines(
                  Scopes.movedTo(parts.scopes().rotate(app.name(), scope, caller.actor())));
            }
          }
        });
    return complete(app, groups, report);
  }

  /** Gives a next key to each scope whose latest is older than the app's schedule allows. */
  void rotateDueScopes(App app) {
    store.run(
        () -> {
          long every = registry.stored(app).getRotateEveryMillis();
          for (StoredScopeKey key : parts.scopes().latest(app.name()).values()) {
            if (every > 0 && store.nowMillis() - key.getCreatedMillis() >= every) {
              parts.scopes().rotate(app.name(), key.getScope(), Caller.SERVER);
            }
          }
        });
  }

  /** Carries out the rotations that these groups are due, and reports them. */
  Report complete(App app, Collection<String> groups, Report.Builder report) {
    report.setApp(app.name());
    try {
      advance(app);
    } catch (KeyServiceException e) {
      return report
          .addFailures(
              e.getMessage() + "; the rotation is stored, and the key manager keeps trying")
          .build();
    }
    for (String group : groups) {
      StoredEpoch active = store.call(() -> registry.requireActive(app, group));
      report
          .addRotated(group)
          .addLines("Group %s is at epoch %d.".formatted(group, active.getNumber()));
    }
    return report.build();
  }

  /** Does all that is due for the app, or throws and leaves the rest for the next call. */
  void advance(App app) {
    ledger.catchUp();
    app.inTurn(
        () -> {
          createTopics(app);
          tables.publishPending(app);
          for (StoredGroup group : store.call(() -> registry.groups(app))) {
            if (store.call(() -> isDue(app, group))) {
              activate(app, prepare(app, group.getName()));
            }
            // That may have been an epoch that was prepared before an upgrade.
            if (store.call(() -> hasEarlierContracts(app, group))) {
              activate(app, prepare(app, group.getName()));
            }
          }
          store
              .call(
                  () ->
                      registry.epochs(
                          app,
                          epoch ->
                              epoch.getPhase() == Phase.RETIRING
                                  && parts.holders().count(epoch.getKeySet()) == 0))
              .forEach(epoch -> retire(app, epoch));
          Closures.closeLost(parts, app);
        });
  }

  private Report schedule(Caller caller, App app, List<String> groups, RotateRequest request) {
    long every = request.getEveryMillis();
    if (every != 0 && every < SHORTEST_PERIOD.toMillis()) {
      throw Reason.INVALID.because("a group rotates at most once a second");
    }
    String period =
        every == 0
            ? "only on demand"
            : "every "
                + Duration.ofMillis(every)
                    .toString()
                    .substring("PT".length())
                    .toLowerCase(Locale.ROOT);
    Report.Builder report = Report.newBuilder();
    store.run(
        () -> {
          if (request.getGroupsCount() == 0) {
            store.put(registry.stored(app).toBuilder().setRotateEveryMillis(every));
          }
          for (String group : groups) {
            store.put(registry.group(app, group).toBuilder().setRotateEveryMillis(every));
            store.audit(caller.actor(), "schedule", app.name(), group + " " + period);
            report.addLines("Group " + group + " rotates " + period + ".");
          }
        });
    return report.build();
  }

  private void createTopics(App app) {
    if (!store.call(() -> registry.stored(app).getHasTopics())) {
      cloud.createTopics(app.plan(), app.ingressKey());
      // An upgrade that keeps the contracts may still bring other constants.
      store
          .call(
              () ->
                  registry
                      .epochs(
                          app,
                          epoch -> !Registry.isGone(epoch) && epoch.getPhase() != Phase.PREPARING)
                      .stream()
                      .map(app::keySet)
                      .toList())
          .forEach(keySet -> cloud.publishKeys(app.plan(), app.keys().forCloud(keySet)));
      tables.announceAgain(app);
      store.run(() -> store.put(registry.stored(app).toBuilder().setHasTopics(true)));
    }
  }

  private boolean hasEarlierContracts(App app, StoredGroup group) {
    return registry
        .active(app, group.getName())
        .filter(active -> active.getGeneration() != app.plan().generation())
        .isPresent();
  }

  private boolean isDue(App app, StoredGroup group) {
    return group.getRotationWanted()
        || (group.getRotateEveryMillis() > 0
            && registry
                .active(app, group.getName())
                .filter(
                    active ->
                        store.nowMillis() - active.getActivatedMillis()
                            >= group.getRotateEveryMillis())
                .isPresent());
  }

  /** The secret is on disk before anything under it exists, and its number is in the ledger. */
  private StoredEpoch prepare(App app, String group) {
    StoredEpoch epoch = store.call(() -> preparing(app, group));
    KeySet keySet = store.call(() -> app.keySet(epoch));
    parts.errands().writeLedger();
    cloud.publishKeys(app.plan(), app.keys().forCloud(keySet));
    tables.publishAllUnder(app, keySet);
    return epoch;
  }

  private StoredEpoch preparing(App app, String group) {
    List<StoredEpoch> earlier = registry.epochs(app, epoch -> epoch.getGroup().equals(group));
    StoredEpoch last =
        earlier.isEmpty() ? StoredEpoch.getDefaultInstance() : earlier.get(earlier.size() - 1);
    if (last.getPhase() == Phase.PREPARING) {
      return last;
    }
    StoredEpoch.Builder next =
        StoredEpoch.newBuilder()
            .setApp(app.name())
            .setGroup(group)
            .setNumber(last.getNumber() + 1)
            .setKeySet(AppKeys.newKeySetId())
            .setPhase(Phase.PREPARING)
            .setGeneration(app.plan().generation())
            .setSecret(App.randomBytes(AppKeys.SECRET_BYTES))
            .setCreatedMillis(store.nowMillis());
    registry.wantRotation(app, group);
    store.put(next);
    parts.errands().record(next);
    store.audit(Caller.SERVER, "prepare", app.name(), Registry.label(next.build()));
    return next.build();
  }

  /** No device has had the key set, so it also serves a revocation that came during the prepare. */
  private void activate(App app, StoredEpoch epoch) {
    store.run(
        () -> {
          registry
              .active(app, epoch.getGroup())
              .ifPresent(old -> store.put(old.toBuilder().setPhase(Phase.RETIRING)));
          store.put(epoch.toBuilder().setPhase(Phase.ACTIVE).setActivatedMillis(store.nowMillis()));
          store.put(
              registry.group(app, epoch.getGroup()).toBuilder()
                  .setActive(epoch.getNumber())
                  .setRotationWanted(false));
          store.audit(Caller.SERVER, "activate", app.name(), Registry.label(epoch));
          parts.waiters().wake(app.name(), epoch.getGroup());
        });
  }

  private void retire(App app, StoredEpoch epoch) {
    long successor = store.call(() -> registry.requireActive(app, epoch.getGroup())).getKeySet();
    cloud.markAll(app.plan(), app.ingressKey(), Envelopes.retire(epoch.getKeySet(), successor));
    store.run(
        () -> {
          store.put(epoch.toBuilder().setPhase(Phase.RETIRED));
          store.audit(Caller.SERVER, "retire", app.name(), Registry.label(epoch));
        });
  }
}

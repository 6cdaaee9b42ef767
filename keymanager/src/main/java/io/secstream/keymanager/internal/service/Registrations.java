package io.secstream.keymanager.internal.service;

import io.secstream.crypto.key.AesGcm;
import io.secstream.keymanager.internal.AppKeys;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.wire.AppClock;
import io.secstream.protocol.internal.wire.AppDefinition;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.StoredApplication;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredErrand;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Adds apps to the store, and describes them to operators. */
final class Registrations {
  private final Parts parts;
  private final KeyStore store;
  private final Registry registry;

  Registrations(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.registry = parts.registry();
  }

  /** Its topics and first keys are then due. */
  synchronized App register(Caller caller, AppDefinition definition) {
    Plan plan = PlanJson.read(definition.getPlan());
    definition.getGroupsList().forEach(Registry::requireGroupName);
    requireKeptStreams(plan);
    Optional<StoredApplication> known = store.call(() -> store.find(Kind.APP, plan.app()));
    if (known.isEmpty()) {
      List<String> topics = parts.cloud().existingTopics(plan);
      if (!topics.isEmpty()) {
        throw Reason.CONFLICT.because(
            "Kafka has topics of an app %s whose keys this store lacks (%s); give the app another name"
                .formatted(plan.app(), Words.some(topics)));
      }
      store.run(() -> add(caller, plan.app(), definition));
    } else if (!PlanJson.read(known.get().getDefinition().getPlan()).equals(plan)) {
      throw Reason.CONFLICT.because(
          "app "
              + plan.app()
              + " was submitted with another plan; upgrade it, or give this one another name");
    }
    return store.call(() -> registry.app(plan.app()));
  }

  /**
   * Replaces an app's plan by its next version. Its topics and constants are then due, and perhaps
   * a rotation.
   */
  App upgrade(Caller caller, AppDefinition definition) {
    Plan next = PlanJson.read(definition.getPlan());
    requireKeptStreams(next);
    App app = store.call(() -> registry.app(next.app()));
    app.inTurn(
        () -> {
          if (next.equals(app.plan())) {
            return;
          }
          if (next.version() != app.plan().version() + 1) {
            throw Reason.CONFLICT.because(
                "app " + app.name() + " has been upgraded meanwhile; run the command again");
          }
          store.run(
              () -> {
                Ledger.requireRead(store);
                if (registry.epochs(app, epoch -> !Registry.isGone(epoch)).stream()
                    .anyMatch(epoch -> next.latestOf(epoch.getGeneration()).isEmpty())) {
                  throw Reason.INVALID.because(
                      "the plan lacks contracts that devices may still use");
                }
                replace(parts, app, definition, caller.actor());
                parts.errands().record(LedgerEntry.newBuilder().setUpgrade(definition));
              });
          app.upgrade(next);
        });
    return app;
  }

  /** Call it within the store's lock. */
  static void replace(Parts parts, App app, AppDefinition definition, String actor) {
    StoredApplication.Builder stored = parts.registry().stored(app).toBuilder().setHasTopics(false);
    stored
        .getDefinitionBuilder()
        .setPlan(definition.getPlan())
        .setOptions(definition.getOptions())
        .setExplanation(definition.getExplanation());
    parts.store().put(stored);
    // Rows that were published for an earlier table of a new one's name may not fit it.
    Plan next = PlanJson.read(definition.getPlan());
    Set<String> added = new HashSet<>(next.tables().stream().map(TablePlan::name).toList());
    app.plan().tables().forEach(table -> added.remove(table.name()));
    parts
        .store()
        .all(Kind.EDITION)
        .filter(
            edition ->
                edition.getTable().getApp().equals(app.name())
                    && added.contains(edition.getTable().getTable()))
        .toList()
        .forEach(parts.store()::remove);
    parts.store().audit(actor, "upgrade", app.name(), "version " + next.version());
    parts.shelves().remember(next, Scopes.keptBy(app.plan()), actor);
  }

  AppReply describe(AppRequest request) {
    return store.call(
        () -> {
          App app = registry.app(request.getApp());
          StoredApplication stored = registry.stored(app);
          AppReply.Builder reply =
              AppReply.newBuilder()
                  .setDefinition(stored.getDefinition())
                  .setLive(stored.getLive())
                  .setIngressKey(app.ingressKey().toWire())
                  .setSealingKey(stored.getSealingKey());
          registry
              .epochs(app, epoch -> epoch.getPhase() == StoredEpoch.Phase.ACTIVE)
              .forEach(epoch -> reply.addActiveKeySets(epoch.getKeySet()));
          registry.epochs(app, epoch -> !Registry.isGone(epoch)).stream()
              .map(StoredEpoch::getGeneration)
              .distinct()
              .forEach(reply::addGenerations);
          return reply
              .setRotations(
                  registry
                      .epochs(app, epoch -> epoch.getNumber() > 1 && epoch.getActivatedMillis() > 0)
                      .size())
              .build();
        });
  }

  private void add(Caller caller, String name, AppDefinition definition) {
    boolean live = definition.getClock() == AppClock.LIVE;
    store.put(
        StoredApplication.newBuilder()
            .setName(name)
            .setDefinition(definition)
            .setPseudonymKey(App.randomBytes(AppKeys.SECRET_BYTES))
            .setSealingKey(App.randomBytes(AesGcm.KEY_BYTES))
            .setLive(live));
    store.audit(caller.actor(), "register", name, "");
    App app = registry.app(name);
    parts.shelves().remember(app.plan(), List.of(), caller.actor());
    for (String group :
        definition.getGroupsCount() == 0
            ? List.of(Registry.DEFAULT_GROUP)
            : definition.getGroupsList()) {
      registry.addGroup(app, group, caller.actor());
    }
    if (live) {
      parts.errands().add(app, StoredErrand.newBuilder().setStartClock(true));
    }
  }

  /** Finding that out halfway through a change would stop the store. */
  private static void requireKeptStreams(Plan plan) {
    for (HistoryPlan.KeptStream kept : plan.history().streams()) {
      if (!plan.hasSource(kept.name())) {
        throw Reason.INVALID.because("the plan keeps a stream '" + kept.name() + "' that it lacks");
      }
    }
  }
}

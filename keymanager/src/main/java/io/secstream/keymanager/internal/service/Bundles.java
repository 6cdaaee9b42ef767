package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.BundleReply;
import io.secstream.protocol.internal.wire.BundleRequest;
import io.secstream.protocol.internal.wire.Enrollee;
import io.secstream.protocol.internal.wire.PlayReply;
import io.secstream.protocol.internal.wire.PlayRequest;
import io.secstream.protocol.internal.wire.StoredDevice;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.TrustedReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives devices and trusted workers their keys, and notes which key sets each device holds. */
final class Bundles {
  private static final Duration PAUSE_WHEN_CROWDED = Duration.ofMinutes(1);
  private static final int MOST_HELD = 64;

  /** Keys are derived outside the store's lock, since finding primes takes long. */
  private record Grant(App app, String device, List<String> streams, KeySet keySet) {
    ByteString toBundle() {
      return ByteString.copyFrom(app.keys().forDevice(device, streams, keySet).toBytes().reveal());
    }
  }

  private final Parts parts;
  private final KeyStore store;
  private final Registry registry;

  Bundles(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.registry = parts.registry();
  }

  /** With no news, {@code holdBack} may be given what completes when there is some. */
  BundleReply forDevice(
      Caller caller, BundleRequest request, @Nullable Consumer<CompletableFuture<?>> holdBack) {
    if (request.hasDevice() && !request.getDevice().equals(caller.name())) {
      throw Reason.FORBIDDEN.because(
          "device '" + caller.name() + "' may ask for its own keys alone");
    }
    if (request.getHoldingCount() > MOST_HELD) {
      throw Reason.INVALID.because("a device holds at most " + MOST_HELD + " key sets");
    }
    BundleReply.Builder reply = BundleReply.newBuilder();
    Optional<Grant> grant =
        store.call(
            () -> {
              Optional<Grant> news = exchange(caller, request.getHoldingList());
              if (news.isEmpty()
                  && request.getWait()
                  && holdBack != null
                  && !caller.shouldRenew()) {
                parts
                    .waiters()
                    .add(caller.app(), deviceOf(caller).getGroup())
                    .ifPresentOrElse(
                        holdBack, () -> reply.setPauseMillis((int) PAUSE_WHEN_CROWDED.toMillis()));
              }
              return news;
            });
    grant.map(Grant::toBundle).ifPresent(reply::setBundle);
    return reply.build();
  }

  /** Adds the devices that are new, and the groups that those name. */
  App addPlayed(Caller caller, PlayRequest request) {
    return store.call(
        () -> {
          App app = registry.app(request.getApp());
          for (Enrollee device : request.getDevicesList()) {
            Enrolments.streamsOf(app.plan(), device);
            Registry.requireGroupName(groupOf(device));
          }
          int added = 0;
          for (Enrollee device : request.getDevicesList()) {
            if (store.find(Kind.DEVICE, app.name(), device.getName()).isEmpty()) {
              registry.addGroup(app, groupOf(device), caller.actor());
              parts
                  .holders()
                  .put(
                      StoredDevice.newBuilder()
                          .setApp(app.name())
                          .setName(device.getName())
                          .setGroup(groupOf(device)));
              added++;
            }
          }
          if (added > 0) {
            store.audit(
                caller.actor(), "add-from-files", app.name(), Words.counted(added, "device"));
          }
          return app;
        });
  }

  PlayReply forPlayed(App app, PlayRequest request) {
    List<Optional<Grant>> grants =
        store.call(
            () -> request.getDevicesList().stream().map(device -> played(app, device)).toList());
    return PlayReply.newBuilder()
        .addAllBundles(
            grants.stream()
                .map(grant -> grant.map(Grant::toBundle).orElse(ByteString.EMPTY))
                .toList())
        .build();
  }

  TrustedReply forTrustedTier(AppRequest request) {
    App app = store.call(() -> registry.app(request.getApp()));
    List<KeySet> keySets = new ArrayList<>();
    Set<Long> gone = new HashSet<>();
    String plan =
        store.call(
            () -> {
              Ledger.requireRead(store);
              registry.epochs(app, Registry::isGone).forEach(epoch -> gone.add(epoch.getKeySet()));
              registry
                  .epochs(app, Bundles::mayHaveReadings)
                  .forEach(epoch -> keySets.add(app.keySet(epoch)));
              return registry.stored(app).getDefinition().getPlan();
            });
    return TrustedReply.newBuilder()
        .setPlan(plan)
        .setBundle(ByteString.copyFrom(app.keys().forTrustedTier(keySets, gone).toBytes().reveal()))
        .build();
  }

  /**
   * The key set is noted as held before the device has it, so that it is never retired too soon.
   */
  private Optional<Grant> exchange(Caller caller, List<Long> holding) {
    // A revocation may have come since the call was authenticated.
    parts.credentials().unrevoked(caller.credential());
    App app = registry.app(caller.app());
    StoredDevice device = deviceOf(caller);
    StoredEpoch active = activeFor(app, device);
    Set<Long> holds = new TreeSet<>(holding);
    holds.remove(active.getKeySet());
    if (!device.getHoldsList().containsAll(holds)) {
      holds.retainAll(
          registry.epochs(app, Registry::isOpen).stream()
              .map(StoredEpoch::getKeySet)
              .collect(Collectors.toSet()));
    }
    holds.add(active.getKeySet());
    if (!device.getHoldsList().equals(List.copyOf(holds))) {
      parts.holders().put(device.toBuilder().clearHolds().addAllHolds(holds));
    }
    // A device that was moved back may still hold the active key set, and encrypt under another.
    return !holding.isEmpty() && holding.get(0) == active.getKeySet()
        ? Optional.empty()
        : Optional.of(
            new Grant(app, device.getName(), device.getStreamsList(), app.keySet(active)));
  }

  private Optional<Grant> played(App app, Enrollee wanted) {
    StoredDevice device = store.find(Kind.DEVICE, app.name(), wanted.getName()).orElseThrow();
    return device.hasRevokedMillis()
        ? Optional.empty()
        : Optional.of(
            new Grant(
                app,
                device.getName(),
                Enrolments.streamsOf(app.plan(), wanted),
                app.keySet(activeFor(app, device))));
  }

  private StoredEpoch activeFor(App app, StoredDevice device) {
    Ledger.requireRead(store);
    StoredEpoch active = registry.requireActive(app, device.getGroup());
    if (active.getGeneration() != app.plan().generation()
        || device.getBarredList().contains(active.getKeySet())
        || parts.errands().awaitsReadmission(device)) {
      throw Registry.notReady(device.getGroup());
    }
    return active;
  }

  /** One that is being prepared has none, and may be what shuts a revoked worker out. */
  static boolean mayHaveReadings(StoredEpoch epoch) {
    return !Registry.isGone(epoch) && epoch.getPhase() != StoredEpoch.Phase.PREPARING;
  }

  private StoredDevice deviceOf(Caller caller) {
    return store.find(Kind.DEVICE, caller.app(), caller.name()).orElseThrow();
  }

  private static String groupOf(Enrollee device) {
    return device.getGroup().isEmpty() ? Registry.DEFAULT_GROUP : device.getGroup();
  }
}

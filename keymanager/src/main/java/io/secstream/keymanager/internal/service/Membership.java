package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.MoveRequest;
import io.secstream.protocol.internal.wire.Report;
import io.secstream.protocol.internal.wire.RevokeRequest;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.StoredCredential;
import io.secstream.protocol.internal.wire.StoredDevice;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredErrand;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Takes devices out of groups. Whichever group one leaves is rotated, since it has that group's
 * keys.
 */
final class Membership {
  private final Parts parts;
  private final KeyStore store;
  private final Registry registry;
  private final Rotations rotations;

  Membership(Parts parts, Rotations rotations) {
    this.parts = parts;
    this.store = parts.store();
    this.registry = parts.registry();
    this.rotations = rotations;
  }

  Report move(Caller caller, MoveRequest request) {
    App app = store.call(() -> registry.app(request.getApp()));
    Registry.requireGroupName(request.getGroup());
    Set<String> left = new TreeSet<>();
    Report.Builder report = Report.newBuilder();
    store.run(
        () -> {
          List<StoredDevice> moving =
              request.getDevicesList().stream()
                  .distinct()
                  .map(name -> movable(app, name))
                  .filter(device -> !device.getGroup().equals(request.getGroup()))
                  .toList();
          if (!moving.isEmpty() && registry.addGroup(app, request.getGroup(), caller.actor())) {
            report.addLines("Made the group " + request.getGroup() + ".");
          }
          for (StoredDevice device : moving) {
            left.add(device.getGroup());
            parts.holders().put(device.toBuilder().setGroup(request.getGroup()));
            store.audit(
                caller.actor(),
                "move",
                app.name(),
                device.getName() + " from " + device.getGroup() + " to " + request.getGroup());
          }
          left.forEach(group -> registry.wantRotation(app, group));
          report.addLines(
              "Moved %s to group %s."
                  .formatted(Words.counted(moving.size(), "device"), request.getGroup()));
        });
    return rotations.complete(app, left, report);
  }

  Report revoke(Caller caller, RevokeRequest request) {
    if (request.getRole() != Role.DEVICE) {
      return revokeStaff(caller, request);
    }
    App app = store.call(() -> appOf(request));
    Report.Builder report = Report.newBuilder();
    boolean anew =
        store.call(
            () -> {
              StoredDevice device = device(app, request.getName());
              if (!device.hasRevokedMillis()) {
                StoredDevice revoked =
                    deny(
                        parts,
                        app,
                        device.toBuilder().setRevokedMillis(store.nowMillis()),
                        caller.actor());
                parts.errands().record(LedgerEntry.newBuilder().setRevokedDevice(revoked));
              }
              return !device.hasRevokedMillis();
            });
    report.addLines(
        "Device '" + request.getName() + (anew ? "' is revoked." : "' was revoked before."));
    try {
      parts.errands().runFor(app);
      parts.errands().writeLedger();
    } catch (KeyServiceException e) {
      return report
          .addFailures(
              "its readings still count, since "
                  + e.getMessage()
                  + "; the cut and the rotation are stored, and the key manager keeps trying")
          .build();
    }
    StoredDevice device = store.call(() -> device(app, request.getName()));
    report.addLines(
        "Its records do not count after " + Errands.describe(device.getCutsList()) + ".");
    return rotations.complete(app, List.of(device.getGroup()), report);
  }

  /** Stores a revocation, with its cut and its rotation as work that is due. */
  static StoredDevice deny(Parts parts, App app, StoredDevice.Builder device, String actor) {
    KeyStore store = parts.store();
    Registry registry = parts.registry();
    registry.wantRotation(app, device.getGroup());
    // A group that it has left has been rotated since, or is due to be.
    Predicate<StoredEpoch> mayHaveHeld =
        epoch ->
            (Registry.isOpen(epoch) || epoch.getPhase() == StoredEpoch.Phase.LOST)
                && (epoch.getPhase() != StoredEpoch.Phase.ACTIVE
                    || registry.group(app, epoch.getGroup()).getRotationWanted());
    Set<Long> barred = new TreeSet<>(device.getBarredList());
    registry.epochs(app, mayHaveHeld).forEach(epoch -> barred.add(epoch.getKeySet()));
    parts.exposures().expose(app.name(), epoch -> epoch.getPhase() == StoredEpoch.Phase.DESTROYING);
    device.clearHolds().clearCuts().clearBarred().addAllBarred(barred);
    parts.holders().put(device);
    store
        .find(Kind.CREDENTIAL, Kind.hex(device.getCredential()))
        .ifPresent(credential -> store.put(credential.toBuilder().setRevoked(true)));
    parts.errands().add(app, StoredErrand.newBuilder().setCut(device.getName()));
    store.audit(actor, "revoke", app.name(), device.getName());
    parts.waiters().wake(app.name(), device.getGroup());
    return device.build();
  }

  private Report revokeStaff(Caller caller, RevokeRequest request) {
    String who = Caller.actorOf(request.getRole(), request.getName());
    int scopes =
        store.call(
            () -> {
              List<StoredCredential> held =
                  store
                      .all(Kind.CREDENTIAL)
                      .filter(
                          each ->
                              each.getRole() == request.getRole()
                                  && each.getName().equals(request.getName()))
                      .toList();
              if (held.isEmpty()) {
                throw Reason.NOT_FOUND.because(
                    "there is no " + who + "; 'secstream keys status' lists them");
              }
              if (held.stream()
                  .anyMatch(each -> Kind.hex(each.getId()).equals(caller.credential()))) {
                throw Reason.CONFLICT.because(
                    "you are " + who + "; have another operator revoke you");
              }
              for (StoredCredential credential : held) {
                store.put(credential.toBuilder().setRevoked(true));
                parts
                    .errands()
                    .record(LedgerEntry.newBuilder().setRevokedCredential(credential.getId()));
              }
              store.audit(caller.actor(), "revoke", "", who);
              return held.stream().allMatch(StoredCredential::getRevoked)
                  ? 0
                  : parts.exposures().exposeAll(caller.actor());
            });
    Report.Builder report =
        Report.newBuilder()
            .addLines(
                "Revoked " + who + ". It may have kept keys, so rotate every group of every app.");
    if (scopes > 0) {
      report.addLines(
          "Moved "
              + Words.counted(scopes, "scope")
              + " to a fresh key. After the rotation, run 'secstream history rekey' for each app.");
    }
    try {
      parts.errands().writeLedger();
    } catch (KeyServiceException e) {
      report.addFailures(
          "the ledger lacks the revocation, since "
              + e.getMessage()
              + "; the key manager keeps trying");
    }
    return report.build();
  }

  private App appOf(RevokeRequest request) {
    if (!request.getApp().isEmpty()) {
      return registry.app(request.getApp());
    }
    List<String> apps =
        registry.apps().stream()
            .map(App::name)
            .filter(app -> store.find(Kind.DEVICE, app, request.getName()).isPresent())
            .toList();
    if (apps.size() != 1) {
      throw Reason.NOT_FOUND.because(
          apps.isEmpty()
              ? "no app has a device '" + request.getName() + "'; give its name as it was enrolled"
              : "the apps %s each have a device '%s'; name one with --app"
                  .formatted(Words.some(apps), request.getName()));
    }
    return registry.app(apps.get(0));
  }

  private StoredDevice movable(App app, String name) {
    StoredDevice device = device(app, name);
    if (device.hasRevokedMillis()) {
      throw Reason.CONFLICT.because("device '" + name + "' is revoked; leave it out");
    }
    return device;
  }

  private StoredDevice device(App app, String name) {
    return store
        .find(Kind.DEVICE, app.name(), name)
        .orElseThrow(
            () ->
                Reason.NOT_FOUND.because(
                    "app %s has no device '%s'; give its name as it was enrolled"
                        .formatted(app.name(), name)));
  }
}

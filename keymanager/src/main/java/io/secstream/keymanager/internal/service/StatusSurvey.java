package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.authority.KeyPairs;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.wire.Role;
import io.secstream.protocol.internal.wire.StatusRequest;
import io.secstream.protocol.internal.wire.StoredBackup;
import io.secstream.protocol.internal.wire.StoredDevice;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredGroup;
import io.secstream.protocol.internal.wire.StoredKeyPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;

/** Gathers a store's status. Use it within the store's lock. */
final class StatusSurvey {
  private static final int RETIRED_WITHOUT_WARNING = 100;

  private final KeyStore store;
  private final Registry registry;
  private final Holders holders;
  private final SharingSurvey sharing;

  StatusSurvey(Parts parts) {
    this.store = parts.store();
    this.registry = parts.registry();
    this.holders = parts.holders();
    this.sharing = new SharingSurvey(parts);
  }

  KeyStatus take(StatusRequest request, Collection<String> problems) {
    List<App> apps =
        request.getApp().isEmpty() ? registry.apps() : List.of(registry.app(request.getApp()));
    OptionalLong lastBackup =
        store
            .all(Kind.BACKUP)
            .filter(StoredBackup::getConfirmed)
            .mapToLong(StoredBackup::getTimeMillis)
            .max();
    List<String> warnings = new ArrayList<>(problems);
    apps.forEach(app -> warn(app, lastBackup.orElse(0), warnings));
    apps.forEach(app -> sharing.warn(app, lastBackup.orElse(0), warnings));
    long behind = Trust.underEarlierAuthority(store).count();
    if (behind > 0) {
      warnings.add(
          Words.counted(behind, "caller") + " must still renew under the latest authority");
    }
    return new KeyStatus(
        apps.stream().map(app -> of(app, request)).toList(),
        store
            .all(Kind.CREDENTIAL)
            .filter(each -> each.getRole() != Role.DEVICE && !each.getRevoked())
            .map(
                each ->
                    new KeyStatus.Staff(
                        Caller.label(each.getRole()),
                        each.getName(),
                        each.getGeneration() == 0 ? null : Words.time(each.getExpiryMillis())))
            .sorted(
                Comparator.comparing(KeyStatus.Staff::role).thenComparing(KeyStatus.Staff::name))
            .toList(),
        of(store.settings().getAuthoritiesList()),
        of(store.settings().getSignersList()),
        lastBackup.isPresent() ? Words.time(lastBackup.getAsLong()) : null,
        warnings);
  }

  private void warn(App app, long lastBackupMillis, List<String> warnings) {
    int unsaved =
        registry
            .epochs(
                app,
                epoch -> !Registry.isGone(epoch) && epoch.getCreatedMillis() > lastBackupMillis)
            .size();
    if (unsaved > 0) {
      warnings.add(
          "no backup holds %s of app %s; run 'secstream keys backup FILE'"
              .formatted(Words.counted(unsaved, "epoch"), app.name()));
    }
    int retired =
        registry.epochs(app, epoch -> epoch.getPhase() == StoredEpoch.Phase.RETIRED).size();
    if (retired > RETIRED_WITHOUT_WARNING) {
      warnings.add(
          "app %s has %d retired epochs, which slow its workers and tables; run 'secstream keys destroy --retired'"
              .formatted(app.name(), retired));
    }
    for (StoredEpoch lost :
        registry.epochs(app, epoch -> epoch.getPhase() == StoredEpoch.Phase.LOST)) {
      warnings.add(
          "%s of app %s is newer than the restored backup, so its unprocessed readings cannot be read"
              .formatted(Registry.label(lost), app.name()));
    }
  }

  private KeyStatus.AppKeyStatus of(App app, StatusRequest request) {
    Map<String, List<StoredDevice>> members = new HashMap<>();
    List<KeyStatus.Revoked> revoked = new ArrayList<>();
    store
        .all(Kind.DEVICE)
        .filter(device -> device.getApp().equals(app.name()))
        .forEach(
            device -> {
              if (device.hasRevokedMillis()) {
                revoked.add(
                    new KeyStatus.Revoked(
                        device.getName(),
                        Words.time(device.getRevokedMillis()),
                        device.getCutsList().stream()
                            .map(
                                cut ->
                                    new KeyStatus.Cut(
                                        cut.getTopic(), cut.getPartition(), cut.getOffset()))
                            .toList()));
              } else {
                members.computeIfAbsent(device.getGroup(), absent -> new ArrayList<>()).add(device);
              }
            });
    revoked.sort(
        Comparator.comparing(KeyStatus.Revoked::time).thenComparing(KeyStatus.Revoked::device));
    return new KeyStatus.AppKeyStatus(
        app.name(),
        registry.stored(app).getLive(),
        registry.groups(app).stream()
            .map(group -> of(app, group, members.getOrDefault(group.getName(), List.of()), request))
            .toList(),
        revoked,
        sharing.scopes(app),
        sharing.groups(app));
  }

  private KeyStatus.Group of(
      App app, StoredGroup group, List<StoredDevice> members, StatusRequest request) {
    long active =
        registry
            .active(app, group.getName())
            .map(StoredEpoch::getKeySet)
            .orElse(Envelopes.NO_KEY_SET);
    List<StoredDevice> stragglers =
        members.stream()
            .filter(device -> device.getHoldsList().stream().anyMatch(held -> held != active))
            .toList();
    long fromFiles = members.stream().filter(device -> device.getCredential().isEmpty()).count();
    return new KeyStatus.Group(
        group.getName(),
        group.getRotateEveryMillis() == 0
            ? null
            : Duration.ofMillis(group.getRotateEveryMillis()).toSeconds(),
        group.getRotationWanted(),
        members.size(),
        members.stream().filter(device -> device.getHoldsCount() == 0).count() - fromFiles,
        fromFiles,
        registry.epochs(app, epoch -> epoch.getGroup().equals(group.getName())).stream()
            .map(this::of)
            .toList(),
        stragglers.size(),
        stragglers.stream()
            .sorted(Comparator.comparing(StoredDevice::getName))
            .limit(Integer.toUnsignedLong(request.getStragglers()))
            .map(
                device ->
                    new KeyStatus.Straggler(
                        device.getName(),
                        device.getHoldsList().stream()
                            .filter(held -> held != active)
                            .map(StatusSurvey::hex)
                            .toList()))
            .toList(),
        (members.isEmpty() || members.size() > request.getMembers())
            ? null
            : members.stream().map(StoredDevice::getName).sorted().toList());
  }

  private KeyStatus.Epoch of(StoredEpoch epoch) {
    return new KeyStatus.Epoch(
        epoch.getNumber(),
        hex(epoch.getKeySet()),
        epoch.getPhase().name().toLowerCase(Locale.ROOT),
        Words.time(epoch.getCreatedMillis()),
        Duration.ofMillis(store.nowMillis() - epoch.getCreatedMillis()).toSeconds(),
        holders.count(epoch.getKeySet()));
  }

  private static KeyStatus.Keys of(List<StoredKeyPair> keys) {
    return new KeyStatus.Keys(
        KeyPairs.last(keys).getNumber(),
        Words.time(KeyPairs.last(keys).getCreatedMillis()),
        keys.size() - 1);
  }

  private static String hex(long keySet) {
    return HexFormat.of().toHexDigits(keySet);
  }
}

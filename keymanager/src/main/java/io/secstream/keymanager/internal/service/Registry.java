package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.wire.StoredApplication;
import io.secstream.protocol.internal.wire.StoredEpoch;
import io.secstream.protocol.internal.wire.StoredEpoch.Phase;
import io.secstream.protocol.internal.wire.StoredGroup;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds a store's apps, groups and epochs by name. Use it within the store's lock. */
final class Registry {
  static final String DEFAULT_GROUP = "default";

  private static final Pattern GROUP_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

  private final KeyStore store;
  private final Map<String, App> apps = new HashMap<>();

  Registry(KeyStore store) {
    this.store = store;
  }

  /** With an empty name, the only app that there is. */
  App app(String name) {
    if (name.isEmpty() && appNames().size() == 1) {
      return app(appNames().get(0));
    }
    StoredApplication stored = store.find(Kind.APP, name).orElseThrow(() -> noApp(name));
    return apps.computeIfAbsent(name, absent -> new App(stored));
  }

  List<App> apps() {
    return appNames().stream().map(this::app).toList();
  }

  StoredApplication stored(App app) {
    return store.find(Kind.APP, app.name()).orElseThrow();
  }

  StoredGroup group(App app, String name) {
    return store
        .find(Kind.GROUP, app.name(), name)
        .orElseThrow(
            () ->
                Reason.NOT_FOUND.because(
                    "app %s has no group '%s'; it has %s"
                        .formatted(
                            app.name(),
                            name,
                            Words.some(groups(app).stream().map(StoredGroup::getName).toList()))));
  }

  List<StoredGroup> groups(App app) {
    return store
        .all(Kind.GROUP)
        .filter(group -> group.getApp().equals(app.name()))
        .sorted(Comparator.comparing(StoredGroup::getName))
        .toList();
  }

  static void requireGroupName(String name) {
    if (!GROUP_NAME.matcher(name).matches()) {
      throw Reason.INVALID.because(
          "'%s' cannot name a group; use at most 64 letters, digits, dots, dashes and underscores"
              .formatted(name));
    }
  }

  /** Adds a group unless it exists, and says whether it did. Its first epoch is then due. */
  boolean addGroup(App app, String name, String actor) {
    if (store.find(Kind.GROUP, app.name(), name).isPresent()) {
      return false;
    }
    store.put(
        StoredGroup.newBuilder()
            .setApp(app.name())
            .setName(name)
            .setRotationWanted(true)
            .setRotateEveryMillis(stored(app).getRotateEveryMillis()));
    store.audit(actor, "add-group", app.name(), name);
    return true;
  }

  void wantRotation(App app, String group) {
    store.put(group(app, group).toBuilder().setRotationWanted(true));
  }

  /** By group, and then oldest first. */
  List<StoredEpoch> epochs(App app, Predicate<StoredEpoch> wanted) {
    return store
        .all(Kind.EPOCH)
        .filter(epoch -> epoch.getApp().equals(app.name()))
        .filter(wanted)
        .sorted(
            Comparator.comparing(StoredEpoch::getGroup).thenComparingInt(StoredEpoch::getNumber))
        .toList();
  }

  Optional<StoredEpoch> epoch(App app, String group, int number) {
    return store.find(Kind.EPOCH, app.name(), group, Integer.toString(number));
  }

  Optional<StoredEpoch> active(App app, String group) {
    return epoch(app, group, group(app, group).getActive());
  }

  StoredEpoch requireActive(App app, String group) {
    return active(app, group).orElseThrow(() -> notReady(group));
  }

  static KeyServiceException notReady(String group) {
    return Reason.UNAVAILABLE.because(
        "the keys of group " + group + " are not ready; 'secstream keys status' says why");
  }

  /** Whether the cloud takes readings under it. */
  static boolean isOpen(StoredEpoch epoch) {
    return epoch.getPhase() == Phase.ACTIVE
        || epoch.getPhase() == Phase.RETIRING
        || epoch.getPhase() == Phase.RETIRED;
  }

  static boolean isGone(StoredEpoch epoch) {
    return epoch.getPhase() == Phase.DESTROYED || epoch.getPhase() == Phase.LOST;
  }

  static String label(StoredEpoch epoch) {
    return "epoch " + epoch.getNumber() + " of group " + epoch.getGroup();
  }

  private List<String> appNames() {
    return store.all(Kind.APP).map(StoredApplication::getName).sorted().toList();
  }

  private KeyServiceException noApp(String name) {
    if (appNames().isEmpty()) {
      return Reason.NOT_FOUND.because(
          "the key manager has no app yet; run 'secstream submit APP' first");
    }
    return Reason.NOT_FOUND.because(
        (name.isEmpty() ? "name the app with --app" : "no app '" + name + "' has been submitted")
            + "; the key manager has "
            + Words.some(appNames()));
  }
}

package io.secstream.keymanager.internal.service;

import io.secstream.protocol.internal.history.sharing.AccessGraph;
import io.secstream.protocol.internal.history.sharing.Card;
import io.secstream.protocol.internal.wire.StoredGrant;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import java.time.Duration;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Gathers the status of an app's scopes and recipients. Use it within the store's lock. */
record SharingSurvey(Parts parts) {
  List<KeyStatus.Scope> scopes(App app) {
    List<StoredScopeKey> keys = parts.scopes().keys(app.name());
    Collection<StoredScopeKey> latest = parts.scopes().latest(app.name()).values();
    return keys.stream()
        .map(StoredScopeKey::getScope)
        .distinct()
        .map(
            scope ->
                new KeyStatus.Scope(
                    scope,
                    Scopes.keptBy(app.plan()).contains(scope),
                    keys.stream()
                        .filter(key -> key.getScope().equals(scope))
                        .map(key -> of(key, latest.contains(key)))
                        .toList(),
                    parts.grants().of(app.name(), scope).stream().map(SharingSurvey::of).toList()))
        .toList();
  }

  List<KeyStatus.RecipientGroup> groups(App app) {
    return parts.recipientGroups().of(app.name()).stream()
        .map(RecipientGroups::graphOf)
        .map(SharingSurvey::of)
        .toList();
  }

  void warn(App app, long lastBackupMillis, List<String> warnings) {
    List<StoredScopeKey> live = parts.scopes().live(app.name());
    long unsaved = live.stream().filter(key -> key.getCreatedMillis() > lastBackupMillis).count();
    if (unsaved > 0) {
      warnings.add(
          "no backup holds %s of app %s; run 'secstream keys backup FILE'"
              .formatted(Words.counted(unsaved, "scope key"), app.name()));
    }
    long exposed = live.stream().filter(StoredScopeKey::getExposed).count();
    if (exposed > 0) {
      warnings.add(
          "app %s has %s; run 'secstream history rekey %s', and then 'secstream keys destroy --retired'"
              .formatted(app.name(), Words.counted(exposed, "exposed scope key"), app.name()));
    }
    for (StoredScopeKey key : parts.scopes().keys(app.name())) {
      if (key.getPhase() == StoredScopeKey.Phase.LOST) {
        warnings.add(
            "%s of app %s is newer than the restored backup, so the results under it cannot be read"
                .formatted(Scopes.label(key), app.name()));
      }
    }
  }

  private KeyStatus.ScopeKey of(StoredScopeKey key, boolean latest) {
    String live = latest ? "active" : "retired";
    return new KeyStatus.ScopeKey(
        key.getNumber(),
        HexFormat.of().toHexDigits(key.getId()),
        key.getPhase() == StoredScopeKey.Phase.LIVE
            ? live
            : key.getPhase().name().toLowerCase(Locale.ROOT),
        Words.time(key.getCreatedMillis()),
        Duration.ofMillis(parts.store().nowMillis() - key.getCreatedMillis()).toSeconds(),
        key.getExposed());
  }

  private static KeyStatus.Grantee of(StoredGrant grant) {
    return new KeyStatus.Grantee(
        Grants.nameOf(grant),
        grant.hasCard() ? Card.known(grant.getCard()).fingerprint() : null,
        Words.time(grant.getCreatedMillis()));
  }

  private static KeyStatus.RecipientGroup of(AccessGraph graph) {
    return new KeyStatus.RecipientGroup(
        graph.name(),
        graph.charter().getKeyNumber(),
        graph.members().stream()
            .map(
                card ->
                    new KeyStatus.Member(
                        card.name(),
                        card.fingerprint(),
                        graph.isFounder(card),
                        graph.vouchersOf(card).stream().map(Card::name).toList()))
            .toList(),
        graph.charter().getDepartedCount());
  }
}

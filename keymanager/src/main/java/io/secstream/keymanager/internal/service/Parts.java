package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.protocol.internal.history.HistoryAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What all of the key manager's jobs share. */
record Parts(
    KeyStore store,
    Cloud cloud,
    Registry registry,
    Holders holders,
    Waiters waiters,
    Errands errands,
    Credentials credentials,
    HistoryLink history) {
  static Parts of(
      KeyStore store, Cloud cloud, Duration certificateLifetime, @Nullable HistoryAddress history) {
    Registry registry = new Registry(store);
    Holders holders = new Holders(store);
    return new Parts(
        store,
        cloud,
        registry,
        holders,
        new Waiters(certificateLifetime),
        new Errands(store, holders, cloud),
        new Credentials(store, certificateLifetime),
        new HistoryLink(store, history));
  }

  Scopes scopes() {
    return new Scopes(store, errands::record);
  }

  Shelves shelves() {
    return new Shelves(store, scopes());
  }

  Exposures exposures() {
    return new Exposures(store, scopes());
  }

  Grants grants() {
    return new Grants(store, scopes());
  }

  RecipientGroups recipientGroups() {
    return new RecipientGroups(store, scopes(), grants());
  }
}

package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import java.time.Duration;

/** What all of the key manager's jobs share. */
record Parts(
    KeyStore store,
    Cloud cloud,
    Registry registry,
    Holders holders,
    Waiters waiters,
    Errands errands,
    Credentials credentials) {
  static Parts of(KeyStore store, Cloud cloud, Duration certificateLifetime) {
    Registry registry = new Registry(store);
    Holders holders = new Holders(store);
    return new Parts(
        store,
        cloud,
        registry,
        holders,
        new Waiters(certificateLifetime),
        new Errands(store, holders, cloud),
        new Credentials(store, certificateLifetime));
  }
}

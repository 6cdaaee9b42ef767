package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.wire.BackupRequest;
import io.secstream.protocol.internal.wire.Blob;
import io.secstream.protocol.internal.wire.StoredBackup;
import java.util.Comparator;

/** Gives out copies of the store, and remembers each, since it can bring a destroyed epoch back. */
record Backups(KeyStore store) {
  Blob answer(Caller caller, BackupRequest request) {
    return request.getWritten()
        ? store.call(() -> confirm(request.getName()))
        : copy(caller, request.getName());
  }

  /** Noted first, so that no copy can exist that the store does not know of. */
  private Blob copy(Caller caller, String name) {
    store.run(
        () -> {
          store.put(StoredBackup.newBuilder().setName(name).setTimeMillis(store.nowMillis()));
          store.audit(caller.actor(), "backup", "", name);
        });
    return Blob.newBuilder().setData(store.call(store::snapshot)).build();
  }

  private Blob confirm(String name) {
    store
        .all(Kind.BACKUP)
        .filter(backup -> backup.getName().equals(name))
        .max(Comparator.comparingLong(StoredBackup::getTimeMillis))
        .ifPresent(backup -> store.put(backup.toBuilder().setConfirmed(true)));
    return Blob.getDefaultInstance();
  }
}

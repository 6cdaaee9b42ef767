package io.secstream.keymanager.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.wire.BackupRequest;
import io.secstream.protocol.internal.wire.Blob;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.StoredBackup;
import java.util.Comparator;

/** Gives out copies of the store, and remembers each, since it can bring a destroyed epoch back. */
record Backups(KeyStore store, Errands errands) {
  Blob answer(Caller caller, BackupRequest request) {
    return request.getWritten()
        ? store.call(() -> confirm(request.getName()))
        : copy(caller, request.getName());
  }

  /** It leaves the server only once it is noted, with a time that no epoch in it is later than. */
  private Blob copy(Caller caller, String name) {
    return store.call(
        () -> {
          ByteString copy = store.snapshot();
          StoredBackup.Builder backup =
              StoredBackup.newBuilder().setName(name).setTimeMillis(store.nowMillis());
          store.put(backup);
          errands.record(LedgerEntry.newBuilder().setBackup(backup));
          store.audit(caller.actor(), "backup", "", name);
          return Blob.newBuilder().setData(copy).build();
        });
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

package io.secstream.device.internal;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;

/** Keeps a backlog within its budget, and syncs it when that is due. Not thread-safe. */
public final class BacklogWriter {
  private final Backlog backlog;
  private final long budgetBytes;
  private final Duration syncEvery;
  private final Runnable onAppend;

  /** Envelopes whose readings were taken before the disk refused them. */
  private final Queue<Backlog.Entry> unwritten = new ArrayDeque<>();

  private OptionalLong unsyncedSinceNanos = OptionalLong.empty();

  public BacklogWriter(Backlog backlog, long budgetBytes, Duration syncEvery, Runnable onAppend) {
    this.backlog = backlog;
    this.budgetBytes = budgetBytes;
    this.syncEvery = syncEvery;
    this.onAppend = onAppend;
  }

  boolean hasRoomFor(long bytes) {
    return bytes <= budgetBytes - backlog.bytes();
  }

  /** Appends the entry, or throws and forgets it. */
  void write(Backlog.Entry entry) throws IOException {
    backlog.append(entry, syncEvery.isZero());
    if (!syncEvery.isZero() && unsyncedSinceNanos.isEmpty()) {
      unsyncedSinceNanos = OptionalLong.of(System.nanoTime());
    }
    onAppend.run();
  }

  /** Keeps the entry in memory until {@link #writeQueued} succeeds. */
  void queue(Backlog.Entry entry) {
    unwritten.add(entry);
  }

  void writeQueued() throws IOException {
    while (!unwritten.isEmpty()) {
      write(unwritten.element());
      unwritten.remove();
    }
  }

  void syncIfDue() throws IOException {
    if (unsyncedSinceNanos.isPresent()
        && Duration.ofNanos(System.nanoTime() - unsyncedSinceNanos.getAsLong()).compareTo(syncEvery)
            >= 0) {
      sync();
    }
  }

  void sync() throws IOException {
    backlog.sync();
    unsyncedSinceNanos = OptionalLong.empty();
  }

  long budgetBytes() {
    return budgetBytes;
  }

  int queued() {
    return unwritten.size();
  }

  /** Whether nothing waits to be written or synced. */
  boolean isSettled() {
    return unwritten.isEmpty() && unsyncedSinceNanos.isEmpty();
  }

  Set<Long> keySets() {
    Set<Long> keySets = new HashSet<>(backlog.keySets());
    unwritten.forEach(entry -> keySets.add(entry.keySet()));
    return keySets;
  }
}

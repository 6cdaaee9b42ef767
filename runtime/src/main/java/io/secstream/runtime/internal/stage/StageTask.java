package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.StateWriter;

/** A stage's fused operators for one partition. It does no I/O and belongs to one thread. */
public interface StageTask {
  /** Takes one stored entry, in any order, before any record. */
  void restore(StateEntry entry);

  /** Whether an entry that an earlier version of the plan stored carries over. */
  boolean keeps(StateEntry entry);

  /** Follows the entries of an earlier version. Returns the offset from which to read. */
  default long upgrade(long position) {
    return position;
  }

  /** Whether it reads offsets again, for the queries that an upgrade added. */
  default boolean isRereading() {
    return false;
  }

  /** Is told, after each batch, of the first offset that has not been taken. */
  default void reach(long position) {}

  /** Does a short piece of work that saves time later, as there is nothing to take. */
  default void idle() {}

  /** Takes the cursor's remaining records. */
  void process(Batch.Cursor records);

  /** Whether the next stage is waiting for something that only a commit will give it. */
  boolean hasOutput();

  /** Whether so much output waits in memory that even a backlog must stop to commit. */
  default boolean isFull() {
    return false;
  }

  /** Hands over all output and all changed state. */
  void drain(Outbox outbox, StateWriter state);

  /** Lets go of any connection. Nothing is called after this. */
  default void close() {}
}

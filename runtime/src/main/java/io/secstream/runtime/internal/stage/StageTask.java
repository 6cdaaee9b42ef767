package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.StateWriter;

/** A stage's fused operators for one partition. It does no I/O and belongs to one thread. */
public interface StageTask {
  /** Takes one stored entry, in any order, before any record. */
  void restore(StateEntry entry);

  /** Takes the cursor's remaining records. */
  void process(Batch.Cursor records);

  /** Whether the next stage is waiting for something that only a commit will give it. */
  boolean hasOutput();

  /** Hands over all output and all changed state. */
  void drain(Outbox outbox, StateWriter state);

  /** Lets go of any connection. Nothing is called after this. */
  default void close() {}
}

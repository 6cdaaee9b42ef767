package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.KeySetAdders;

/** One query's or vertex's share of a cloud stage. */
interface CloudOperator {
  String name();

  /** The watermark from which a reading of this pane is too late. */
  long deadlineMillis(long paneStartMillis);

  /** Whether each table that it joins has an edition for the pane. */
  default boolean hasTablesFor(long paneStartMillis) {
    return true;
  }

  /**
   * Takes a reading that is well-formed, new and in time. The view is valid during the call only.
   */
  void accept(EnvelopeView reading, KeySetAdders adders);

  default void advance(long watermark) {}

  default void endBatch() {}

  /** Whether {@link #drain} would send something that the uplink does not yet hold. */
  default boolean hasOutput() {
    return false;
  }

  /** Gives the uplink all that is due, and writes the state that has changed. */
  default void drain(StateWriter state) {}

  void restore(StateEntry entry);
}

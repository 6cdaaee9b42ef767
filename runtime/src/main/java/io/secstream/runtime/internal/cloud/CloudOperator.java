package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.wire.Relayed;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.OptionalLong;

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

  /** How far it has got, if it also waits for another stream. */
  default OptionalLong heldMillis() {
    return OptionalLong.empty();
  }

  /** Takes what another stream's stage relays, or returns false if it is not for this operator. */
  default boolean accept(Relayed relayed) {
    return false;
  }

  /** Writes what does not go to the trusted tier. */
  default void send(Outbox outbox) {}

  /** Whether {@link #drain} would send something that the uplink does not yet hold. */
  default boolean hasOutput() {
    return false;
  }

  /** Gives the uplink all that is due, and writes the state that has changed. */
  default void drain(StateWriter state) {}

  void restore(StateEntry entry);
}

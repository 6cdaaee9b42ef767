package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.wire.Relayed;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.Succession;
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

  /** How far it has got, if it also waits for another stream or for a device's state. */
  default OptionalLong heldMillis() {
    return OptionalLong.empty();
  }

  /** Takes what another stream's stage relays, or returns false if it is not for this operator. */
  default boolean accept(Relayed relayed) {
    return false;
  }

  /**
   * Takes state that the trusted tier has re-encrypted, or returns false if it did not ask for it.
   */
  default boolean accept(StateMove answer) {
    return false;
  }

  /** Sends or moves on what it holds under a key set that is retired or closed. */
  default void retire(Succession succession) {}

  /** Makes all its partial sums due, as it will get no more readings. */
  default void flush() {}

  /** After {@link #drain}: whether it still holds something that a closed key set's adders made. */
  default boolean needs(long keySet) {
    return false;
  }

  /** Drops what it has cached for a key set that no operator {@link #needs}. */
  default void forget(long keySet) {}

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

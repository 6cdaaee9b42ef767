package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.StateWriter;

/** One query's or vertex's share of the trusted stage. */
interface TrustedOperator {

  /** Gives the results that the least watermark of its inputs has reached. */
  void advance(long watermark);

  /** After {@link #advance}: all its rows of earlier times have been given for good. */
  long completeUntilMillis();

  void drain(StateWriter state);

  void restore(StateEntry entry);
}

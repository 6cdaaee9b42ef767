package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.StateWriter;

/** One query's or vertex's share of the trusted stage. */
interface TrustedOperator {

  void accept(Row row);

  /** Gives the results that the least watermark of its streams has reached. */
  void advance(long watermark);

  void drain(StateWriter state);

  void restore(StateEntry entry);
}

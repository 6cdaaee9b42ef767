package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.StateWriter;

/** One query's or vertex's share of the trusted stage. */
interface TrustedOperator {
  default void accept(Partial partial) {
    throw Format.STAGE_RECORD.malformed("'" + partial.getOperator() + "' takes no partial sums");
  }

  void accept(Row row);

  /** Gives the results that the watermark of its stream has reached. */
  void advance(long watermark);

  void drain(StateWriter state);

  void restore(StateEntry entry);
}

package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.StateWriter;

/** One query's or vertex's share of the trusted stage. */
interface TrustedOperator {

  /** Takes what the cloud's operator of its own name sends from a stream. */
  default void accept(String stream, Row row) {
    throw Format.STAGE_RECORD.malformed("'" + row.getOperator() + "' is no operator of the cloud");
  }

  /** Gives the results that the least watermark of its inputs has reached. */
  void advance(long watermark);

  /** After {@link #advance}: all its rows of earlier times have been given for good. */
  long completeUntilMillis();

  void drain(StateWriter state);

  void restore(StateEntry entry);
}

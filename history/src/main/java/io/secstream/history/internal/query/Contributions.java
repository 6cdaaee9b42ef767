package io.secstream.history.internal.query;

import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.util.List;

/**
 * Takes what a gather gives: for an entry or a summed group, its keys and what it adds to each
 * measure.
 */
interface Contributions {
  /** {@code entry} is the id of the one entry that this comes of, or zero. */
  void add(long timeMillis, long entry, List<Value> keysAndMeasures);

  /** An entry of some time in the span could not be opened. */
  void fail(TimeSpan span, long entry, String reason);
}

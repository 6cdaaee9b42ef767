package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.Map;
import java.util.function.Consumer;

/** How a partition's state is laid out in its state topic. */
public interface StateLog {
  /**
   * The entries held by the topic's latest value for each key, by the keys that they were put
   * under.
   */
  Map<ByteKey, StateEntry> read(Map<ByteKey, byte[]> records);

  /** Stores the changes that {@code changes} makes. */
  void append(Consumer<StateWriter> changes, Outbox outbox);
}

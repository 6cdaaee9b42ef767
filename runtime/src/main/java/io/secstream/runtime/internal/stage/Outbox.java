package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.plan.Topic;
import org.jspecify.annotations.Nullable;

/** What one commit writes. Either all of it happens or none. */
public interface Outbox {
  void send(Topic topic, int partition, byte[] value);

  /** Writes to this partition's state topic; null deletes the key. */
  void store(byte[] key, byte @Nullable [] value);
}

package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StateLog;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The cloud's state topic: one record for each entry, so that compaction keeps just the latest. */
final class KeyedChangelog implements StateLog {
  @Override
  public Map<ByteKey, StateEntry> read(Map<ByteKey, byte[]> records) {
    Map<ByteKey, StateEntry> entries = new LinkedHashMap<>();
    records.forEach(
        (key, bytes) ->
            entries.put(
                key, Format.STATE.parse(bytes, StateEntry.parser(), StateEntry::getVersion)));
    return entries;
  }

  @Override
  public void append(Consumer<StateWriter> changes, Outbox outbox) {
    changes.accept(
        new StateWriter() {
          @Override
          public void put(ByteKey key, StateEntry.Builder entry) {
            outbox.store(
                key.toBytes(), entry.setVersion(Format.STATE.version()).build().toByteArray());
          }

          @Override
          public void delete(ByteKey key) {
            outbox.store(key.toBytes(), null);
          }
        });
  }
}

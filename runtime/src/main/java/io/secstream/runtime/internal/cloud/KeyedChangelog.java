package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StateLog;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The cloud's state topic: one record for each entry, so that compaction keeps just the latest. */
final class KeyedChangelog implements StateLog {
  @Override
  public List<StateEntry> read(Map<ByteKey, byte[]> records) {
    return records.values().stream()
        .map(bytes -> Format.STATE.parse(bytes, StateEntry.parser(), StateEntry::getVersion))
        // The entry that names the contract comes first, so that foreign state is refused unread.
        .sorted(Comparator.comparing(entry -> !entry.hasIngest()))
        .toList();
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

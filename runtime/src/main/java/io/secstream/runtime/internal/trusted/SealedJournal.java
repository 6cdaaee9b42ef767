package io.secstream.runtime.internal.trusted;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.StateChunk;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StateLog;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The trusted tier's state topic: numbered, sealed chunks of changes. Once they take twice the room
 * of the state itself, they are replaced by a snapshot, so the cost stays in proportion to the
 * changes.
 */
final class SealedJournal implements StateLog {
  private static final long SLACK_BYTES = 256 * 1024;

  private final Sealer sealer;
  private final int partition;
  private final Map<ByteKey, StateEntry> live = new LinkedHashMap<>();
  private long liveBytes;
  private long journalBytes;
  private long firstChunk;
  private long nextChunk;

  SealedJournal(Sealer sealer, int partition) {
    this.sealer = sealer;
    this.partition = partition;
  }

  @Override
  public Map<ByteKey, StateEntry> read(Map<ByteKey, byte[]> records) {
    NavigableMap<Long, byte[]> chunks = new TreeMap<>();
    records.forEach((key, stored) -> chunks.put(ByteBuffer.wrap(key.toBytes()).getLong(), stored));
    firstChunk = chunks.isEmpty() ? 0 : chunks.firstKey();
    nextChunk = firstChunk;
    chunks.forEach(
        (number, stored) -> {
          if (number != nextChunk++) {
            throw Format.STATE.malformed("the chunk before number " + number + " is missing");
          }
          journalBytes += stored.length;
          byte[] bytes = sealer.open(stored, purpose(number));
          Format.STATE
              .parse(bytes, StateChunk.parser(), StateChunk::getVersion)
              .getChangesList()
              .forEach(this::apply);
        });
    return new LinkedHashMap<>(live);
  }

  @Override
  public void append(Consumer<StateWriter> changes, Outbox outbox) {
    List<StateChunk.Change> made = new ArrayList<>();
    changes.accept(
        new StateWriter() {
          @Override
          public void put(ByteKey key, StateEntry.Builder entry) {
            made.add(change(key).setEntry(entry).build());
          }

          @Override
          public void delete(ByteKey key) {
            made.add(change(key).build());
          }
        });
    made.forEach(this::apply);
    if (journalBytes <= 2 * liveBytes + SLACK_BYTES) {
      write(made, outbox);
      return;
    }
    while (firstChunk < nextChunk) {
      outbox.store(key(firstChunk++), null);
    }
    journalBytes = 0;
    write(
        live.entrySet().stream()
            .map(entry -> change(entry.getKey()).setEntry(entry.getValue()).build())
            .toList(),
        outbox);
  }

  private void apply(StateChunk.Change change) {
    ByteKey key = ByteKey.of(change.getKey());
    StateEntry old = change.hasEntry() ? live.put(key, change.getEntry()) : live.remove(key);
    int keyBytes = change.getKey().size();
    liveBytes += change.hasEntry() ? keyBytes + change.getEntry().getSerializedSize() : 0;
    liveBytes -= old == null ? 0 : keyBytes + old.getSerializedSize();
  }

  private void write(List<StateChunk.Change> changes, Outbox outbox) {
    for (List<StateChunk.Change> piece : Sealer.pieces(changes)) {
      StateChunk chunk =
          StateChunk.newBuilder().setVersion(Format.STATE.version()).addAllChanges(piece).build();
      byte[] stored = sealer.seal(chunk.toByteArray(), purpose(nextChunk));
      journalBytes += stored.length;
      outbox.store(key(nextChunk++), stored);
    }
  }

  private byte[] purpose(long chunk) {
    byte[] label = "state".getBytes(UTF_8);
    return ByteBuffer.allocate(label.length + Integer.BYTES + Long.BYTES)
        .put(label)
        .putInt(partition)
        .putLong(chunk)
        .array();
  }

  private static StateChunk.Change.Builder change(ByteKey key) {
    return StateChunk.Change.newBuilder().setKey(key.toByteString());
  }

  private static byte[] key(long chunk) {
    return ByteBuffer.allocate(Long.BYTES).putLong(chunk).array();
  }
}

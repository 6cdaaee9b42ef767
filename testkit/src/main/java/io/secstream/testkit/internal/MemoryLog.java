package io.secstream.testkit.internal;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.state.ByteKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics of a driver: append-only lists of bytes, and the latest value of each state key. */
final class MemoryLog {
  /** A record and the time at which the broker would have taken it. */
  record Entry(ByteString value, long arrivalMillis) {}

  private record Partition(String topic, int number) {}

  private final Map<Partition, List<Entry>> records = new HashMap<>();
  private final Map<Partition, Map<ByteKey, byte[]>> states = new HashMap<>();

  List<Entry> records(String topic, int partition) {
    return records.computeIfAbsent(new Partition(topic, partition), absent -> new ArrayList<>());
  }

  Map<ByteKey, byte[]> state(Topic topic, int partition) {
    return states.computeIfAbsent(
        new Partition(topic.name(), partition), absent -> new HashMap<>());
  }

  Batch batch(Topic topic, int partition, int from, int to) {
    List<Entry> entries = records(topic.name(), partition).subList(from, to);
    Batch.Builder batch =
        new Batch.Builder(
            entries.size(), entries.stream().mapToInt(entry -> entry.value().size()).sum());
    for (int i = 0; i < entries.size(); i++) {
      batch.add(
          from + i, entries.get(i).arrivalMillis(), entries.get(i).value().asReadOnlyByteBuffer());
    }
    return batch.build(partition, from, to, Batch.Place.LATEST);
  }

  Outbox outbox(Topic stateTopic, int statePartition) {
    return new Outbox() {
      @Override
      public void send(Topic topic, int partition, byte[] value) {
        records(topic.name(), partition).add(new Entry(ByteString.copyFrom(value), 0));
      }

      @Override
      public void store(byte[] key, byte @Nullable [] value) {
        state(stateTopic, statePartition).compute(ByteKey.of(key), (same, old) -> value);
      }
    };
  }

  /** Every record and every state key and value. */
  Stream<ByteString> everything() {
    return Stream.concat(
        records.values().stream().flatMap(List::stream).map(Entry::value),
        states.values().stream()
            .flatMap(state -> state.entrySet().stream())
            .map(
                entry ->
                    entry.getKey().toByteString().concat(ByteString.copyFrom(entry.getValue()))));
  }
}

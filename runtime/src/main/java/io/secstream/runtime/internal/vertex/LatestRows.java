package io.secstream.runtime.internal.vertex;

import static java.util.Objects.requireNonNull;

import io.secstream.api.VertexException;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.BroadcastRow;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The rows of a vertex's broadcast that a call can still see, by key and time. */
final class LatestRows {
  private static final class Version extends Changes.Item {
    List<Value> values;

    Version(ByteKey key, long timeMillis, List<Value> values) {
      super(new ByteKey.Builder().add("broadcast").add(key).add(timeMillis).build());
      this.values = values;
    }
  }

  private final List<VertexCode.Input> inputs;
  private final List<String> names;
  private final int keys;
  private final WindowFinder steps;
  private final Map<ByteKey, NavigableMap<Long, Version>> byKey = new HashMap<>();
  private final Changes<Version> changes = new Changes<>();

  LatestRows(VertexCode code) {
    VertexCode.Broadcast broadcast = code.broadcast();
    inputs = broadcast == null ? List.of() : broadcast.inputs();
    names = inputs.stream().map(VertexCode.Input::field).toList();
    keys = broadcast == null ? 0 : broadcast.keys();
    steps = new WindowFinder(code.steps());
  }

  Optional<VertexCode.Input> input(String field) {
    return inputs.stream().filter(input -> input.field().equals(field)).findFirst();
  }

  /**
   * Adds a row, and drops those of its key that no call from {@code reachedMillis} on would see.
   */
  void add(List<Value> row, long reachedMillis) {
    Version version = versionOf(row);
    if (Value.LIST_ORDER.compare(row, version.values) > 0) {
      version.values = row;
    }
    changes.touch(version);
    NavigableMap<Long, Version> versions =
        requireNonNull(byKey.get(ByteKey.of(row.subList(1, 1 + keys))));
    Long inForce = versions.lowerKey(reachedMillis);
    if (inForce != null) {
      versions.headMap(inForce).values().forEach(changes::remove);
      versions.headMap(inForce).clear();
    }
  }

  Datum get(String field, List<Datum> key, long timeMillis) {
    int place = names.indexOf(field);
    if (place < 0) {
      throw new VertexException(
          inputs.isEmpty()
              ? "it has no broadcast; give it one with Grouping.withBroadcast"
              : "the broadcast has no field '%s', only %s; it has just its time, its keys and what @EncOperations declares"
                  .formatted(field, names));
    }
    if (key.size() != keys) {
      throw new VertexException(
          "latest() got %d values for the key fields %s"
              .formatted(key.size(), names.subList(1, 1 + keys)));
    }
    List<Value> wanted =
        IntStream.range(0, keys).mapToObj(i -> key.get(i).asValueOf(inputs.get(1 + i))).toList();
    Map.Entry<Long, Version> latest =
        byKey
            .getOrDefault(ByteKey.of(wanted), Collections.emptyNavigableMap())
            .lowerEntry(steps.containing(timeMillis).startMillis());
    return latest == null
        ? Datum.EMPTY
        : Datum.of(inputs.get(place), latest.getValue().values.get(place));
  }

  void drain(StateWriter state) {
    for (Version version : changes.drain(state)) {
      BroadcastRow.Builder row =
          BroadcastRow.newBuilder().addAllValues(Literals.toWire(version.values));
      state.put(version.key(), StateEntry.newBuilder().setBroadcast(row));
    }
  }

  void restore(BroadcastRow row) {
    changes.restored(versionOf(Literals.fromWire(row.getValuesList())));
  }

  private Version versionOf(List<Value> row) {
    ByteKey key = ByteKey.of(row.subList(1, 1 + keys));
    return byKey
        .computeIfAbsent(key, absent -> new TreeMap<>())
        .computeIfAbsent(
            ((Value.Time) row.get(0)).epochMillis(), time -> new Version(key, time, row));
  }
}

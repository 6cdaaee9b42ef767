package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.GatheredGroup;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The groups that one of a query's gathers has for one slice of time. */
final class Slice {
  /** The measures of one key so far. */
  static final class Group extends Changes.Item {
    final Slice slice;
    final List<Value> keyValues;
    final List<Value> measures;
    @Nullable String failure;

    private Group(Slice slice, ByteKey id, List<Value> keyValues, List<Value> measures) {
      super(
          new ByteKey.Builder()
              .add("group")
              .add(slice.gather)
              .add(slice.startMillis)
              .add(id)
              .build());
      this.slice = slice;
      this.keyValues = keyValues;
      this.measures = measures;
    }

    GatheredGroup toWire() {
      return new Line(keyValues, measures, failure).toWire(slice.gather, slice.startMillis);
    }
  }

  final int gather;
  final long startMillis;
  final Map<ByteKey, Group> groups = new HashMap<>();

  /** The keys that have changed since the slice's windows were last told. */
  final Set<ByteKey> changedKeys = new HashSet<>();

  private final List<Measure> measures;

  Slice(int gather, long startMillis, List<Measure> measures) {
    this.gather = gather;
    this.startMillis = startMillis;
    this.measures = measures;
  }

  /** Merges a line, whose id is a key and whose values are measures, into its group. */
  Group add(Line line) {
    ByteKey id = ByteKey.of(line.id());
    changedKeys.add(id);
    Group group =
        groups.computeIfAbsent(
            id, absent -> new Group(this, id, line.id(), emptyMeasures(measures)));
    if (line.failure() == null) {
      merge(measures, group.measures, line.values());
    } else if (group.failure == null) {
      group.failure = line.failure();
    }
    return group;
  }

  static List<Value> emptyMeasures(List<Measure> measures) {
    return measures.stream()
        .map(measure -> measure.kind().empty())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  static void merge(List<Measure> measures, List<Value> gathered, List<Value> more) {
    for (int i = 0; i < measures.size(); i++) {
      gathered.set(i, measures.get(i).kind().merge(gathered.get(i), more.get(i)));
    }
  }
}

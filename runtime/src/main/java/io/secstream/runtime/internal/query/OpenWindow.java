package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.wire.OpenResult;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A window whose result can still change, and what has been given of it. */
final class OpenWindow extends Changes.Item {
  /** A row as it was last given. Without values or a failure, it has been withdrawn. */
  static final class Given extends Changes.Item {
    Result result;

    private Given(ByteKey id, Result result) {
      super(new ByteKey.Builder().add("given").add(result.windowStartMillis()).add(id).build());
      this.result = result;
    }

    OpenResult toWire() {
      OpenResult.Builder wire =
          OpenResult.newBuilder()
              .setWindowStartMillis(result.windowStartMillis())
              .addAllKey(Literals.toWire(result.key()))
              .setRevisions(result.revision() + 1)
              .addAllValues(Literals.toWire(result.values()));
      Optional.ofNullable(result.failure()).ifPresent(wire::setFailure);
      return wire.build();
    }
  }

  final Window window;
  final long dueMillis;
  final Set<Slice> slices = new LinkedHashSet<>();
  final Map<ByteKey, Given> given = new HashMap<>();

  /** The keys that have changed since it was last given; null if any may have. */
  @Nullable Set<ByteKey> changedKeys;

  private final String node;

  OpenWindow(String node, Window window, long dueMillis) {
    super(new ByteKey.Builder().add("window").add(window.startMillis()).build());
    this.node = node;
    this.window = window;
    this.dueMillis = dueMillis;
  }

  /** Takes the rows of {@link #changedKeys} as they now are, and returns those that differ. */
  List<Given> revise(List<Line> lines) {
    Set<ByteKey> gone = new HashSet<>(changedKeys == null ? given.keySet() : changedKeys);
    List<Given> revised = new ArrayList<>();
    for (Line line : lines) {
      ByteKey id = ByteKey.of(line.id());
      gone.remove(id);
      revise(id, line, revised);
    }
    for (ByteKey id : gone) {
      Given earlier = given.get(id);
      if (earlier != null) {
        revise(id, new Line(earlier.result.key(), List.of(), null), revised);
      }
    }
    return revised;
  }

  Given restore(OpenResult stored) {
    List<Value> key = Literals.fromWire(stored.getKeyList());
    Line line =
        new Line(
            key,
            Literals.fromWire(stored.getValuesList()),
            stored.hasFailure() ? stored.getFailure() : null);
    Given row = new Given(ByteKey.of(key), resultOf(line, stored.getRevisions() - 1));
    given.put(ByteKey.of(key), row);
    return row;
  }

  private void revise(ByteKey id, Line line, List<Given> revised) {
    Given row = given.get(id);
    if (row == null) {
      row = new Given(id, resultOf(line, 0));
      given.put(id, row);
      revised.add(row);
    } else if (!row.result.values().equals(line.values())
        || !Objects.equals(row.result.failure(), line.failure())) {
      row.result = resultOf(line, row.result.revision() + 1);
      revised.add(row);
    }
  }

  private Result resultOf(Line line, int revision) {
    return new Result(
        node, window.startMillis(), line.id(), revision, line.values(), line.failure());
  }
}

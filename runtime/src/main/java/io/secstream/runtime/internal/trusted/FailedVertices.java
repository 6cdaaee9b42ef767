package io.secstream.runtime.internal.trusted;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The vertices whose state lacks an input that failed, so that no later row of theirs is sound. */
final class FailedVertices {
  private static final ByteKey FAILURE = StateWriter.named("failure");

  private final Map<String, String> reasons = new HashMap<>();
  private final Set<String> unstored = new HashSet<>();

  private final UnaryOperator<String> ids;

  /** {@code ids} gives what a node's state is stored under. */
  FailedVertices(UnaryOperator<String> ids) {
    this.ids = ids;
  }

  void add(String vertex, String reason) {
    if (reasons.putIfAbsent(ids.apply(vertex), reason) == null) {
      unstored.add(ids.apply(vertex));
    }
  }

  /** The row, or its failure if its vertex is one of these. */
  Result checked(Result row) {
    String reason = reasons.isEmpty() ? null : reasons.get(ids.apply(row.node()));
    return reason == null || row.failure() != null
        ? row
        : row.failed("its state is incomplete, since " + reason);
  }

  void drain(StateWriter state) {
    for (String vertex : unstored) {
      state
          .ownedBy(vertex)
          .put(FAILURE, StateEntry.newBuilder().setFailure(requireNonNull(reasons.get(vertex))));
    }
    unstored.clear();
  }

  void restore(StateEntry entry) {
    reasons.put(entry.getOperator(), entry.getFailure());
  }
}

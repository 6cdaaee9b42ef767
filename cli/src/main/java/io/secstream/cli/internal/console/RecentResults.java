package io.secstream.cli.internal.console;

import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The last revisions of an app's newest rows. Thread-safe. */
final class RecentResults {
  /** For each query or vertex. */
  static final int MOST_ROWS = 20_000;

  static final int MOST_WINDOWS = 90;

  private static final class Node {
    final NavigableMap<Long, Map<List<Value>, Result>> windows = new TreeMap<>();
    int rows;
    long droppedUpToMillis = Long.MIN_VALUE;
    boolean lacksRows;

    void accept(Result result) {
      if (result.windowStartMillis() <= droppedUpToMillis) {
        return;
      }
      Map<List<Value>, Result> window =
          windows.computeIfAbsent(
              result.windowStartMillis(), absent -> new TreeMap<>(Value.LIST_ORDER));
      Result known = window.get(result.key());
      if (known == null && window.size() == MOST_ROWS) {
        lacksRows = true;
      } else if (known == null || known.revision() < result.revision()) {
        window.put(result.key(), result);
        rows += known == null ? 1 : 0;
      }
      while (rows > MOST_ROWS || windows.size() > MOST_WINDOWS) {
        droppedUpToMillis = windows.firstKey();
        rows -= windows.pollFirstEntry().getValue().size();
      }
    }
  }

  private final Map<String, Node> nodes = new HashMap<>();

  synchronized void accept(Result result) {
    nodes.computeIfAbsent(result.node(), absent -> new Node()).accept(result);
  }

  /** By window and key, failed ones too. */
  synchronized List<Result> of(String node) {
    return nodes.getOrDefault(node, new Node()).windows.values().stream()
        .flatMap(window -> window.values().stream())
        .filter(result -> !result.isWithdrawn())
        .toList();
  }

  /** Whether it has no room for an earlier window. */
  synchronized boolean isFull(String node) {
    return nodes.getOrDefault(node, new Node()).droppedUpToMillis != Long.MIN_VALUE;
  }

  /** Whether a single window had more rows than are kept. */
  synchronized boolean lacksRowsOf(String node) {
    return nodes.getOrDefault(node, new Node()).lacksRows;
  }
}

package io.secstream.history.internal.store;

import io.secstream.history.internal.form.OrderPaths;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.OrderNode;
import io.secstream.protocol.internal.wire.TermRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Talos's mutable order-preserving encoding: a 10-ary search tree of ciphertexts, in which a
 * value's code is its path. The trusted tier says where a value belongs, and the tree rebalances by
 * itself.
 *
 * <p>It is a scapegoat tree. When a value lies deeper than a tree of five children a node would
 * have it, the lowest subtree above it that is too high for its size is laid out anew. That needs
 * no row for a node.
 */
record OrderTree(Terms terms) {
  private static final int LEAST_FAN_OUT = OrderPaths.FAN_OUT / 2;
  private static final String BENEATH =
      " FROM history_terms WHERE part = ? AND place = ? AND code > ? AND code < ?";

  OrderNode node(String path) {
    List<Object> parameters = new ArrayList<>(List.of(terms.part(), terms.place()));
    List<String> codes =
        IntStream.range(0, OrderPaths.FAN_OUT - 1).mapToObj(i -> OrderPaths.code(path, i)).toList();
    parameters.addAll(codes);
    return OrderNode.newBuilder()
        .addAllValues(
            terms
                .transaction()
                .list(
                    "SELECT content FROM history_terms WHERE part = ? AND place = ? AND code IN ("
                        + Transaction.marks(codes)
                        + ") ORDER BY code",
                    row -> Transaction.bytes(row, 1),
                    parameters.toArray()))
        .build();
  }

  /** Hangs each run of terms, which is in rising order, at a path where the tree has no node. */
  void insert(Map<String, TermRun> runs) {
    Map<Long, String> codes = new HashMap<>();
    runs.forEach(
        (path, run) -> {
          if (!isVacant(path)) {
            throw Problem.INVALID.because("a term is to go where the order's tree has no room");
          }
          layOut(run.getTermsList(), path, codes);
        });
    if (!terms.place(codes)) {
      throw Problem.STALE.because("a term has been placed or deleted meanwhile");
    }
    int allowed = allowedHeight(sizeOf(""));
    codes.forEach(
        (term, given) -> {
          // An earlier rebuilding may have raised it.
          String code = given.length() > allowed ? codeOf(term) : given;
          while (code.length() > allowed) {
            rebuild(scapegoatAbove(code));
            code = codeOf(term);
          }
        });
  }

  /** Rebuilds the subtree of each node that has lost a value. Most of those are small. */
  void closeGaps(List<String> freedCodes) {
    String last = null;
    for (String path :
        freedCodes.stream().map(code -> code.substring(0, code.length() - 1)).sorted().toList()) {
      if (last == null || !path.startsWith(last)) {
        rebuild(path);
        last = path;
      }
    }
  }

  /** Lays a subtree out as low as it can be. */
  private void rebuild(String path) {
    Map<Long, String> codes = new HashMap<>();
    layOut(
        terms
            .transaction()
            .list(
                "SELECT id" + BENEATH + " ORDER BY code",
                row -> row.getLong(1),
                terms.part(),
                terms.place(),
                path,
                path + OrderPaths.ABOVE_ALL),
        path,
        codes);
    terms
        .transaction()
        .batch(
            "UPDATE history_terms SET code = ? WHERE id = ?",
            codes.entrySet(),
            code -> List.of(code.getValue(), code.getKey()));
  }

  private boolean isVacant(String path) {
    if (!OrderPaths.isPath(path) || node(path).getValuesCount() > 0) {
      return false;
    } else if (path.isEmpty()) {
      return true;
    }
    String parent = path.substring(0, path.length() - 1);
    int values = node(parent).getValuesCount();
    return values > 0 && path.compareTo(OrderPaths.child(parent, values)) <= 0;
  }

  private String scapegoatAbove(String code) {
    int depth = code.length() - 1;
    while (depth > 0 && code.length() - depth <= allowedHeight(sizeOf(code.substring(0, depth)))) {
      depth--;
    }
    return code.substring(0, depth);
  }

  private long sizeOf(String path) {
    return terms
        .transaction()
        .number(
            "SELECT COUNT(*)" + BENEATH,
            terms.part(),
            terms.place(),
            path,
            path + OrderPaths.ABOVE_ALL);
  }

  private String codeOf(long term) {
    return terms
        .transaction()
        .find("SELECT code FROM history_terms WHERE id = ?", row -> row.getString(1), term)
        .orElseThrow();
  }

  private static int allowedHeight(long size) {
    return size < LEAST_FAN_OUT ? 1 : 1 + allowedHeight(size / LEAST_FAN_OUT);
  }

  private static void layOut(List<Long> sorted, String path, Map<Long, String> codes) {
    int own = Math.min(sorted.size(), OrderPaths.FAN_OUT - 1);
    int beneath = sorted.size() - own;
    for (int child = 0, next = 0; own > 0 && child <= own; child++) {
      int size = (beneath + child) / (own + 1);
      layOut(sorted.subList(next, next + size), OrderPaths.child(path, child), codes);
      next += size;
      if (child < own) {
        codes.put(sorted.get(next++), OrderPaths.code(path, child));
      }
    }
  }
}

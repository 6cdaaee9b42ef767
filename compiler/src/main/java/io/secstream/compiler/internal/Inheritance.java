package io.secstream.compiler.internal;

import io.secstream.api.Emit;
import io.secstream.api.SecTopology;
import java.time.Duration;
import java.util.List;

/**
 * What an upgraded app is compiled with beside its own text.
 *
 * @param queries the app's own, kept for when the next upgrade changes them
 * @param leaving earlier queries that still finish their windows
 * @param order the names of the queries that came first, which keeps their columns where they were
 */
public record Inheritance(List<QuerySource> queries, List<Leaving> leaving, List<String> order) {
  public static final Inheritance NONE = new Inheritance(List.of(), List.of(), List.of());

  /**
   * A query as its user wrote it. {@code emitMillis} is zero for each change, and -1 for on close.
   */
  public record QuerySource(String name, String sql, long emitMillis) {
    public static List<QuerySource> allOf(SecTopology topology) {
      return topology.queries().stream()
          .map(
              query ->
                  new QuerySource(
                      query.name(),
                      query.sql(),
                      query.emit().period().map(Duration::toMillis).orElse(-1L)))
          .toList();
    }

    Emit emit() {
      if (emitMillis < 0) {
        return Emit.onClose();
      }
      return emitMillis == 0 ? Emit.onChange() : Emit.every(Duration.ofMillis(emitMillis));
    }
  }

  /** The {@code query} among those of its version, which it may read, to run under another name. */
  public record Leaving(String name, String query, List<QuerySource> among) {}

  public Inheritance {
    queries = List.copyOf(queries);
    leaving = List.copyOf(leaving);
    order = List.copyOf(order);
  }

  public Inheritance withQueriesOf(SecTopology topology) {
    return new Inheritance(QuerySource.allOf(topology), leaving, order);
  }
}

package io.secstream.compiler.internal.logical;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which queries and vertices read which. A query that reads a query holds it, and has its inputs.
 */
public final class NodeGraph {
  private final Map<String, List<String>> inputs = new LinkedHashMap<>();
  private final Set<String> order = new LinkedHashSet<>();

  /**
   * Puts the nodes in order.
   *
   * @throws InvalidAppException if one reads its own rows
   */
  public NodeGraph(List<LogicalQuery> queries, List<LogicalVertex> vertices) {
    for (LogicalQuery query : queries) {
      inputs.put(
          query.name(),
          query.gathers().stream()
              .map(gather -> gather.scan().stream().name())
              .distinct()
              .toList());
    }
    vertices.forEach(vertex -> inputs.put(vertex.name(), vertex.sources()));
    inputs.keySet().forEach(node -> visit(node, List.of()));
  }

  /** All nodes, each after those that it reads. */
  public List<String> order() {
    return List.copyOf(order);
  }

  /** The streams and nodes that a node reads, its main one first. */
  public List<String> inputsOf(String node) {
    return inputs.getOrDefault(node, List.of());
  }

  /** The nodes that others read, in order. */
  public List<String> readNodes() {
    return order.stream()
        .filter(node -> inputs.values().stream().anyMatch(read -> read.contains(node)))
        .toList();
  }

  /** The node, and all that its rows reach. */
  public Set<String> downstreamOf(String node) {
    Set<String> reached = new HashSet<>(Set.of(node));
    for (String other : order) {
      if (!Collections.disjoint(inputsOf(other), reached)) {
        reached.add(other);
      }
    }
    return reached;
  }

  private void visit(String node, List<String> readers) {
    List<String> path = Stream.concat(readers.stream(), Stream.of(node)).toList();
    if (readers.contains(node)) {
      throw new InvalidAppException(
          "'" + node + "'",
          "it reads its own rows: %s; break the circle"
              .formatted(String.join(" reads ", path.subList(path.indexOf(node), path.size()))));
    }
    if (inputs.containsKey(node) && !order.contains(node)) {
      inputsOf(node).forEach(input -> visit(input, path));
      order.add(node);
    }
  }
}

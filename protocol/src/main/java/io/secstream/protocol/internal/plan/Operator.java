package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.secstream.protocol.internal.window.Windows;
import java.util.List;

/**
 * One step of a stage. A query or vertex becomes a cloud operator and a trusted one of the same
 * name: {@code PartialSums} and {@code MergeSums}; {@code Forward} and {@code Aggregate}; {@code
 * RunVertex} and {@code OpenRows}; or {@code Forward} and {@code RunVertex}. Columns are places in
 * the stream's contract.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Operator.PartialSums.class, name = "partial-sums"),
  @JsonSubTypes.Type(value = Operator.Forward.class, name = "forward"),
  @JsonSubTypes.Type(value = Operator.RunVertex.class, name = "vertex"),
  @JsonSubTypes.Type(value = Operator.MergeSums.class, name = "merge-sums"),
  @JsonSubTypes.Type(value = Operator.Aggregate.class, name = "aggregate"),
  @JsonSubTypes.Type(value = Operator.OpenRows.class, name = "open-rows")
})
public sealed interface Operator {
  /** The name of the query or vertex. */
  String name();

  String stream();

  /**
   * Cloud: counts readings and adds packed columns, for each window, key set and key.
   *
   * @param keyColumns single columns, in the order of the query's key fields. One under {@code
   *     RANDOM} must be the device field: the pseudonym groups, and one ciphertext is carried along
   */
  record PartialSums(
      String name,
      String stream,
      Windows windows,
      List<Integer> keyColumns,
      List<Integer> sumColumns)
      implements Operator {
    public PartialSums {
      keyColumns = List.copyOf(keyColumns);
      sumColumns = List.copyOf(sumColumns);
    }
  }

  /** Cloud: passes single columns of each reading on, unless it is late for the windows. */
  record Forward(
      String name, String stream, Windows windows, boolean correctable, List<Integer> columns)
      implements Operator {
    public Forward {
      columns = List.copyOf(columns);
    }
  }

  /** Either tier: runs a user's vertex. */
  record RunVertex(String name, String stream, VertexCode code) implements Operator {}

  /** Trusted: decrypts partial sums, merges partitions and key sets, and finishes the query. */
  record MergeSums(String name, String stream, Query query) implements Operator {}

  /** Trusted: decrypts each forwarded reading and runs the whole query. */
  record Aggregate(String name, String stream, Query query) implements Operator {}

  /** Trusted: decrypts what a cloud vertex emitted, and merges it by the vertex's combiner. */
  record OpenRows(String name, String stream, VertexCode code, boolean combine)
      implements Operator {}
}

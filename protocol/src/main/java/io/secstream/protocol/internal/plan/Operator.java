package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.secstream.protocol.internal.query.Cadence;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.query.Extreme;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Query;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.protocol.internal.query.TableJoin;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.window.Windows;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One step of a stage. A vertex becomes a cloud operator and a trusted one of the same name: {@code
 * RunVertex} and {@code OpenRows}, or {@code Forward} and {@code RunVertex}. A query becomes one
 * trusted operator, and a {@code PartialSums} or {@code Forward} for each time that it reads a
 * stream; queries may share those. Columns are places in a contract.
 *
 * <p>What reads another node's rows in the clear has only its trusted operator, whose stream is
 * that node's name.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Operator.PartialSums.class, name = "partial-sums"),
  @JsonSubTypes.Type(value = Operator.Forward.class, name = "forward"),
  @JsonSubTypes.Type(value = Operator.RunVertex.class, name = "vertex"),
  @JsonSubTypes.Type(value = Operator.RunQuery.class, name = "query"),
  @JsonSubTypes.Type(value = Operator.PickRows.class, name = "pick-rows"),
  @JsonSubTypes.Type(value = Operator.OpenRows.class, name = "open-rows"),
  @JsonSubTypes.Type(value = Operator.Reencrypt.class, name = "reencrypt"),
  @JsonSubTypes.Type(value = Operator.Relay.class, name = "relay")
})
public sealed interface Operator {
  /** The name of the query or vertex. */
  String name();

  /** The stream that it reads; the first, if there are several. */
  String stream();

  /** All streams, queries and vertices whose rows reach it. */
  default List<String> inputs() {
    if (this instanceof RunQuery run) {
      return run.query().gathers().stream().map(Gather::stream).distinct().toList();
    }
    return this instanceof RunVertex vertex && vertex.code().broadcast() != null
        ? List.of(stream(), vertex.code().broadcast().source())
        : List.of(stream());
  }

  /** Where a query reads streams; none for any other operator. */
  default List<Gather> gathers() {
    if (this instanceof PickRows pick) {
      return List.of(pick.gather());
    }
    return this instanceof RunQuery run ? run.query().gathers() : List.of();
  }

  /** The code of a vertex. */
  default Optional<VertexCode> vertexCode() {
    if (this instanceof RunVertex vertex) {
      return Optional.of(vertex.code());
    } else if (this instanceof OpenRows rows) {
      return Optional.of(rows.code());
    }
    return this instanceof Reencrypt rows ? Optional.of(rows.code()) : Optional.empty();
  }

  /** The tables that it joins. */
  default List<String> tables() {
    Stream<String> tables = Stream.empty();
    if (this instanceof PartialSums sums) {
      tables = sums.selection().lookups().stream().map(Selection.Lookup::table);
    } else if (this instanceof Forward forward) {
      tables = forward.selection().lookups().stream().map(Selection.Lookup::table);
    } else if (this instanceof PickRows pick) {
      tables = pick.gather().joins().stream().map(TableJoin::table);
    } else if (this instanceof RunQuery run) {
      tables =
          Stream.concat(
                  run.query().gathers().stream().flatMap(gather -> gather.joins().stream()),
                  run.query()
                      .root()
                      .steps()
                      .filter(Rel.Lookup.class::isInstance)
                      .map(step -> ((Rel.Lookup) step).join()))
              .map(TableJoin::table);
    }
    return tables.distinct().toList();
  }

  /**
   * Cloud: counts readings, adds packed columns and keeps extremes, for each slice, key set and
   * key.
   *
   * @param byPane whether each pane is summed apart, so that the trusted tier can join a table to
   *     it
   * @param keyColumns single columns. One of the reading under {@code RANDOM} must be the device
   *     field: the pseudonym groups, and one ciphertext is carried along
   */
  record PartialSums(
      String name,
      String stream,
      Windowing windows,
      Cadence cadence,
      Selection selection,
      boolean byPane,
      List<ColumnRef> keyColumns,
      List<Integer> sumColumns,
      List<Extreme> extremes)
      implements Operator {
    public PartialSums {
      keyColumns = List.copyOf(keyColumns);
      sumColumns = List.copyOf(sumColumns);
      extremes = List.copyOf(extremes);
    }
  }

  /**
   * Cloud: passes single columns of each selected reading on, unless it is late for the windows.
   */
  record Forward(
      String name,
      String stream,
      Windowing windows,
      boolean correctable,
      Selection selection,
      List<ColumnRef> columns)
      implements Operator {
    public Forward {
      columns = List.copyOf(columns);
    }
  }

  /** Either tier: runs a user's vertex. */
  record RunVertex(String name, String stream, VertexCode code) implements Operator {}

  /** Trusted: merges what all partitions send under all key sets, and finishes the query. */
  record RunQuery(String name, String stream, Query query) implements Operator {}

  /** Trusted: runs a query without windows. The gather's keys are the time and then the columns. */
  record PickRows(String name, String stream, Gather gather, List<String> columns)
      implements Operator {
    public PickRows {
      columns = List.copyOf(columns);
    }
  }

  /** Trusted: decrypts what a cloud vertex emitted, and merges it by the vertex's combiner. */
  record OpenRows(String name, String stream, VertexCode code, boolean combine)
      implements Operator {}

  /**
   * Trusted, in a stage of its own: decrypts what a cloud vertex emitted, gives it as results, and
   * encrypts it as the stream that has the vertex's name.
   */
  record Reencrypt(String name, String stream, VertexCode code) implements Operator {}

  /**
   * Cloud: hands each public reading to all partitions of the stream that the vertex of this name
   * reads.
   */
  record Relay(String name, String stream, String target, Windows steps, List<Integer> columns)
      implements Operator {
    public Relay {
      columns = List.copyOf(columns);
    }
  }
}

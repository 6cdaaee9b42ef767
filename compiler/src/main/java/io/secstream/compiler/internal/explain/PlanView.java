package io.secstream.compiler.internal.explain;

import static java.util.Objects.requireNonNull;

import io.secstream.api.Context;
import io.secstream.api.SecTopology;
import io.secstream.api.SecVertex;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A plan, with its places and names resolved. */
final class PlanView {
  static final String BROADCAST = "#broadcast";
  private final SecTopology topology;
  private final Plan plan;
  private final Map<String, SheetView> sheets = new LinkedHashMap<>();

  private final Map<String, StreamSchema> rowsInClear = new HashMap<>();

  PlanView(SecTopology topology, Plan plan, List<StreamSchema> schemas) {
    this.topology = topology;
    this.plan = plan;
    for (StreamSchema schema : schemas) {
      String name = schema.name();
      boolean isTable = plan.tables().stream().anyMatch(table -> table.name().equals(name));
      if (isTable || plan.hasSource(name)) {
        sheets.put(name, new SheetView(plan, schema));
      } else {
        rowsInClear.put(name, schema);
      }
    }
  }

  Plan plan() {
    return plan;
  }

  List<SheetView> sheets() {
    return List.copyOf(sheets.values());
  }

  SheetView sheet(String name) {
    return requireNonNull(sheets.get(name), name);
  }

  /** The queries and vertices whose rows a trusted operator takes in the clear. */
  List<String> nodesReadBy(Operator trusted) {
    return trusted.inputs().stream().filter(rowsInClear::containsKey).toList();
  }

  /** Whether this is a vertex that can emit from a timer, and so need not emit for each reading. */
  boolean hasTimers(String node) {
    return topology.vertices().stream()
        .anyMatch(vertex -> vertex.name().equals(node) && handlesTimers(vertex.type()));
  }

  private static boolean handlesTimers(Class<? extends SecVertex> type) {
    try {
      return type.getMethod("onTimer", Context.class).getDeclaringClass() != SecVertex.class;
    } catch (NoSuchMethodException | LinkageError e) {
      // Some method names a class that the jar lacks. That need not stop the app.
      return true;
    }
  }

  /** A vertex's second cloud operator, which brings it its broadcast, needs a name of its own. */
  String nameOf(Operator cloud) {
    boolean broadcasts =
        cloud instanceof Operator.Relay
            || (cloud instanceof Operator.Forward
                && trustedOperator(cloud.name())
                    .filter(
                        trusted ->
                            trusted instanceof Operator.RunVertex
                                && !trusted.stream().equals(cloud.stream()))
                    .isPresent());
    return cloud.name() + (broadcasts ? BROADCAST : "");
  }

  Optional<Operator> trustedOperator(String name) {
    return operators(Tier.TRUSTED).stream()
        .filter(operator -> operator.name().equals(name))
        .findFirst();
  }

  List<String> fieldsOfNode(String node) {
    return requireNonNull(rowsInClear.get(node), node).fields().stream().map(Field::name).toList();
  }

  List<Operator> operators(Tier tier) {
    return plan.stagesIn(tier).stream().flatMap(stage -> stage.operators().stream()).toList();
  }

  /** A column of a cloud operator's stream, or of a table that it joins. */
  SentColumn column(Operator cloud, ColumnRef column) {
    String sheet =
        column.side() == 0
            ? cloud.stream()
            : selectionOf(cloud).lookups().get(column.side() - 1).table();
    return sheet(sheet).column(column.column());
  }

  /** The single columns in a cloud operator's records, in their order. */
  List<SentColumn> cellsOf(Operator cloud) {
    Stream<ColumnRef> cells = Stream.empty();
    if (cloud instanceof Operator.PartialSums sums) {
      cells =
          Stream.concat(
              sums.keyColumns().stream(),
              sums.extremes().stream().map(extreme -> new ColumnRef(0, extreme.column())));
    } else if (cloud instanceof Operator.Forward forward) {
      cells = forward.columns().stream();
    }
    return cells.map(cell -> column(cloud, cell)).toList();
  }

  Value constant(String id) {
    return plan.constants().stream()
        .filter(constant -> constant.id().equals(id))
        .findFirst()
        .orElseThrow()
        .value();
  }

  Operator cloudOperator(String name) {
    return operators(Tier.CLOUD).stream()
        .filter(operator -> operator.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** The cloud operators whose records a trusted one takes. */
  List<Operator> feedsOf(Operator trusted) {
    List<Gather> gathers = trusted.gathers();
    return gathers.isEmpty()
        ? operators(Tier.CLOUD).stream()
            .filter(
                cloud -> cloud.name().equals(trusted.name()) && !(cloud instanceof Operator.Relay))
            .toList()
        : gathers.stream()
            .filter(gather -> plan.hasSource(gather.stream()))
            .map(Gather::feed)
            .distinct()
            .map(this::cloudOperator)
            .toList();
  }

  /** The names of the queries or the vertex that a cloud operator works for. */
  List<String> servedBy(Operator cloud) {
    return operators(Tier.TRUSTED).stream()
        .filter(trusted -> feedsOf(trusted).contains(cloud))
        .map(Operator::name)
        .toList();
  }

  static Selection selectionOf(Operator cloud) {
    if (cloud instanceof Operator.PartialSums sums) {
      return sums.selection();
    }
    return cloud instanceof Operator.Forward forward ? forward.selection() : Selection.EVERYTHING;
  }
}

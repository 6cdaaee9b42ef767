package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Query;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gives each query and vertex of a stream its cloud and its trusted operator. */
public final class StreamPlanner {
  private final LogicalStream stream;
  private final FieldTypes types;
  private final Map<String, String> trustedReasons;
  private final ColumnChoice columns;
  private final VertexPlanner vertices;
  private final List<Operator> cloud = new ArrayList<>();
  private final List<Operator> trusted = new ArrayList<>();

  private StreamPlanner(LogicalStream stream, SumPacking packing) {
    this.stream = stream;
    types = new FieldTypes(stream);
    Map<String, String> reasons = TierSplit.trustedReasons(stream, types);
    trustedReasons = Map.copyOf(reasons);
    LogicalStream inCloud =
        new LogicalStream(
            stream.schema(),
            stream.queries().stream().filter(query -> !reasons.containsKey(query.name())).toList(),
            stream.vertices().stream().filter(node -> !reasons.containsKey(node.name())).toList());
    columns = new ColumnChoice(inCloud, types, packing);
    vertices = new VertexPlanner(inCloud, types, columns, packing.scheme());
  }

  public static StreamPlan plan(
      LogicalStream stream, Topic topic, SumPacking packing, boolean plaintext) {
    StreamPlanner planner = new StreamPlanner(stream, packing);
    stream.queries().forEach(planner::addQuery);
    stream.vertices().forEach(planner::addVertex);
    return planner.finish(topic, plaintext);
  }

  private void addQuery(LogicalQuery logical) {
    String name = logical.name();
    Query query = logical.query();
    if (trustedReasons.containsKey(name)) {
      List<String> read = new ArrayList<>(query.keyFields());
      read.addAll(logical.aggregatedFields());
      cloud.add(forward(name, query.windows(), /* correctable= */ true, read));
      trusted.add(new Operator.Aggregate(name, stream.name(), query));
    } else {
      List<Integer> keys = query.keyFields().stream().map(columns::compared).toList();
      List<Integer> sums =
          logical.aggregatedFields().stream().map(columns::aggregated).distinct().toList();
      cloud.add(new Operator.PartialSums(name, stream.name(), query.windows(), keys, sums));
      trusted.add(new Operator.MergeSums(name, stream.name(), query));
    }
  }

  private void addVertex(LogicalVertex vertex) {
    String name = vertex.name();
    if (trustedReasons.containsKey(name)) {
      VertexCode code = vertices.forTrustedTier(vertex);
      cloud.add(forward(name, vertex.steps(), /* correctable= */ false, vertex.inputFields()));
      trusted.add(new Operator.RunVertex(name, stream.name(), code));
    } else {
      VertexCode code = vertices.forCloud(vertex);
      cloud.add(new Operator.RunVertex(name, stream.name(), code.withoutSecrets()));
      trusted.add(new Operator.OpenRows(name, stream.name(), code, vertex.hasCombiner()));
    }
  }

  private Operator forward(String name, Windows windows, boolean correctable, List<String> fields) {
    List<Integer> places = fields.stream().map(columns::carried).distinct().toList();
    return new Operator.Forward(name, stream.name(), windows, correctable, places);
  }

  private StreamPlan finish(Topic topic, boolean plaintext) {
    StreamSchema schema = stream.schema();
    DeviceContract contract =
        new DeviceContract(
            schema.name(),
            topic,
            types.inSchemaOrder(),
            schema.device().map(Field::name).orElse(null),
            schema.time().name(),
            types.pane(),
            columns.columns(),
            plaintext);
    return new StreamPlan(
        new Source(contract, schema.lateness(), schema.corrections()),
        List.copyOf(cloud),
        List.copyOf(trusted),
        vertices.constants(),
        trustedReasons);
  }
}

package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.compiler.internal.rewrite.PackingLayout;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Plans the contract of one stream or table, and the vertices that read it. */
final class SheetPlanner {
  private final LogicalStream stream;
  private final FieldTypes types;
  private final Map<String, String> trustedReasons = new HashMap<>();
  private final ColumnChoice columns;
  private final VertexPlanner vertices;

  SheetPlanner(
      LogicalStream stream,
      FieldTypes types,
      PackingLayout packing,
      Needs needs,
      JoinFamilies joins,
      RewriteLog.Notes notes) {
    this.stream = stream;
    this.types = types;
    for (LogicalVertex vertex : stream.vertices()) {
      VertexTier.trustedReason(vertex, stream, types)
          .ifPresent(reason -> trustedReasons.put(vertex.name(), reason));
    }
    LogicalStream inCloud =
        stream.withVertices(
            stream.vertices().stream()
                .filter(vertex -> !trustedReasons.containsKey(vertex.name()))
                .toList());
    columns = new ColumnChoice(inCloud, types, packing, needs, joins, notes);
    vertices = new VertexPlanner(inCloud, types, columns, packing.scheme());
  }

  QueryColumns columns() {
    return columns;
  }

  /** Adds each vertex's two operators, and the constants that they need. */
  void planVertices(PlanParts parts) {
    for (LogicalVertex vertex : stream.vertices()) {
      String name = vertex.name();
      if (trustedReasons.containsKey(name)) {
        VertexCode code = vertices.forTrustedTier(vertex);
        List<ColumnRef> sent =
            vertex.inputFields().stream()
                .map(field -> new ColumnRef(0, columns.sealed(field)))
                .distinct()
                .toList();
        parts
            .cloud()
            .add(
                new Operator.Forward(
                    name,
                    stream.name(),
                    vertex.steps(),
                    /* correctable= */ false,
                    Selection.EVERYTHING,
                    sent));
        parts.trusted().add(new Operator.RunVertex(name, stream.name(), code));
      } else {
        VertexCode code = vertices.forCloud(vertex);
        parts.cloud().add(new Operator.RunVertex(name, stream.name(), code.withoutSecrets()));
        parts.trusted().add(new Operator.OpenRows(name, stream.name(), code, vertex.hasCombiner()));
      }
    }
    parts.constants().addAll(vertices.constants());
    parts.trustedReasons().putAll(trustedReasons);
  }

  /** Once all operators have asked for their columns. */
  DeviceContract contract(Topic topic, boolean plaintext, String salt) {
    StreamSchema schema = stream.schema();
    return new DeviceContract(
        schema.name(),
        topic,
        types.given(),
        schema.device().map(Field::name).orElse(null),
        schema.time().name(),
        types.pane(),
        columns.columns(),
        plaintext,
        types.derivation(salt));
  }
}

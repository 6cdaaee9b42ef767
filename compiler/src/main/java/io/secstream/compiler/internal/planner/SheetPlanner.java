package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.compiler.internal.rewrite.PackingLayout;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Sharing;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Plans the contract of one stream or table, and the vertices that read it. Rows in the clear have
 * only the latter.
 */
final class SheetPlanner {
  private final LogicalStream stream;
  private final Links links;
  private final FieldTypes types;
  private final Map<String, String> trustedReasons = new HashMap<>();
  private final ColumnChoice columns;
  private final VertexPlanner vertices;

  SheetPlanner(
      LogicalStream stream,
      Links links,
      FieldTypes types,
      PackingLayout packing,
      Needs needs,
      JoinFamilies joins,
      RewriteLog.Notes notes) {
    this.stream = stream;
    this.links = links;
    this.types = types;
    for (LogicalVertex vertex : stream.vertices()) {
      vertex.sources().stream()
          .flatMap(source -> links.trustedReason(source).stream())
          .findFirst()
          .or(() -> VertexTier.trustedReason(vertex, stream, types))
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

  /** Adds each vertex's operators, and the constants that they need. */
  void planVertices(Function<String, SheetPlanner> sheets, PlanParts parts) {
    for (LogicalVertex vertex : stream.vertices()) {
      if (trustedReasons.containsKey(vertex.name())) {
        planInTrustedTier(vertex, sheets, parts);
      } else {
        planInCloud(vertex, sheets, parts);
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
        types.derivation(salt),
        /* generation= */ 0,
        Sharing.of(schema));
  }

  private void planInTrustedTier(
      LogicalVertex vertex, Function<String, SheetPlanner> sheets, PlanParts parts) {
    VertexCode code = vertices.forTrustedTier(vertex, name -> placeOf(name, vertex, sheets));
    forward(vertex, code.inputs(), parts);
    VertexCode.Broadcast broadcast = code.broadcast();
    if (broadcast != null) {
      sheets.apply(broadcast.source()).forward(vertex, broadcast.inputs(), parts);
    }
    parts.trusted().add(new Operator.RunVertex(vertex.name(), stream.name(), code));
  }

  private void planInCloud(
      LogicalVertex vertex, Function<String, SheetPlanner> sheets, PlanParts parts) {
    String name = vertex.name();
    VertexCode code = vertices.forCloud(vertex, field -> placeOf(field, vertex, sheets));
    parts.cloud().add(new Operator.RunVertex(name, stream.name(), code.withoutSecrets()));
    VertexCode.Broadcast broadcast = code.broadcast();
    if (broadcast != null) {
      parts
          .cloud()
          .add(
              new Operator.Relay(
                  name,
                  broadcast.source(),
                  stream.name(),
                  vertex.steps(),
                  placesOf(broadcast.inputs())));
    }
    String reason = links.reencrypted().get(name);
    if (reason == null) {
      parts.trusted().add(new Operator.OpenRows(name, stream.name(), code, vertex.hasCombiner()));
    } else {
      parts.trusted().add(new Operator.Reencrypt(name, stream.name(), code));
      parts.trustedReasons().put(name, reason);
    }
  }

  /**
   * Has the cloud send these fields of each reading, unless the trusted tier has the rows already.
   */
  private void forward(LogicalVertex vertex, List<VertexCode.Input> inputs, PlanParts parts) {
    if (!isInClear()) {
      List<ColumnRef> sent =
          placesOf(inputs).stream().map(place -> new ColumnRef(0, place)).toList();
      parts
          .cloud()
          .add(
              new Operator.Forward(
                  vertex.name(),
                  stream.name(),
                  vertex.steps(),
                  /* correctable= */ false,
                  Selection.EVERYTHING,
                  sent));
    }
  }

  /** Where a vertex finds a field of either input that it gets in the clear. */
  private int placeOf(String field, LogicalVertex vertex, Function<String, SheetPlanner> sheets) {
    LogicalVertex.Broadcast broadcast = vertex.broadcast();
    return broadcast != null && vertex.outsider(field).isPresent()
        ? sheets.apply(broadcast.source()).placeOf(broadcast.bare(field))
        : placeOf(field);
  }

  private int placeOf(String field) {
    return isInClear() ? stream.sheet().placeOf(field) : columns.sealed(field);
  }

  private boolean isInClear() {
    return links.inClear().containsKey(stream.name());
  }

  private static List<Integer> placesOf(List<VertexCode.Input> inputs) {
    return inputs.stream().flatMap(input -> input.columns().stream()).toList();
  }
}

package io.secstream.compiler.internal.planner;

import static java.util.Objects.requireNonNull;

import io.secstream.api.Operation;
import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Picks the column for each use of a field, and gives its place in the contract. A column exists
 * only once something has asked for it, and equal columns are one.
 */
final class ColumnChoice {

  private static final KeyFamily NO_KEY = new KeyFamily(Scheme.PLAIN, "");

  private final LogicalStream stream;
  private final FieldTypes types;
  private final SumPacking packing;
  private final Families addFamilies;
  private final Families equalsFamilies;
  private final Map<String, Column.Packed> packedForVertices = new HashMap<>();
  private final Map<String, Column.Packed> packedForQueries = new HashMap<>();
  private final List<Column> columns = new ArrayList<>();

  /** Takes only what runs in the cloud: the trusted tier's work has no say in keys or packing. */
  ColumnChoice(LogicalStream inCloud, FieldTypes types, SumPacking packing) {
    this.packing = packing;
    this.stream = inCloud;
    this.types = types;
    addFamilies = new Families(types, Operation.ADD, inCloud.vertices());
    equalsFamilies = new Families(types, Operation.EQUALS, inCloud.vertices());
    List<List<Slot>> secret = new ArrayList<>();
    List<List<Slot>> open = new ArrayList<>();
    for (Field field : inCloud.schema().fields()) {
      String name = field.name();
      if (!isPublic(name)
          && inCloud.vertices().stream().anyMatch(vertex -> vertex.declares(Operation.ADD, name))) {
        packedForVertices.put(name, vertexColumn(name));
      } else if (inCloud.queries().stream().anyMatch(q -> q.aggregatedFields().contains(name))) {
        (isPublic(name) ? open : secret).add(querySlots(name));
      }
    }
    offer(packing.forQueries(secret, this::additiveKey));
    offer(packing.forQueries(open, fields -> NO_KEY));
  }

  List<Column> columns() {
    return List.copyOf(columns);
  }

  /** For a value that the cloud only passes on. */
  int carried(String field) {
    if (isPublic(field)) {
      return placeOf(new Column.Single(NO_KEY, field, equalsFamilies.of(field).encoding()));
    }
    KeyFamily key = new KeyFamily(Scheme.RANDOM, Family.nameOfAll(stream.name()));
    return placeOf(new Column.Single(key, field, types.of(field)));
  }

  /** For a value that the cloud groups by. A high one is the device, whose pseudonym serves. */
  int compared(String field) {
    if (stream.sensitivityOf(field) != Sensitivity.LOW) {
      return carried(field);
    }
    Family family = equalsFamilies.of(field);
    KeyFamily key = new KeyFamily(Scheme.DET, family.name());
    return placeOf(new Column.Single(key, field, family.encoding()));
  }

  /** For a field that a query counts or sums in the cloud, or that a vertex there adds. */
  int aggregated(String field) {
    return placeOf(
        requireNonNull(packedForVertices.getOrDefault(field, packedForQueries.get(field))));
  }

  private Column.Packed vertexColumn(String field) {
    Family family = addFamilies.of(field);
    return packing.forVertex(
        additiveKey(family.members()), presenceAndValue(field, family.encoding()));
  }

  private List<Slot> querySlots(String field) {
    return stream.queries().stream().anyMatch(query -> query.summedFields().contains(field))
        ? presenceAndValue(field, types.of(field))
        : List.of(Slot.presence(field));
  }

  private static List<Slot> presenceAndValue(String field, ValueType range) {
    return List.of(Slot.presence(field), Slot.value(field, (ValueType.Numeric) range));
  }

  private KeyFamily additiveKey(List<String> fields) {
    return new KeyFamily(packing.scheme(), Family.nameOf(stream.name(), fields));
  }

  private void offer(List<Column.Packed> packed) {
    for (Column.Packed column : packed) {
      column.slots().forEach(slot -> packedForQueries.put(slot.field(), column));
    }
  }

  private boolean isPublic(String field) {
    return stream.sensitivityOf(field) == Sensitivity.NONE;
  }

  int placeOf(Column column) {
    if (!columns.contains(column)) {
      columns.add(column);
    }
    return columns.indexOf(column);
  }
}

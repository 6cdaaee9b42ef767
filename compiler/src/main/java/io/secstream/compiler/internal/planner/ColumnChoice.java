package io.secstream.compiler.internal.planner;

import static java.util.Objects.requireNonNull;

import io.secstream.api.Operation;
import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.rewrite.FewestSchemes;
import io.secstream.compiler.internal.rewrite.PackingLayout;
import io.secstream.compiler.internal.rewrite.RewriteLog;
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
import java.util.Optional;
import java.util.function.Function;

/**
 * Picks the column for each use of a field, and gives its place in the contract. A column exists
 * only once something has asked for it, and equal columns are one.
 */
final class ColumnChoice implements QueryColumns {
  private static final KeyFamily NO_KEY = new KeyFamily(Scheme.PLAIN, "");

  private final String stream;
  private final FieldTypes types;
  private final JoinFamilies joins;
  private final FewestSchemes fewest;
  private final Families equalsFamilies;
  private final Families orderFamilies;
  private final Map<String, Column.Packed> packedForVertices = new HashMap<>();
  private final List<Column.Packed> packedForQueries = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();

  /** Takes only what runs in the cloud: the trusted tier's work has no say in keys or packing. */
  ColumnChoice(
      LogicalStream inCloud,
      FieldTypes types,
      PackingLayout packing,
      Needs needs,
      JoinFamilies joins,
      RewriteLog.Notes notes) {
    this.stream = inCloud.name();
    this.types = types;
    this.joins = joins;
    this.fewest = new FewestSchemes(needs.ordered, needs.compared, notes);
    equalsFamilies = new Families(types, Operation.EQUALS, inCloud.vertices());
    orderFamilies = new Families(types, Operation.COMPARE, inCloud.vertices());
    Families addFamilies = new Families(types, Operation.ADD, inCloud.vertices());
    Function<List<String>, KeyFamily> additiveKey =
        fields -> new KeyFamily(packing.scheme(), Family.nameOf(stream, fields));
    for (Field field : inCloud.schema().fields()) {
      String name = field.name();
      if (!isPublic(name)
          && inCloud.vertices().stream().anyMatch(vertex -> vertex.declares(Operation.ADD, name))) {
        Family family = addFamilies.of(name);
        List<Slot> slots =
            List.of(Slot.presence(name), Slot.value(name, (ValueType.Numeric) family.encoding()));
        packedForVertices.put(name, packing.forVertex(additiveKey.apply(family.members()), slots));
      }
    }
    List<Slot> wanted =
        needs.slots.stream().filter(slot -> !packedForVertices.containsKey(slot.field())).toList();
    packedForQueries.addAll(
        packing.forQueries(
            inCloud.schema(),
            wanted.stream().filter(slot -> !isPublic(slot.field())).toList(),
            additiveKey,
            notes));
    packedForQueries.addAll(
        packing.forQueries(
            inCloud.schema(),
            wanted.stream().filter(slot -> isPublic(slot.field())).toList(),
            fields -> NO_KEY,
            notes));
  }

  List<Column> columns() {
    return List.copyOf(columns);
  }

  @Override
  public int carried(String field) {
    return switch (schemeFor(field, Scheme.RANDOM)) {
      case DET -> compared(field);
      case ORE -> ordered(field);
      default -> sealed(field);
    };
  }

  @Override
  public int compared(String field) {
    Optional<JoinFamilies.Shared> joined = joins.of(stream, field);
    if (joined.isPresent()) {
      KeyFamily key = isPublic(field) ? NO_KEY : new KeyFamily(Scheme.DET, joined.get().name());
      return placeOf(new Column.Single(key, field, joined.get().encoding()));
    }
    return schemeFor(field, Scheme.DET) == Scheme.ORE ? ordered(field) : comparedInFamily(field);
  }

  @Override
  public int ordered(String field) {
    if (isPublic(field)) {
      return sealed(field);
    }
    Family family = orderFamilies.of(field);
    return placeOf(
        new Column.Single(new KeyFamily(Scheme.ORE, family.name()), field, family.encoding()));
  }

  @Override
  public int searched(String field, String delimiter) {
    KeyFamily key = new KeyFamily(Scheme.SEARCH, Family.nameOf(stream, List.of(field)));
    ValueType type = types.of(field);
    return placeOf(Column.searchable(key, field, (ValueType.Textual) type, delimiter));
  }

  @Override
  public SlotPlace totalled(Slot slot) {
    Column.Packed ofVertex = packedForVertices.get(slot.field());
    if (ofVertex != null) {
      return new SlotPlace(placeOf(ofVertex), slot.content() == Slot.Content.PRESENCE ? 0 : 1);
    }
    Column.Packed column =
        packedForQueries.stream()
            .filter(each -> each.slots().contains(slot))
            .findFirst()
            .orElseThrow();
    return new SlotPlace(placeOf(column), column.slots().indexOf(slot));
  }

  /** For a value that a vertex passes on: under the random scheme, unless it is public. */
  int sealed(String field) {
    if (isPublic(field)) {
      return placeOf(new Column.Single(NO_KEY, field, equalsFamilies.of(field).encoding()));
    }
    KeyFamily key = new KeyFamily(Scheme.RANDOM, Family.nameOfAll(stream));
    return placeOf(new Column.Single(key, field, types.of(field)));
  }

  /** For a value that a vertex compares. A high one is the device, whose pseudonym serves. */
  int comparedInFamily(String field) {
    if (types.sensitivityOf(field) != Sensitivity.LOW) {
      return sealed(field);
    }
    Family family = equalsFamilies.of(field);
    return placeOf(
        new Column.Single(new KeyFamily(Scheme.DET, family.name()), field, family.encoding()));
  }

  /** For a field that a vertex in the cloud adds. */
  int added(String field) {
    return placeOf(requireNonNull(packedForVertices.get(field)));
  }

  int placeOf(Column column) {
    if (!columns.contains(column)) {
      columns.add(column);
    }
    return columns.indexOf(column);
  }

  private Scheme schemeFor(String field, Scheme least) {
    return types.sensitivityOf(field) == Sensitivity.LOW ? fewest.serving(field, least) : least;
  }

  private boolean isPublic(String field) {
    return types.sensitivityOf(field) == Sensitivity.NONE;
  }
}

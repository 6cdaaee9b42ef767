package io.secstream.compiler.internal.planner;

import static java.util.Objects.requireNonNull;

import io.secstream.api.Operation;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Constant;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.StreamSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** Gives each vertex of a stream its code: the families and columns of its fields and constants. */
final class VertexPlanner {
  private final StreamSchema schema;
  private final FieldTypes types;
  private final ColumnChoice columns;
  private final Scheme multiplicative;
  private final Map<VertexCode.Use, Families> cloudFamilies;
  private final List<Constant> constants = new ArrayList<>();

  VertexPlanner(LogicalStream inCloud, FieldTypes types, ColumnChoice columns, Scheme additive) {
    this.schema = inCloud.schema();
    this.types = types;
    this.columns = columns;
    this.multiplicative = additive == Scheme.SAHE ? Scheme.SMHE : Scheme.ELGAMAL;
    this.cloudFamilies = familiesOf(inCloud.vertices());
  }

  /** The secret field in whose column's form a secret goes for an operation: itself, if a field. */
  static Optional<String> hostOf(
      LogicalVertex vertex, String secret, Operation operation, StreamSchema schema) {
    return vertex.partnersOf(secret, operation).stream()
        .filter(name -> vertex.outsider(name).isEmpty() && vertex.isSecret(name, schema))
        .findFirst();
  }

  /** What the key manager must encrypt for the vertices that {@link #forCloud} has had. */
  List<Constant> constants() {
    return List.copyOf(constants);
  }

  /** {@code places} says where a field of either input is found. */
  VertexCode forTrustedTier(LogicalVertex vertex, ToIntFunction<String> places) {
    return codeOf(
        vertex,
        familiesOf(List.of(vertex)),
        name -> vertex.constant(name).isPresent() ? List.of() : List.of(places.applyAsInt(name)));
  }

  /** The code still holds the values of secret constants. */
  VertexCode forCloud(LogicalVertex vertex, ToIntFunction<String> broadcastPlaces) {
    VertexCode code =
        codeOf(
            vertex,
            cloudFamilies,
            name ->
                vertex.broadcastFields().contains(name)
                    ? List.of(broadcastPlaces.applyAsInt(name))
                    : columnsOf(vertex, name));
    for (VertexCode.Given given : code.constants()) {
      for (int place : given.input().columns()) {
        constants.add(
            new Constant(
                given.constantId(vertex.name(), place),
                schema.name(),
                place,
                requireNonNull(given.value())));
      }
    }
    return code;
  }

  private List<Integer> columnsOf(LogicalVertex vertex, String name) {
    boolean isField = vertex.constant(name).isEmpty();
    if (!vertex.isSecret(name, schema)) {
      return isField ? List.of(columns.sealed(name)) : List.of();
    }
    List<VertexCode.Use> uses = usesOf(vertex, name);
    List<Integer> places = new ArrayList<>();
    for (VertexCode.Use use : uses) {
      places.add(
          columnFor(use, hostOf(vertex, name, operationOf(use), schema).orElseThrow(), vertex));
    }
    // A field must be fit to be emitted, and a searchable text cannot be opened.
    if (isField && uses.stream().allMatch(use -> use == VertexCode.Use.MATCH)) {
      places.add(columns.sealed(name));
    }
    return places;
  }

  private int columnFor(VertexCode.Use use, String field, LogicalVertex vertex) {
    Family family = requireNonNull(cloudFamilies.get(use)).of(field);
    return switch (use) {
      case EQUALS -> columns.comparedInFamily(field);
      case ADD -> columns.added(field);
      case MULTIPLY ->
          columns.placeOf(
              new Column.Single(
                  new KeyFamily(multiplicative, family.name()), field, types.of(field)));
      case COMPARE -> columns.placeOf(ordered(field, family, vertex));
      case MATCH ->
          columns.placeOf(
              Column.searchable(
                  new KeyFamily(Scheme.SEARCH, family.name()),
                  field,
                  (ValueType.Textual) types.of(field),
                  vertex.field(field, schema).delimiter()));
    };
  }

  private static Column ordered(String field, Family family, LogicalVertex vertex) {
    try {
      return new Column.Single(new KeyFamily(Scheme.ORE, family.name()), field, family.encoding());
    } catch (IllegalArgumentException e) {
      throw new InvalidAppException(
          "vertex '" + vertex.name() + "' (" + vertex.className() + ")",
          "all that vertices compare with '%s' needs more than 38 digits together; narrow their ranges"
              .formatted(field),
          e);
    }
  }

  private VertexCode codeOf(
      LogicalVertex vertex,
      Map<VertexCode.Use, Families> families,
      Function<String, List<Integer>> columnsOf) {
    Function<String, VertexCode.Input> inputOf =
        name -> {
          Map<VertexCode.Use, String> own = new EnumMap<>(VertexCode.Use.class);
          for (VertexCode.Use use : usesOf(vertex, name)) {
            own.put(use, requireNonNull(families.get(use)).of(vertex, name).name());
          }
          return new VertexCode.Input(
              name,
              vertex.isSecret(name, schema),
              vertex.field(name, schema).delimiter(),
              own,
              columnsOf.apply(name));
        };
    LogicalVertex.Broadcast broadcast = vertex.broadcast();
    return new VertexCode(
        vertex.className(),
        vertex.steps(),
        vertex.stateful(),
        vertex.keyFields(),
        vertex.inputFields().stream().map(inputOf).toList(),
        vertex.constants().stream()
            .map(
                given ->
                    new VertexCode.Given(
                        inputOf.apply(given.field().name()),
                        ValueType.of(given.field()),
                        given.initial(),
                        given.value()))
            .toList(),
        vertex.outputFields(),
        vertex.outputTypes(),
        broadcast == null
            ? null
            : new VertexCode.Broadcast(
                broadcast.source(),
                broadcast.keyFields().size(),
                vertex.broadcastFields().stream().map(inputOf).toList()));
  }

  private Map<VertexCode.Use, Families> familiesOf(List<LogicalVertex> vertices) {
    Map<VertexCode.Use, Families> families = new EnumMap<>(VertexCode.Use.class);
    for (VertexCode.Use use : VertexCode.Use.values()) {
      families.put(use, new Families(types, operationOf(use), vertices));
    }
    return families;
  }

  private static List<VertexCode.Use> usesOf(LogicalVertex vertex, String name) {
    return Arrays.stream(VertexCode.Use.values())
        .filter(use -> vertex.declares(operationOf(use), name))
        .toList();
  }

  private static Operation operationOf(VertexCode.Use use) {
    return Operation.valueOf(use.name());
  }
}

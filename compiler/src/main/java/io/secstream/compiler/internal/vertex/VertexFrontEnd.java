package io.secstream.compiler.internal.vertex;

import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.Operation;
import io.secstream.api.SecCombiner;
import io.secstream.api.SecTopology;
import io.secstream.api.SecVertex;
import io.secstream.api.internal.Reflection;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.compiler.internal.logical.WindowSizes;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and checks what a vertex's class declares. */
public final class VertexFrontEnd {
  private final SecTopology.VertexNode node;

  private VertexFrontEnd(SecTopology.VertexNode node) {
    this.node = node;
  }

  /** The fields of a vertex's rows; none if it declares no types. */
  public static List<Field> outputTypesOf(SecTopology.VertexNode node) {
    VertexFrontEnd reader = new VertexFrontEnd(node);
    return reader.outputTypes(reader.instance());
  }

  /**
   * Reads a vertex.
   *
   * @param sources the names that a grouping may have
   * @param schemas gives one of those; nothing for a vertex that declares no types
   */
  static LogicalVertex read(
      SecTopology.VertexNode node,
      List<String> sources,
      Function<String, Optional<StreamSchema>> schemas,
      ZoneId zone) {
    VertexFrontEnd reader = new VertexFrontEnd(node);
    StreamSchema stream = reader.source(node.grouping().stream(), sources, schemas);
    LogicalVertex.Broadcast broadcast =
        node.grouping()
            .broadcast()
            .map(name -> reader.broadcast(reader.source(name, sources, schemas)))
            .orElse(null);
    return reader.declarations(stream, broadcast, zone);
  }

  private LogicalVertex declarations(
      StreamSchema stream, LogicalVertex.@Nullable Broadcast broadcast, ZoneId zone) {
    SecVertex vertex = instance();
    List<String> outputs = outputFields(vertex);
    Optional<SecCombiner> combiner = ask("combiner()", vertex::combiner);
    combiner.ifPresent(merging -> checkCombiner(merging, outputs));
    List<LogicalVertex.Given> constants = constants(stream, broadcast);
    LogicalVertex declared =
        new LogicalVertex(
            node.name(),
            stream.name(),
            node.type().getName(),
            steps(vertex, zone),
            node.grouping().allowsState(),
            node.grouping().keyFields(),
            uses(stream, constants, broadcast),
            constants,
            outputs,
            outputTypes(vertex).stream().map(ValueType::of).toList(),
            combiner.isPresent(),
            broadcast);
    constants.stream()
        .filter(LogicalVertex.Given::initial)
        .forEach(given -> checkInitialValue(given.field().name(), declared));
    return PublicFactors.apply(declared, stream);
  }

  private StreamSchema source(
      String name, List<String> sources, Function<String, Optional<StreamSchema>> schemas) {
    if (!sources.contains(name)) {
      List<String> others = sources.stream().filter(other -> !other.equals(node.name())).toList();
      placeAmong(others, name, "its grouping names the unknown stream");
    }
    return schemas.apply(name).orElseThrow(() -> problem(Mends.untyped(name)));
  }

  private LogicalVertex.Broadcast broadcast(StreamSchema source) {
    if (source.name().equals(node.grouping().stream())) {
      throw problem(
          "'" + source.name() + "' is both its input and its broadcast; broadcast another stream");
    }
    List<String> keys = node.grouping().broadcastKeyFields();
    List<String> names =
        source.fields().stream()
            .filter(field -> !field.name().equals(source.time().name()))
            .map(Field::name)
            .toList();
    requireDistinctNames("its broadcast", keys);
    keys.forEach(key -> placeAmong(names, key, "its broadcast cannot have the key field"));
    UnaryOperator<String> qualified =
        field -> LogicalVertex.Broadcast.qualified(source.name(), field);
    return new LogicalVertex.Broadcast(
        source.name(),
        qualified.apply(source.time().name()),
        keys.stream().map(qualified).toList(),
        source.fields().stream()
            .map(field -> field.withName(qualified.apply(field.name())))
            .toList());
  }

  private List<Field> outputTypes(SecVertex vertex) {
    List<Field> fields = ask("outputTypes()", () -> List.copyOf(vertex.outputTypes()));
    if (!fields.isEmpty()
        && !fields.stream().map(Field::name).toList().equals(outputFields(vertex))) {
      throw problem("outputTypes() and outputFields() name different fields; drop outputFields()");
    }
    for (Field field : fields) {
      if (field.formula().isPresent() || !field.parts().isEmpty()) {
        throw problem(
            "the output field '"
                + field.name()
                + "' is derived or a composite; give it a simple type");
      }
    }
    return fields;
  }

  private SecVertex instance() {
    try {
      return Reflection.instantiate(node.type());
    } catch (IllegalArgumentException e) {
      throw new InvalidAppException(place(), String.valueOf(e.getMessage()), e);
    } catch (LinkageError e) {
      throw new InvalidAppException(
          place(), "its class cannot be loaded: " + Objects.requireNonNullElse(e.getCause(), e), e);
    }
  }

  private List<String> outputFields(SecVertex vertex) {
    List<String> names = ask("outputFields()", vertex::outputFields);
    if (names.isEmpty()) {
      throw problem("outputFields() is empty; name each value that it emits");
    }
    requireDistinctNames("outputFields()", names);
    return List.copyOf(names);
  }

  private void checkCombiner(SecCombiner combiner, List<String> outputs) {
    List<String> keys = ask("its combiner's keyFields()", combiner::keyFields);
    requireDistinctNames("its combiner's keyFields()", keys);
    keys.forEach(key -> placeAmong(outputs, key, "its combiner names the unknown output field"));
  }

  private Windows steps(SecVertex vertex, ZoneId zone) {
    Duration step = ask("timeStep()", vertex::timeStep);
    if (!WindowSizes.allows(step)) {
      throw problem("timeStep() is " + step + "; it must be " + WindowSizes.RULE);
    }
    return new Windows(step, zone);
  }

  private List<LogicalVertex.Given> constants(
      StreamSchema stream, LogicalVertex.@Nullable Broadcast broadcast) {
    List<Grouping.Constant> constants = node.grouping().constants();
    requireDistinctNames(
        "the stream's fields and its constants",
        Stream.concat(fieldsOf(stream, broadcast), constants.stream().map(Grouping.Constant::field))
            .map(Field::name)
            .toList());
    return constants.stream()
        .map(
            constant ->
                new LogicalVertex.Given(
                    constant.field(), valueOf(constant), constant.isInitialValue()))
        .toList();
  }

  /** The errors leave the value out, since it is a secret. */
  private Value valueOf(Grouping.Constant constant) {
    ValueType type = ValueType.of(constant.field());
    String misfit =
        "the constant '%s' does not fit its field's type, range or decimals; change the one or the other"
            .formatted(constant.field().name());
    Value value;
    try {
      value = Value.from(constant.value());
    } catch (IllegalArgumentException e) {
      throw problem(misfit);
    }
    if (!type.holds(value)) {
      throw problem(misfit);
    }
    return type.accept(constant.field().name(), value);
  }

  private void checkInitialValue(String state, LogicalVertex vertex) {
    if (!vertex.stateful()) {
      throw problem(
          "'%s' has an initial value, but a shuffle grouping has no state; use withConstant"
              .formatted(state));
    }
    if (vertex.hasCombiner()
        && (vertex.declares(Operation.ADD, state) || vertex.declares(Operation.MULTIPLY, state))) {
      throw problem(
          "the initial value of '%s' would count once in each part that its combiner merges; drop the one or the other"
              .formatted(state));
    }
  }

  private static Stream<Field> fieldsOf(
      StreamSchema stream, LogicalVertex.@Nullable Broadcast broadcast) {
    return Stream.concat(
        stream.fields().stream(), broadcast == null ? Stream.empty() : broadcast.fields().stream());
  }

  private List<LogicalVertex.Use> uses(
      StreamSchema stream,
      List<LogicalVertex.Given> constants,
      LogicalVertex.@Nullable Broadcast broadcast) {
    List<Field> known =
        Stream.concat(
                fieldsOf(stream, broadcast), constants.stream().map(LogicalVertex.Given::field))
            .toList();
    List<String> knownNames = known.stream().map(Field::name).toList();
    List<String> names = stream.fields().stream().map(Field::name).toList();
    List<LogicalVertex.Use> uses = new ArrayList<>();
    requireDistinctNames("its grouping", node.grouping().keyFields());
    for (String key : node.grouping().keyFields()) {
      placeAmong(names, key, "its grouping names the unknown field");
      uses.add(new LogicalVertex.Use(Operation.EQUALS, List.of(key)));
    }
    if (broadcast != null) {
      broadcast
          .keyFields()
          .forEach(key -> uses.add(new LogicalVertex.Use(Operation.EQUALS, List.of(key))));
    }
    for (EncOperations declared : node.type().getAnnotationsByType(EncOperations.class)) {
      if (declared.field().length == 0 || declared.value().length == 0) {
        throw problem("each @EncOperations needs at least one field and one operation");
      }
      for (Operation operation : declared.value()) {
        for (String name : declared.field()) {
          int place = placeAmong(knownNames, name, "@EncOperations names the unknown field");
          requireFit(operation, known.get(place));
        }
        uses.add(new LogicalVertex.Use(operation, List.of(declared.field())));
      }
    }
    return List.copyOf(uses);
  }

  private void requireFit(Operation operation, Field field) {
    ValueType type = ValueType.of(field);
    String needed =
        switch (operation) {
          case ADD, MULTIPLY -> type instanceof ValueType.Numeric ? null : "a number";
          case MATCH -> type instanceof ValueType.Textual ? null : "a string";
          case EQUALS, COMPARE, CARRY -> null;
        };
    if (needed != null) {
      throw problem(
          "%s needs %s, but '%s' has the type %s; declare EQUALS or CARRY for it"
              .formatted(
                  operation, needed, field.name(), field.type().name().toLowerCase(Locale.ROOT)));
    }
  }

  private void requireDistinctNames(String owner, List<String> names) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : names) {
      if (name == null || name.isBlank()) {
        throw problem(owner + " has an empty name; name each field");
      }
      if (!seen.add(name)) {
        throw problem(owner + " has '" + name + "' twice; each name must differ");
      }
    }
  }

  private int placeAmong(List<String> names, String name, String complaint) {
    if (!names.contains(name)) {
      throw problem(complaint + " '" + name + "'; " + Mends.choose(name, names));
    }
    return names.indexOf(name);
  }

  /** Calls the user's code, which may throw or return null. */
  private <T> T ask(String method, Supplier<@Nullable T> call) {
    T answer;
    try {
      answer = call.get();
    } catch (RuntimeException | LinkageError e) {
      throw new InvalidAppException(place(), method + " threw " + e, e);
    }
    if (answer == null) {
      throw problem(method + " returned null; it must return a value");
    }
    return answer;
  }

  private InvalidAppException problem(String problem) {
    return new InvalidAppException(place(), problem);
  }

  private String place() {
    return "vertex '" + node.name() + "' (" + node.type().getName() + ")";
  }
}

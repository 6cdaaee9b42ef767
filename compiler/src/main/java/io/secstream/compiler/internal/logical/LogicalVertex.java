package io.secstream.compiler.internal.logical;

import io.secstream.api.Operation;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a vertex declares, before any scheme or tier is chosen. Its fields and its constants have
 * distinct names.
 *
 * @param uses its annotations, and one {@code EQUALS} for each key field
 */
public record LogicalVertex(
    String name,
    String stream,
    String className,
    Windows steps,
    boolean stateful,
    List<String> keyFields,
    List<Use> uses,
    List<Given> constants,
    List<String> outputFields,
    List<ValueType> outputTypes,
    boolean hasCombiner,
    @Nullable Broadcast broadcast) {

  /**
   * A second input.
   *
   * @param fields all of its fields, named {@code source.field}, as are the time and the keys
   */
  public record Broadcast(
      String source, String timeField, List<String> keyFields, List<Field> fields) {
    public static String qualified(String source, String field) {
      return source + "." + field;
    }

    /** A field's name in its source. */
    public String bare(String field) {
      return field.substring(source.length() + 1);
    }
  }

  /** Fields and constants that may meet in an operation. */
  public record Use(Operation operation, List<String> names) {}

  /** A constant, or the initial value of a state. */
  public record Given(Field field, Value value, boolean initial) {}

  /** Every field that it receives, each once. */
  public List<String> inputFields() {
    return namesUsed().stream().filter(name -> outsider(name).isEmpty()).toList();
  }

  /** What it reads: its stream, and then any broadcast. */
  public List<String> sources() {
    return broadcast == null ? List.of(stream) : List.of(stream, broadcast.source());
  }

  /** The fields of the broadcast that it receives: the time, the keys, and then the others. */
  public List<String> broadcastFields() {
    if (broadcast == null) {
      return List.of();
    }
    List<String> all = broadcast.fields().stream().map(Field::name).toList();
    return Stream.of(List.of(broadcast.timeField()), broadcast.keyFields(), namesUsed())
        .flatMap(List::stream)
        .filter(all::contains)
        .distinct()
        .toList();
  }

  /** The constant or the field of the broadcast that has this name. */
  public Optional<Field> outsider(String name) {
    return Stream.concat(
            constants.stream().map(Given::field),
            broadcast == null ? Stream.empty() : broadcast.fields().stream())
        .filter(field -> field.name().equals(name))
        .findFirst();
  }

  /** Every field and constant that is declared for something, each once. */
  public List<String> namesUsed() {
    return uses.stream().flatMap(use -> use.names().stream()).distinct().toList();
  }

  public Optional<Given> constant(String name) {
    return constants.stream().filter(given -> given.field().name().equals(name)).findFirst();
  }

  public List<List<String>> namedTogether(Operation operation) {
    return uses.stream().filter(use -> use.operation() == operation).map(Use::names).toList();
  }

  public boolean declares(Operation operation, String name) {
    return namedTogether(operation).stream().anyMatch(names -> names.contains(name));
  }

  /** All that it names with this one for the operation, directly or through others. */
  public List<String> partnersOf(String name, Operation operation) {
    Set<String> partners = new LinkedHashSet<>(List.of(name));
    for (int known = 0; known < partners.size(); ) {
      known = partners.size();
      for (List<String> names : namedTogether(operation)) {
        if (!Collections.disjoint(names, partners)) {
          partners.addAll(names);
        }
      }
    }
    return List.copyOf(partners);
  }

  /** The field of either input, or the constant, of this name. */
  public Field field(String name, StreamSchema schema) {
    return outsider(name)
        .or(() -> schema.fields().stream().filter(field -> field.name().equals(name)).findFirst())
        .orElseThrow();
  }

  public boolean isSecret(String name, StreamSchema schema) {
    return field(name, schema).sensitivity() != Sensitivity.NONE;
  }

  public LogicalVertex withUses(List<Use> changed) {
    return new LogicalVertex(
        name,
        stream,
        className,
        steps,
        stateful,
        keyFields,
        changed,
        constants,
        outputFields,
        outputTypes,
        hasCombiner,
        broadcast);
  }
}

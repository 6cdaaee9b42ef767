package io.secstream.compiler.internal.logical;

import io.secstream.api.Operation;
import io.secstream.protocol.internal.value.Value;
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
    boolean hasCombiner) {
  /** Fields and constants that may meet in an operation. */
  public record Use(Operation operation, List<String> names) {}

  /** A constant, or the initial value of a state. */
  public record Given(Field field, Value value, boolean initial) {}

  /** Every field that it receives, each once. */
  public List<String> inputFields() {
    return namesUsed().stream().filter(name -> constant(name).isEmpty()).toList();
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

  /** The field of the stream, or the constant, of this name. */
  public Field field(String name, StreamSchema schema) {
    return Stream.concat(constants.stream().map(Given::field), schema.fields().stream())
        .filter(field -> field.name().equals(name))
        .findFirst()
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
        hasCombiner);
  }
}

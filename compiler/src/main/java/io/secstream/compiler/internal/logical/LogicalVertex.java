package io.secstream.compiler.internal.logical;

import io.secstream.api.Operation;
import io.secstream.protocol.internal.window.Windows;
import java.util.List;

/**
 * What a vertex declares, before any scheme or tier is chosen.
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
    List<String> outputFields,
    boolean hasCombiner) {

  /** Fields that may meet in an operation. */
  public record Use(Operation operation, List<String> fields) {}

  /** Every field that it receives, each once. */
  public List<String> inputFields() {
    return uses.stream().flatMap(use -> use.fields().stream()).distinct().toList();
  }

  public List<List<String>> fieldsNamedTogether(Operation operation) {
    return uses.stream().filter(use -> use.operation() == operation).map(Use::fields).toList();
  }

  public boolean declares(Operation operation, String field) {
    return fieldsNamedTogether(operation).stream().anyMatch(fields -> fields.contains(field));
  }
}

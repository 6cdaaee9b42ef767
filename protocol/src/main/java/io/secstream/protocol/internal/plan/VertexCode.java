package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.secstream.protocol.internal.window.Windows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's vertex: its class, and what the compiler read from its declarations.
 *
 * @param steps what the vertex sees of time, and by which a reading is late for it
 * @param stateful whether it may use state and timers, which a shuffle grouping may not
 * @param keyFields the fields that scope its state; each is among the inputs
 */
public record VertexCode(
    String className,
    Windows steps,
    boolean stateful,
    List<String> keyFields,
    List<Input> inputs,
    List<String> outputFields) {

  public VertexCode {
    keyFields = List.copyOf(keyFields);
    inputs = List.copyOf(inputs);
    outputFields = List.copyOf(outputFields);
  }

  /**
   * A field that the vertex receives. Two fields can meet in an operation if they name the same
   * family for it, in either tier; null means that the vertex did not declare the operation.
   *
   * @param columns places in the contract: at most one single column, and at most one packed one,
   *     whose slots are the field's presence and value, in that order and alike in the whole family
   */
  public record Input(
      String field,
      @JsonSetter(nulls = Nulls.SET) @Nullable String addFamily,
      @JsonSetter(nulls = Nulls.SET) @Nullable String equalsFamily,
      List<Integer> columns) {
    public Input {
      columns = List.copyOf(columns);
    }
  }
}

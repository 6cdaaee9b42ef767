package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Windows;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A user's vertex: its class, and what the compiler read from its declarations.
 *
 * @param steps what the vertex sees of time, and by which a reading is late for it
 * @param stateful whether it may use state and timers, which a shuffle grouping may not
 * @param keyFields the fields that scope its state; each is among the inputs
 * @param outputTypes one for each output field, or none if the vertex declares none
 */
public record VertexCode(
    String className,
    Windows steps,
    boolean stateful,
    List<String> keyFields,
    List<Input> inputs,
    List<Given> constants,
    List<String> outputFields,
    List<ValueType> outputTypes,
    @JsonSetter(nulls = Nulls.SET) @Nullable Broadcast broadcast) {
  public VertexCode {
    keyFields = List.copyOf(keyFields);
    inputs = List.copyOf(inputs);
    constants = List.copyOf(constants);
    outputFields = List.copyOf(outputFields);
    outputTypes = List.copyOf(outputTypes);
  }

  /** The operations that need a key, by the names under which users declare them. */
  public enum Use {
    EQUALS,
    ADD,
    MULTIPLY,
    COMPARE,
    MATCH
  }

  /**
   * A field that the vertex receives.
   *
   * @param secret whether its sensitivity is above none
   * @param delimiter what parts its tokens
   * @param families one for each use that was declared. Two fields can meet in an operation if they
   *     name the same family for it, in either tier
   * @param columns places in the contract, at most one under each scheme. The slots of a packed one
   *     are the field's presence and value, in that order and alike in the whole family. For a
   *     query's or vertex's rows in the clear, the one place in the row
   */
  public record Input(
      String field,
      boolean secret,
      String delimiter,
      Map<Use, String> families,
      List<Integer> columns) {
    public Input {
      Map<Use, String> inOrder = new EnumMap<>(Use.class);
      inOrder.putAll(families);
      families = Collections.unmodifiableMap(inOrder);
      columns = List.copyOf(columns);
    }
  }

  /**
   * A constant of the vertex.
   *
   * @param input its name and uses, and the columns in whose forms the cloud gets it
   * @param initial whether empty state of its name gives it
   * @param value null if it is a secret and this is the cloud's copy
   */
  public record Given(
      Input input,
      ValueType type,
      boolean initial,
      @JsonSetter(nulls = Nulls.SET) @Nullable Value value) {
    /** The id of the {@link Constant} that is this one in the form of a column. */
    public String constantId(String vertex, int column) {
      return vertex + "/" + input.field() + "/" + column;
    }
  }

  /**
   * A second input, of which every instance of the vertex gets every row.
   *
   * @param inputs named {@code source.field}: first the time, then the keys, then the others
   */
  public record Broadcast(String source, int keys, List<Input> inputs) {
    public Broadcast {
      inputs = List.copyOf(inputs);
    }
  }

  /** The copy for the cloud. */
  public VertexCode withoutSecrets() {
    List<Given> visible =
        constants.stream()
            .map(
                given ->
                    given.input().secret()
                        ? new Given(given.input(), given.type(), given.initial(), null)
                        : given)
            .toList();
    return new VertexCode(
        className,
        steps,
        stateful,
        keyFields,
        inputs,
        visible,
        outputFields,
        outputTypes,
        broadcast);
  }

  public Optional<Given> constant(String name) {
    return constants.stream().filter(given -> given.input().field().equals(name)).findFirst();
  }
}

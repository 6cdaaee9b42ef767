package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.secstream.protocol.internal.window.Windows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A windowed aggregation, in terms of its stream's fields. */
public record Query(Windows windows, List<String> keyFields, List<Output> outputs) {
  public Query {
    keyFields = List.copyOf(keyFields);
    outputs = List.copyOf(outputs);
  }

  /**
   * One column of the result.
   *
   * @param field what {@code KEY}, {@code COUNT}, {@code SUM} and {@code AVG} read; else null
   */
  public record Output(
      String name, Kind kind, @JsonSetter(nulls = Nulls.SET) @Nullable String field) {}

  /** {@code COUNT} needs the field's presence; {@code SUM} and {@code AVG} its value too. */
  public enum Kind {
    WINDOW_START,
    WINDOW_END,
    KEY,
    COUNT_ROWS,
    COUNT,
    SUM,
    AVG
  }
}

package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.secstream.protocol.internal.value.Value;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as the stages see it. The trusted tier encrypts each row as a device would a reading.
 *
 * @param contract its last given field is {@link #UNUSED_TIME}; its pane is the step to which the
 *     times of rows are rounded up
 * @param timeField says from when a row holds; null if all hold from the start
 * @param uniqueFields the first also tells which rows are versions of one another
 */
public record TablePlan(
    DeviceContract contract,
    @JsonSetter(nulls = Nulls.SET) @Nullable String timeField,
    List<String> uniqueFields) {
  /** A contract needs a time that is never NULL, which a table need not have. */
  public static final String UNUSED_TIME = "$time";

  private static final Value ANY_TIME = new Value.Time(0);

  public TablePlan {
    uniqueFields = List.copyOf(uniqueFields);
  }

  public String name() {
    return contract.stream();
  }

  /** A row's own values, as the contract takes them. */
  public List<Value> asReading(List<Value> row) {
    return Stream.concat(row.stream(), Stream.of(ANY_TIME)).toList();
  }

  TablePlan forCloud() {
    return new TablePlan(contract.forCloud(), timeField, uniqueFields);
  }
}

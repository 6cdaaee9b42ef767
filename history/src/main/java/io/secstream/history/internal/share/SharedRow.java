package io.secstream.history.internal.share;

import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.time.ZoneId;
import java.util.List;

/**
 * A revision of a shared result.
 *
 * @param columns the names of its values, which an upgrade may change from one row to the next
 */
public record SharedRow(Result result, List<String> columns, ZoneId zone) {
  /** With a value for each of these columns, which is NULL where the row has none. */
  public Result with(List<String> wanted) {
    if (result.values().isEmpty()) {
      return result;
    }
    List<Value> values =
        wanted.stream()
            .map(
                name ->
                    columns.contains(name)
                        ? result.values().get(columns.indexOf(name))
                        : Value.ofNull())
            .toList();
    return new Result(
        result.node(), result.windowStartMillis(), result.key(), result.revision(), values, null);
  }
}

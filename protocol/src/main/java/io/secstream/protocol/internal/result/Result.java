package io.secstream.protocol.internal.result;

import io.secstream.protocol.internal.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a query or vertex. Its identity is (node, window, key); the highest revision holds.
 *
 * @param node the name of the query or vertex
 * @param windowStartMillis the window's start, or the event time at which a vertex emitted the row
 * @param key the group's values; for a vertex without a combiner, numbers in the order of emission
 * @param values one for each result column; empty if the result failed
 * @param failure why the row could not be computed, such as a damaged ciphertext; else null
 */
public record Result(
    String node,
    long windowStartMillis,
    List<Value> key,
    int revision,
    List<Value> values,
    @Nullable String failure) {
  public Result {
    key = List.copyOf(key);
    values = List.copyOf(values);
  }
}

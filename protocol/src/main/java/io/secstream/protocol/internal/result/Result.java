package io.secstream.protocol.internal.result;

import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Value;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a query or vertex. Its identity is (node, window, key); the highest revision holds.
 *
 * @param node the name of the query or vertex
 * @param windowStartMillis the window's start, or the event time at which a vertex emitted the row
 * @param key the group's values, or its rank under ORDER BY; for a vertex without a combiner,
 *     numbers in the order of emission
 * @param values one for each result column; empty if the result failed or is withdrawn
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

  /** Whether this revision says that the row is no longer part of the result. */
  public boolean isWithdrawn() {
    return values.isEmpty() && failure == null;
  }

  /** The same revision of the same row, with a failure in place of its values. */
  public Result failed(String reason) {
    return new Result(node, windowStartMillis, key, revision, List.of(), reason);
  }

  /** The same row, so many revisions later. */
  public Result revised(int times) {
    return new Result(node, windowStartMillis, key, revision + times, values, failure);
  }

  /** A copy whose key has no quotient, which sinks need not know. */
  public Result withDecimalKey() {
    if (key.stream().noneMatch(Value.Quotient.class::isInstance)) {
      return this;
    }
    List<Value> decimals =
        key.stream()
            .map(
                part ->
                    part instanceof Value.Quotient
                        ? Numbers.round(part, Numbers.INEXACT_DECIMALS, RoundingMode.HALF_UP)
                        : part)
            .toList();
    return new Result(node, windowStartMillis, decimals, revision, values, failure);
  }
}

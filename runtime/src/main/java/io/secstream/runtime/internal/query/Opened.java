package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.value.Value;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.table.Editions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record from the cloud, decrypted. What could not be is null, and {@code failure} says why.
 *
 * @param sums the total of each slot of each sum
 * @param editionsBelow limits the editions of tables that it may be joined with
 * @param dueMillis the watermark before which it must not count
 */
public record Opened(
    long timeMillis,
    long readings,
    List<@Nullable Value> cells,
    List<@Nullable List<Value>> sums,
    @Nullable String failure,
    long editionsBelow,
    long dueMillis) {
  /** One that is joined with whatever editions there are. */
  public Opened(
      long timeMillis,
      long readings,
      List<@Nullable Value> cells,
      List<@Nullable List<Value>> sums,
      @Nullable String failure) {
    this(timeMillis, readings, cells, sums, failure, Editions.ALL, Watermarks.NONE);
  }
}

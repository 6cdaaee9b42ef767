package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a query that has no window: each reading that passes gives its rows at once. */
public final class RowPicker {
  /** Takes a row with the reading's time; or, with a failure, its pane's. */
  public interface Rows {
    void accept(long timeMillis, List<Value> values, @Nullable String failure);
  }

  private final Gatherer gatherer;

  /** The gather's keys are the reading's time and then the result's columns. */
  public RowPicker(Gather gather, ClearTables tables) {
    gatherer = new Gatherer(gather, tables);
  }

  public void accept(Opened record, Rows rows) {
    for (Line line : gatherer.linesOf(record)) {
      if (line.failure() == null) {
        rows.accept(
            ((Value.Time) line.id().get(0)).epochMillis(),
            line.id().subList(1, line.id().size()),
            null);
      } else {
        rows.accept(record.timeMillis(), List.of(), line.failure());
      }
    }
  }
}

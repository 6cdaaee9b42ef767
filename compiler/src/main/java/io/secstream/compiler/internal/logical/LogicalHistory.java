package io.secstream.compiler.internal.logical;

import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.window.Windows;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What an app keeps, once its names are resolved and before any column is chosen. */
public record LogicalHistory(List<KeptSheet> streams, List<HistoryPlan.KeptResults> results) {
  /**
   * A kept stream.
   *
   * @param steps which its pane must fit
   * @param indexes one for each of the sheet's fields
   */
  public record KeptSheet(
      Sheet sheet, Duration retention, Windows steps, List<HistoryPlan.Index> indexes) {}

  /** The stream, with a pane that also fits its history's steps. */
  public LogicalStream fit(LogicalStream stream) {
    Stream<Windows> steps =
        streams.stream()
            .filter(kept -> kept.sheet().name().equals(stream.name()))
            .map(KeptSheet::steps);
    return new LogicalStream(
        stream.sheet(),
        Stream.concat(stream.windows().stream(), steps).toList(),
        stream.vertices());
  }
}

package io.secstream.history.internal.store;

import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.StoredPart;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A part as the database has it. */
record PartRow(long id, long shelf, long entries, Part part) {
  /** A stretch without entries that is longer than this always parts two extents. */
  private static final long EXTENT_MILLIS = Duration.ofDays(256).toMillis();

  StoredPart.Builder toWire() {
    return StoredPart.newBuilder().setId(id).setPart(part).setEntries(entries);
  }

  /** Each takes two look-ups in an index, however many entries it has. */
  List<TimeSpan> extents(Transaction transaction) {
    long paneMillis =
        part.hasResults()
            ? part.getResults().getPaneMillis()
            : part.getReadings().getContract().getPaneMillis();
    List<TimeSpan> extents = new ArrayList<>();
    Optional<Long> first = firstPaneFrom(transaction, Long.MIN_VALUE);
    while (first.isPresent()) {
      long last =
          transaction.number(
              "SELECT pane FROM history_entries WHERE part = ? AND pane < ? ORDER BY pane DESC LIMIT 1",
              id,
              first.get() + EXTENT_MILLIS);
      extents.add(
          TimeSpan.newBuilder()
              .setFromMillis(first.get())
              .setUntilMillis(last + paneMillis)
              .build());
      first = firstPaneFrom(transaction, last + 1);
    }
    return extents;
  }

  private Optional<Long> firstPaneFrom(Transaction transaction, long millis) {
    return transaction.find(
        "SELECT pane FROM history_entries WHERE part = ? AND pane >= ? ORDER BY pane LIMIT 1",
        row -> row.getLong(1),
        id,
        millis);
  }
}

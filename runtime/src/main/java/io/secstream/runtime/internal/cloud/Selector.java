package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.sums.KeySetAdders;
import io.secstream.runtime.internal.table.Editions;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Joins a reading with tables and checks the joined rows, one after the other. Each condition is
 * decided as soon as its columns are there, so a row that fails costs no further look-up.
 */
final class Selector {
  private final List<Selection.Lookup> lookups;
  private final CloudTables tables;
  private final boolean isToldOfTables;
  private final JoinedRow row;

  /** By the number of tables that have been joined. */
  private final Checks.Compiled[] checks;

  private final ByteKey.Builder keys = new ByteKey.Builder();

  Selector(Plan plan, String stream, Selection selection, CloudTables tables) {
    this.lookups = selection.lookups();
    this.tables = tables;
    this.isToldOfTables =
        !plan.tables().isEmpty() && plan.deviceSources().contains(plan.source(stream));
    this.row =
        new JoinedRow(
            Stream.concat(Stream.of(stream), lookups.stream().map(Selection.Lookup::table))
                .map(plan::contract)
                .toList());
    this.checks = new Checks.Compiled[lookups.size() + 1];
    Arrays.setAll(checks, joins -> Checks.compile(Checks.dueAfter(joins, selection.check()), row));
  }

  /** The row that {@link #select} fills. */
  JoinedRow row() {
    return row;
  }

  /** What the trusted tier needs to join a reading that is taken now with the editions of now. */
  OptionalLong editionsBelow() {
    return isToldOfTables ? OptionalLong.of(tables.editions().next()) : OptionalLong.empty();
  }

  /** Whether every table has an edition for the pane. */
  boolean hasTablesFor(long paneStartMillis) {
    for (int i = 0; i < lookups.size(); i++) {
      if (tables.editions().at(lookups.get(i).table(), paneStartMillis).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** Runs {@code action} once for each joined row that passes. */
  void select(EnvelopeView reading, KeySetAdders adders, Runnable action) {
    row.start(reading, adders);
    join(0, action);
  }

  private void join(int done, Runnable action) {
    if (!checks[done].passes()) {
      return;
    }
    if (done == lookups.size()) {
      action.run();
      return;
    }
    Selection.Lookup lookup = lookups.get(done);
    keys.clear();
    lookup.probes().forEach(probe -> row.side(probe).addColumn(probe.column(), keys));
    long pane = row.reading().paneStartMillis();
    for (CloudTables.Entry entry :
        tables.find(lookup, pane, row.reading().keySet(), keys.build())) {
      if (Editions.holdsAt(entry.row(), pane)) {
        row.setSide(done + 1, entry.columns());
        join(done + 1, action);
      }
    }
  }
}

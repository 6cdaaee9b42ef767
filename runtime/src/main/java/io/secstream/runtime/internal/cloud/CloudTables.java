package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.protocol.internal.wire.TableRow;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.table.Editions;
import io.secstream.runtime.internal.table.Recent;
import io.secstream.runtime.internal.table.TableSource;
import io.secstream.runtime.internal.table.TableStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** One partition's view of the encrypted tables. */
final class CloudTables {
  private static final int KEYS_KEPT = 65_536;

  /** A table's row, read once. */
  record Entry(TableRow row, EnvelopeView columns) {}

  private record Sought(TableStore.Index index, ByteKey key) {}

  private final Plan plan;
  private final TableSource source;
  private final TableStore store;
  private final Map<String, Long> contractIds = new HashMap<>();
  private final Editions editions;
  private final Recent<Sought, List<Entry>> found = new Recent<>(KEYS_KEPT);

  CloudTables(Plan plan, TableSource source, TableStore store, Editions editions) {
    this.editions = editions;
    this.plan = plan;
    this.source = source;
    this.store = store;
  }

  Editions editions() {
    return editions;
  }

  /** The rows of all times that have this key, in the edition that holds for a pane. */
  List<Entry> find(Selection.Lookup lookup, long paneStartMillis, long keySet, ByteKey key) {
    long edition = editions.at(lookup.table(), paneStartMillis).orElseThrow();
    TableStore.Index index =
        new TableStore.Index(lookup.table(), edition, keySet, lookup.keyColumns());
    return found.get(
        new Sought(index, key),
        () ->
            store.find(index, key, () -> build(index)).stream()
                .map(row -> new Entry(row, read(index.table(), row)))
                .toList());
  }

  private Map<ByteKey, List<TableRow>> build(TableStore.Index index) {
    Map<ByteKey, List<TableRow>> rows = new HashMap<>();
    ByteKey.Builder key = new ByteKey.Builder();
    for (TableRow row :
        source.rows(index.table(), index.edition(), OptionalLong.of(index.keySet()))) {
      EnvelopeView columns = read(index.table(), row);
      key.clear();
      index.keyColumns().forEach(column -> columns.addColumn(column, key));
      rows.computeIfAbsent(key.build(), absent -> new ArrayList<>(1)).add(row);
    }
    return rows;
  }

  private EnvelopeView read(String table, TableRow row) {
    int columns = plan.contract(table).columns().size();
    EnvelopeView view = new EnvelopeView(columns);
    view.read(row.getEnvelope().toByteArray(), 0, row.getEnvelope().size());
    if (view.contract()
            != contractIds.computeIfAbsent(table, name -> Contracts.id(plan.contract(name)))
        || view.columnCount() != columns) {
      throw new StageException(
          "table '" + table + "' was published for another plan; publish it again");
    }
    return view;
  }
}

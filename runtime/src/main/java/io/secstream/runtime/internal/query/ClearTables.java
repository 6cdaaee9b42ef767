package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.query.TableJoin;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.TableRow;
import io.secstream.runtime.internal.table.Editions;
import io.secstream.runtime.internal.table.LoadedEditions;
import io.secstream.runtime.internal.table.TableSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The tables that the trusted tier joins itself, decrypted when first needed. */
public final class ClearTables {

  /** Decrypts a table's row into its fields' values. Those that are not sent are NULL. */
  public interface RowOpener {
    List<Value> open(String table, TableRow row);
  }

  /** Nothing was published for the time, so no join with the table can be right. */
  static final class NoEditionException extends Exception {
    NoEditionException(String table) {
      super("table '" + table + "' had not been published for that time");
    }
  }

  private record Loaded(List<TableRow> rows, JoinIndex index) {}

  private final Editions editions;
  private final LoadedEditions<TableJoin, Loaded> loaded = new LoadedEditions<>();
  private final TableSource source;
  private final RowOpener opener;

  public ClearTables(TableSource source, Editions editions, RowOpener opener) {
    this.editions = editions;
    this.source = source;
    this.opener = opener;
  }

  public Editions editions() {
    return editions;
  }

  /**
   * The joined rows, by the number of the table's row; -1 for an outer join's row without a match.
   */
  Map<Integer, List<Value>> join(
      TableJoin join, long timeMillis, long editionsBelow, List<Value> row)
      throws NoEditionException {
    long edition =
        editions
            .at(join.table(), timeMillis, editionsBelow)
            .orElseThrow(() -> new NoEditionException(join.table()));
    Loaded table = loaded.get(join.table(), edition, join, () -> load(join, edition));
    Map<Integer, List<Value>> joined = new LinkedHashMap<>();
    table
        .index()
        .match(
            row,
            (number, match) -> {
              if (Editions.holdsAt(table.rows().get(number), timeMillis)) {
                joined.put(number, match);
              }
            });
    return joined.isEmpty() && join.outer() ? Map.of(-1, row) : joined;
  }

  /**
   * Sorted, so that a row's number owes nothing to the shuffle, or to the key set that was read.
   */
  private Loaded load(TableJoin join, long edition) {
    List<Map.Entry<TableRow, List<Value>>> rows =
        source.rows(join.table(), edition, OptionalLong.empty()).stream()
            .map(row -> Map.entry(row, opener.open(join.table(), row).subList(0, join.width())))
            .sorted(Map.Entry.comparingByValue(Value.LIST_ORDER))
            .toList();
    return new Loaded(
        rows.stream().map(Map.Entry::getKey).toList(),
        new JoinIndex(
            join.condition(), join.offset(), rows.stream().map(Map.Entry::getValue).toList()));
  }
}

package io.secstream.history.internal.query;

import static java.util.Objects.requireNonNull;

import io.secstream.api.Emit;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.compiler.internal.rewrite.UnusedColumns;
import io.secstream.compiler.internal.sql.Catalog;
import io.secstream.compiler.internal.sql.SqlFrontEnd;
import io.secstream.compiler.internal.sql.SqlPlaces;
import io.secstream.history.internal.keys.HistoryKeys;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.Inventory;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** SQL as it reads over the shelves of one inventory, each of which it sees as a stream. */
final class Statement {
  final ZoneId zone;
  final LogicalQuery query;

  /** In any case, as in SQL. Several of one name are earlier spellings, and then the latest. */
  private final Map<String, List<Shelf>> shelves = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Throws {@link InvalidAppException} for a mistake in it. */
  Statement(String sql, Inventory inventory, HistoryKeys keys) {
    Shelf.allOf(inventory, keys)
        .forEach(
            shelf -> shelves.computeIfAbsent(shelf.name(), absent -> new ArrayList<>()).add(shelf));
    if (shelves.isEmpty()) {
      throw Problem.NOT_FOUND.because("history has nothing yet that this key may read");
    }
    SecTopology.Builder builder = SecTopology.builder("history");
    try {
      zone = keys.zone().orElseGet(() -> zoneOfLatest(inventory));
      shelves.values().forEach(alike -> builder.stream(inUse(alike).get(0).schema()));
    } catch (IllegalArgumentException | DateTimeException e) {
      throw Problem.FAILED.because(
          "history describes a stream or result that SQL cannot read: " + e.getMessage(), e);
    }
    String name =
        Stream.iterate("rows", earlier -> earlier + "_")
            .filter(free -> !shelves.containsKey(free))
            .findFirst()
            .orElseThrow();
    SecTopology topology = builder.timezone(zone).query(name, sql, Emit.onChange()).build();
    RewriteLog.Notes notes = new RewriteLog().about(name);
    Catalog catalog = new Catalog(topology, SqlPlaces.inStatement(sql), vertex -> List.of());
    query = UnusedColumns.apply(SqlFrontEnd.read(topology.queries().get(0), catalog, notes), notes);
  }

  Shelf shelfOf(LogicalGather gather) {
    List<Shelf> alike = inUse(requireNonNull(shelves.get(gather.scan().stream().name())));
    if (alike.size() > 1) {
      throw Problem.INVALID.because(
          "history has both '%s' and '%s', which SQL cannot tell apart; delete one with 'secstream history drop'"
              .formatted(alike.get(0).name(), alike.get(1).name()));
    }
    return alike.get(0);
  }

  /** Those that have entries, or else the latest. */
  private static List<Shelf> inUse(List<Shelf> alike) {
    List<Shelf> filled = alike.stream().filter(shelf -> shelf.entries() > 0).toList();
    return filled.isEmpty() ? alike.subList(alike.size() - 1, alike.size()) : filled;
  }

  /** Results carry the zone that the app had when they were made. */
  private static ZoneId zoneOfLatest(Inventory inventory) {
    return ZoneId.of(
        inventory.getParts(inventory.getPartsCount() - 1).getPart().getResults().getTimezone());
  }
}

package io.secstream.history.internal.query;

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
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.InventoryRequest;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One SQL statement over what an app has kept. It is read by the compiler that reads a stream's
 * queries, with each shelf as a stream. A total needs no window here. Not thread-safe.
 */
public final class HistoryQuery {
  private static final int ATTEMPTS = 12;

  /** How long a query spends on giving new values their order codes. A later one goes on. */
  private static final Duration PLACING = Duration.ofSeconds(3);

  /**
   * What a query took.
   *
   * @param entries those that the trusted tier opened one by one
   * @param groups those that the cloud summed
   * @param obstacles why the cloud could not sum, if it could not
   * @param warnings why the rows may be incomplete, or took long
   */
  public record Account(long entries, long groups, List<String> obstacles, List<String> warnings) {}

  private final HistoryClient service;
  private final HistoryKeys keys;
  private final ZoneId zone;
  private final LogicalQuery query;
  private Inventory inventory;

  /**
   * Reads the statement, or throws {@link InvalidAppException}.
   *
   * @param catchUp whether the service first stores all that the cloud stages have sent; for the
   *     owner alone
   */
  public HistoryQuery(HistoryClient service, HistoryKeys keys, String sql, boolean catchUp) {
    this.service = service;
    this.keys = keys;
    this.inventory =
        service.call(
            HistoryRoute.INVENTORY, InventoryRequest.newBuilder().setCatchUp(catchUp).build());
    this.zone =
        keys.zone()
            .or(
                () ->
                    inventory.getPartsList().stream()
                        .map(part -> ZoneId.of(part.getPart().getResults().getTimezone()))
                        .findFirst())
            .orElse(ZoneOffset.UTC);
    this.query = compile(sql, Shelf.allOf(inventory, keys), zone);
  }

  /** The name that its rows go by. */
  public String name() {
    return query.name();
  }

  public List<String> columns() {
    return query.columns();
  }

  public ZoneId zone() {
    return zone;
  }

  /**
   * Gives each row once. Those of a query without aggregates come in no order, and others by
   * window.
   */
  public Account run(Consumer<Result> rows) {
    long deadline = System.nanoTime() + PLACING.toNanos();
    List<String> warnings = new ArrayList<>();
    boolean summing = true;
    for (int attempt = 1; ; attempt++) {
      // Two queries that both place terms would keep changing the order under each other.
      boolean first = attempt <= 2;
      try {
        Work work = attempt(rows, summing, () -> first && System.nanoTime() - deadline < 0);
        warnings.addAll(inventory.getWarningsList());
        return new Account(work.entries, work.groups, List.copyOf(work.obstacles), warnings);
      } catch (LayoutScan.DamagedSumException e) {
        warnings.add(
            "a sum could not be used ("
                + e.getMessage()
                + "), so each entry was opened; re-keying makes the sums anew");
        summing = false;
      } catch (HistoryException e) {
        if (e.problem() != Problem.STALE || attempt >= ATTEMPTS) {
          throw e;
        }
        inventory = service.call(HistoryRoute.INVENTORY, InventoryRequest.getDefaultInstance());
      }
    }
  }

  /** No row is given before the last point at which it may have to start anew. */
  private Work attempt(Consumer<Result> rows, boolean summing, BooleanSupplier hasTime) {
    Map<String, Shelf> shelves = new HashMap<>();
    Shelf.allOf(inventory, keys).forEach(shelf -> shelves.put(shelf.name(), shelf));
    Finisher finisher = new Finisher(query, rows);
    Work work = new Work();
    for (int number = 0; number < query.gathers().size(); number++) {
      LogicalGather gather = query.gathers().get(number);
      Shelf shelf = shelves.get(gather.scan().stream().name());
      if (shelf != null) {
        new ShelfScan(gather, shelf, service, hasTime)
            .run(finisher.timesOf(number), summing, keys, finisher.of(number), work);
      }
    }
    finisher.finish();
    return work;
  }

  private static LogicalQuery compile(String sql, List<Shelf> shelves, ZoneId zone) {
    if (shelves.isEmpty()) {
      throw Problem.NOT_FOUND.because("history has nothing yet that this key may read");
    }
    SecTopology.Builder builder = SecTopology.builder("history").timezone(zone);
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    shelves.stream()
        .filter(shelf -> taken.add(shelf.name()))
        .forEach(shelf -> builder.stream(shelf.schema()));
    String name =
        Stream.iterate("rows", earlier -> earlier + "_")
            .filter(free -> !taken.contains(free))
            .findFirst()
            .orElseThrow();
    SecTopology topology = builder.query(name, sql, Emit.onChange()).build();
    RewriteLog.Notes notes = new RewriteLog().about(name);
    Catalog catalog = new Catalog(topology, SqlPlaces.inStatement(sql), vertex -> List.of());
    return UnusedColumns.apply(SqlFrontEnd.read(topology.queries().get(0), catalog, notes), notes);
  }
}

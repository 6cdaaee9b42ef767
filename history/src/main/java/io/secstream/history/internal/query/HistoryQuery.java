package io.secstream.history.internal.query;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.LogicalQuery;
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
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One SQL statement over what an app has kept. It is read by the compiler that reads a stream's
 * queries, with each shelf as a stream. A total needs no window here. Not thread-safe.
 */
public final class HistoryQuery {
  /** A re-keying has a query start anew once for each part that it makes. */
  private static final int ATTEMPTS = 100;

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
  private final String sql;
  private Inventory inventory;
  private Statement statement;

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
    this.sql = sql;
    this.statement = new Statement(sql, inventory, keys);
  }

  /** The name that its rows go by. */
  public String name() {
    return statement.query.name();
  }

  public List<String> columns() {
    return statement.query.columns();
  }

  public ZoneId zone() {
    return statement.zone;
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
                + "), so each entry was opened; to make the sums anew, rotate the keys and re-key with --compromised");
        summing = false;
      } catch (HistoryException e) {
        if (e.problem() != Problem.STALE || attempt >= ATTEMPTS) {
          throw e;
        }
        readAgain();
      }
    }
  }

  /** A new part may have a field with more decimals, which the outputs must then have too. */
  private void readAgain() {
    inventory = service.call(HistoryRoute.INVENTORY, InventoryRequest.getDefaultInstance());
    Statement next = new Statement(sql, inventory, keys);
    if (!next.query.columns().equals(columns())) {
      throw Problem.FAILED.because(
          "the columns in history have changed during the query; run it again");
    }
    statement = next;
  }

  /** No row is given before the last point at which it may have to start anew. */
  private Work attempt(Consumer<Result> rows, boolean summing, BooleanSupplier hasTime) {
    LogicalQuery query = statement.query;
    Finisher finisher = new Finisher(query, rows);
    Work work = new Work();
    for (int number = 0; number < query.gathers().size(); number++) {
      LogicalGather gather = query.gathers().get(number);
      new ShelfScan(gather, statement.shelfOf(gather), service, hasTime)
          .run(finisher.timesOf(number), summing, keys, finisher.of(number), work);
    }
    finisher.finish();
    return work;
  }
}

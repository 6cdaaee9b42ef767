package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.Scan;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.TableJoin;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A gather divided between the tiers, before columns are chosen. The trusted tier's formulas read
 * the scan's row, the number of readings after it, and then whatever more the cloud sends.
 *
 * @param forwardReason why each reading must go to the trusted tier; null if the cloud sums them
 * @param cells the single values that the cloud sends, keys first
 * @param totals what the devices send for the cloud to add, by the place of its total
 */
record GatherSplit(
    LogicalGather logical,
    JoinSplit cloud,
    @Nullable String forwardReason,
    int width,
    List<Cell> cells,
    Map<Integer, Expr> totals,
    List<TableJoin> joins,
    Expr filter,
    List<Expr> keys,
    List<Measure> measures) {
  enum Role {
    /** Equal values make one group. */
    KEY,
    /** Passed on. As a key of partial sums, a table's ciphertext stands for its row. */
    CARRIED,
    LEAST,
    GREATEST
  }

  record Cell(int place, Expr value, Role role) {}

  /** Sends all that the trusted tier's formulas read, for each reading that passes the checks. */
  static GatherSplit forwarding(LogicalGather gather, JoinSplit cloud, String reason) {
    Scan scan = gather.scan();
    Expr filter = Expr.allOf(cloud.rest());
    List<Cell> cells =
        read(cloud.trusted(), filter, gather.keys(), gather.measures())
            .filter(place -> scan.sideOf(place) >= 0 && scan.sideOf(place) < cloud.cloudSides())
            .map(place -> new Cell(place, Expr.input(place), Role.CARRIED))
            .toList();
    return new GatherSplit(
        gather,
        cloud,
        reason,
        scan.types().width() + 1,
        cells,
        Map.of(),
        cloud.trusted(),
        filter,
        gather.keys(),
        gather.measures());
  }

  /** The fields that the trusted tier reads from the tables that it joins itself. */
  List<Expr> lookedUp() {
    return read(joins, filter, keys, measures)
        .filter(place -> joins.stream().anyMatch(join -> join.covers(place)))
        .map(Expr::input)
        .toList();
  }

  private static Stream<Integer> read(
      List<TableJoin> joins, Expr filter, List<Expr> keys, List<Measure> measures) {
    return Stream.of(
            joins.stream().map(TableJoin::condition),
            Stream.of(filter),
            keys.stream(),
            measures.stream().map(Measure::argument))
        .flatMap(formulas -> formulas.flatMap(formula -> formula.inputs().stream()))
        .distinct()
        .sorted();
  }
}

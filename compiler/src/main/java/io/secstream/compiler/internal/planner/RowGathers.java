package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.Scan;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Rel;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The gathers that read a vertex's rows in the clear. The cloud has no part in them. */
final class RowGathers {
  private RowGathers() {}

  static GatherSplit split(LogicalGather gather, String reason) {
    JoinSplit nothing =
        new JoinSplit(List.of(), List.of(), gather.scan().joins(), gather.filter().conjuncts());
    return GatherSplit.forwarding(gather, nothing, reason);
  }

  /**
   * The feed is the vertex, whose records are whole rows. Tables must carry what is read of them.
   */
  static Gather bind(GatherSplit split, Function<String, QueryColumns> columns) {
    Scan scan = split.logical().scan();
    for (Expr field : split.lookedUp()) {
      int place = field.inputs().get(0);
      columns
          .apply(scan.sides().get(scan.sideOf(place)).name())
          .carried(scan.fieldAt(place).name());
    }
    String vertex = scan.stream().name();
    List<Integer> cells =
        IntStream.range(Rel.BOUNDS, Rel.BOUNDS + scan.stream().fields().size()).boxed().toList();
    return new Gather(
        vertex,
        vertex,
        split.logical().windows(),
        new Gather.Layout(split.width(), scan.types().width(), cells, List.of()),
        split.joins(),
        split.filter(),
        split.keys(),
        split.measures());
  }
}

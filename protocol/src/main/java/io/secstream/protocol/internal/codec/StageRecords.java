package io.secstream.protocol.internal.codec;

import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.MovedScope;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.protocol.internal.wire.VertexValue;
import java.util.List;
import java.util.stream.Stream;

/** What the records between the tiers hold. */
public final class StageRecords {
  private StageRecords() {}

  /** The sums of a partial, a row or a move, in the order by which a packet names them. */
  public static Stream<SumCell> sumsOf(StageRecord record) {
    Stream<Cell> cells =
        record.hasMove()
            ? record.getMove().getScopesList().stream().flatMap(StageRecords::cellsOf)
            : record.getRow().getCellsList().stream();
    return Stream.concat(
        record.getPartial().getSumsList().stream(),
        cells.flatMap(cell -> cell.getSumsList().stream()));
  }

  public static List<SumCell> sumsOf(List<StageRecord> records) {
    return records.stream().flatMap(StageRecords::sumsOf).toList();
  }

  /** A subkey is never a sum. */
  private static Stream<Cell> cellsOf(MovedScope scope) {
    return Stream.concat(
        scope.getKeyList().stream(), scope.getValuesList().stream().map(VertexValue::getValue));
  }
}

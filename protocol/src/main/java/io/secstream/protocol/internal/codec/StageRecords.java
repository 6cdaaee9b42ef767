package io.secstream.protocol.internal.codec;

import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.SumCell;
import java.util.List;
import java.util.stream.Stream;

/** What the records between the tiers hold. */
public final class StageRecords {
  private StageRecords() {}

  /** The sums of a partial or a row, in the order by which a packet names them. */
  public static Stream<SumCell> sumsOf(StageRecord record) {
    return Stream.concat(
        record.getPartial().getSumsList().stream(),
        record.getRow().getCellsList().stream().flatMap(cell -> cell.getSumsList().stream()));
  }

  public static List<SumCell> sumsOf(List<StageRecord> records) {
    return records.stream().flatMap(StageRecords::sumsOf).toList();
  }
}

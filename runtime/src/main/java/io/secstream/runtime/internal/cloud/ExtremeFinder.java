package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.query.Extreme;
import io.secstream.protocol.internal.wire.SingleCell;
import java.util.Comparator;

/** Keeps the least or greatest ciphertext of an ordered column. */
final class ExtremeFinder {
  /** Stands for NULL until a reading is found. */
  static final SingleCell NONE = SingleCell.getDefaultInstance();

  private final JoinedRow row;
  private final ColumnRef column;
  private final Checks.Compiled among;
  private final Comparator<byte[]> order;

  ExtremeFinder(Extreme extreme, JoinedRow row) {
    this.row = row;
    this.column = new ColumnRef(0, extreme.column());
    this.among = Checks.compile(extreme.among(), row);
    Comparator<byte[]> rising = Comparisons.order(row.contractOf(column), extreme.column());
    this.order = extreme.greatest() ? rising : rising.reversed();
  }

  /** The better of the candidate and the row's cell. */
  SingleCell better(SingleCell candidate) {
    boolean wins =
        among.passes()
            && (candidate.getData().isEmpty()
                || order.compare(row.bytes(column), candidate.getData().toByteArray()) > 0);
    return wins ? row.cell(column) : candidate;
  }
}

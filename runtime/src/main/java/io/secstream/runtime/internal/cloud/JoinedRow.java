package io.secstream.runtime.internal.cloud;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reading and one row of each table that it is joined with. It is reused for the next. */
final class JoinedRow {
  private final List<DeviceContract> contracts;
  private final EnvelopeView[] sides;
  private @Nullable KeySetAdders adders;

  JoinedRow(List<DeviceContract> contracts) {
    this.contracts = contracts;
    this.sides = new EnvelopeView[contracts.size()];
  }

  void start(EnvelopeView reading, KeySetAdders keySet) {
    sides[0] = reading;
    adders = keySet;
  }

  void setSide(int side, EnvelopeView row) {
    sides[side] = row;
  }

  EnvelopeView reading() {
    return sides[0];
  }

  EnvelopeView side(ColumnRef column) {
    return sides[column.side()];
  }

  KeySetAdders adders() {
    return requireNonNull(adders);
  }

  DeviceContract contractOf(ColumnRef column) {
    return contracts.get(column.side());
  }

  Column columnAt(ColumnRef column) {
    return contractOf(column).columns().get(column.column());
  }

  byte[] bytes(ColumnRef column) {
    return side(column).copyColumn(column.column());
  }

  /** A single column, with what the trusted tier needs to open it. */
  SingleCell cell(ColumnRef column) {
    SingleCell cell = side(column).cell(column.column(), columnAt(column).key().scheme());
    return column.side() == 0
        ? cell
        : cell.toBuilder().setTable(contractOf(column).stream()).build();
  }
}

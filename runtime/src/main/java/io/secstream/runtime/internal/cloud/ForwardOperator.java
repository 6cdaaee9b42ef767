package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.List;

/** Passes the columns that a trusted operator needs on to it, reading by reading. */
final class ForwardOperator implements CloudOperator {
  private final Operator.Forward operator;
  private final List<Column> columns;
  private final WindowFinder windows;
  private final long correctionsMillis;
  private final Uplink uplink;

  ForwardOperator(Operator.Forward operator, Source source, Uplink uplink) {
    this.operator = operator;
    this.columns = source.contract().columns();
    this.windows = new WindowFinder(operator.windows());
    this.correctionsMillis = operator.correctable() ? source.corrections().toMillis() : 0;
    this.uplink = uplink;
  }

  @Override
  public String name() {
    return operator.name();
  }

  @Override
  public long deadlineMillis(long paneStartMillis) {
    return windows.containing(paneStartMillis).endMillis() + correctionsMillis;
  }

  @Override
  public void accept(EnvelopeView reading, KeySetAdders adders) {
    Row.Builder row = Row.newBuilder().setOperator(name()).setTimeMillis(reading.paneStartMillis());
    for (int column : operator.columns()) {
      row.addCells(
          Cell.newBuilder().setSingle(reading.cell(column, columns.get(column).key().scheme())));
    }
    uplink.send(row.build());
  }

  @Override
  public void restore(StateEntry entry) {
    throw Format.STATE.malformed("'" + name() + "' keeps no state in the cloud");
  }
}

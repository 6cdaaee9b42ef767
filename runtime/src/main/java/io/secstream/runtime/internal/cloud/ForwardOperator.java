package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.sums.KeySetAdders;

/** Passes the columns that a trusted operator needs on to it, reading by reading. */
final class ForwardOperator implements CloudOperator {
  private final Operator.Forward operator;
  private final Selector selector;
  private final WindowFinder windows;
  private final long correctionsMillis;
  private final Uplink uplink;

  ForwardOperator(Operator.Forward operator, Source source, Selector selector, Uplink uplink) {
    this.operator = operator;
    this.selector = selector;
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
    return windows.firstEndMillis(paneStartMillis) + correctionsMillis;
  }

  @Override
  public boolean hasTablesFor(long paneStartMillis) {
    return selector.hasTablesFor(paneStartMillis);
  }

  @Override
  public void accept(EnvelopeView reading, KeySetAdders adders) {
    selector.select(reading, adders, this::send);
  }

  @Override
  public void restore(StateEntry entry) {
    throw Format.STATE.malformed("'" + name() + "' keeps no state in the cloud");
  }

  private void send() {
    JoinedRow joined = selector.row();
    Row.Builder row =
        Row.newBuilder().setOperator(name()).setTimeMillis(joined.reading().paneStartMillis());
    selector.editionsBelow().ifPresent(row::setEditionsBelow);
    operator.columns().forEach(column -> row.addCellsBuilder().setSingle(joined.cell(column)));
    uplink.send(row.build());
  }
}

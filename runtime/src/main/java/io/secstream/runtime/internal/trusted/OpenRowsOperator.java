package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Decrypts the rows of a cloud vertex that has no combiner. Each is a result at once. */
final class OpenRowsOperator implements TrustedOperator {
  private final int width;
  private final RowOpener opener;
  private final NumberedRows rows;

  OpenRowsOperator(Operator.OpenRows operator, Opener opener, Consumer<Result> results) {
    this.width = operator.code().outputFields().size();
    this.opener = new RowOpener(operator.code(), opener);
    this.rows = new NumberedRows(operator.name(), results);
  }

  @Override
  public void accept(Row row) {
    try {
      rows.give(row.getTimeMillis(), opener.open(row, IntStream.range(0, width).boxed().toList()));
    } catch (DamagedCiphertextException e) {
      rows.fail(row.getTimeMillis(), e);
    }
  }

  @Override
  public void advance(long watermark) {}

  @Override
  public void drain(StateWriter state) {
    rows.drain(state);
  }

  @Override
  public void restore(StateEntry entry) {
    rows.restore(entry);
  }
}

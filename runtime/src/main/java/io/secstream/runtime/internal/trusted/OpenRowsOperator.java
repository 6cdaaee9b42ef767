package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Decrypts the rows of a cloud vertex that has no combiner. Each is a result at once. */
final class OpenRowsOperator implements VertexOperator {
  private final List<Integer> places;

  private final OutputTypes types;
  private final WindowFinder steps;
  private final NumberedRows rows;
  private long watermark = Watermarks.NONE;

  OpenRowsOperator(String name, VertexCode code, Consumer<Result> results) {
    this.places = IntStream.range(0, code.outputFields().size()).boxed().toList();

    this.types = new OutputTypes(code);
    this.steps = new WindowFinder(code.steps());
    this.rows = new NumberedRows(name, results);
  }

  @Override
  public Intake intake(Operator definition, Openers openers) {
    RowOpener opener = new RowOpener(definition, openers);
    return (stream, row) -> accept(row, opener);
  }

  private void accept(Row row, RowOpener opener) {
    try {
      rows.give(row.getTimeMillis(), opener.open(row, places), types);
    } catch (DamagedCiphertextException e) {
      rows.fail(row.getTimeMillis(), String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void fail(long timeMillis, String reason) {
    rows.fail(steps.containing(timeMillis).startMillis(), reason);
  }

  @Override
  public void advance(long newWatermark) {
    watermark = newWatermark;
  }

  @Override
  public long completeUntilMillis() {
    return steps.completeUntilMillis(watermark);
  }

  @Override
  public void drain(StateWriter state) {
    rows.drain(state);
  }

  @Override
  public void restore(StateEntry entry) {
    rows.restore(entry);
  }
}

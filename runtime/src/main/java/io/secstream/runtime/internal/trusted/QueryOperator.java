package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.query.ClearTables;
import io.secstream.runtime.internal.query.Opened;
import io.secstream.runtime.internal.query.QueryRunner;
import io.secstream.runtime.internal.query.RowPicker;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.state.StateWriter;
import java.time.Duration;
import java.util.function.Consumer;

/** A query's share of the trusted stage. It takes records that {@link Openers} has decrypted. */
interface QueryOperator extends TrustedOperator {
  void accept(String feed, Opened record);

  /** A query with windows. */
  record Windowed(QueryRunner runner) implements QueryOperator {
    @Override
    public void accept(String feed, Opened record) {
      runner.accept(feed, record);
    }

    @Override
    public void advance(long watermark) {
      runner.advance(watermark);
    }

    @Override
    public long completeUntilMillis() {
      return runner.finalUntilMillis();
    }

    @Override
    public void drain(StateWriter state) {
      runner.drain(state);
    }

    @Override
    public void restore(StateEntry entry) {
      runner.restore(entry);
    }
  }

  /** A query that gives rows for each reading. */
  final class EachRow implements QueryOperator {
    private final RowPicker picker;
    private final NumberedRows rows;
    private final WindowFinder waits;
    private final long correctionsMillis;
    private long watermark = Watermarks.NONE;

    EachRow(
        Operator.PickRows operator,
        Duration corrections,
        ClearTables tables,
        Consumer<Result> results) {
      picker = new RowPicker(operator.gather(), tables);
      rows = new NumberedRows(operator.name(), results);
      waits = new WindowFinder(operator.gather().windows());
      correctionsMillis = corrections.toMillis();
    }

    @Override
    public void accept(String feed, Opened record) {
      picker.accept(
          record,
          (timeMillis, values, failure) -> {
            if (failure == null) {
              rows.giveAsIs(timeMillis, values);
            } else {
              rows.fail(timeMillis, failure);
            }
          });
    }

    @Override
    public void advance(long newWatermark) {
      watermark = newWatermark;
    }

    @Override
    public long completeUntilMillis() {
      boolean isTime = watermark >= ValueType.Temporal.YEAR_1_MILLIS && watermark != Watermarks.END;
      return waits.completeUntilMillis(isTime ? watermark - correctionsMillis : watermark);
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
}

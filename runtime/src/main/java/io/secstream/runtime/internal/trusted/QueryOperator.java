package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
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
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A query's share of the trusted stage. It takes records that {@link Openers} has decrypted. */
interface QueryOperator extends TrustedOperator {
  /** Takes the records of a query's feeds. */
  interface Intake {
    void accept(String feed, Opened record);
  }

  /** That for the gathers which some version of the plan has for this query. */
  Intake intake(List<Gather> gathers, ClearTables tables);

  /** A query with windows. */
  record Windowed(QueryRunner runner) implements QueryOperator {
    @Override
    public Intake intake(List<Gather> gathers, ClearTables tables) {
      return runner.intake(gathers, tables)::accept;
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

    private final NumberedRows rows;
    private final WindowFinder waits;
    private final long correctionsMillis;
    private long watermark = Watermarks.NONE;

    EachRow(Operator.PickRows operator, Duration corrections, Consumer<Result> results) {
      rows = new NumberedRows(operator.name(), results);
      waits = new WindowFinder(operator.gather().windows());
      correctionsMillis = corrections.toMillis();
    }

    @Override
    public Intake intake(List<Gather> gathers, ClearTables tables) {
      RowPicker picker = new RowPicker(gathers.get(0), tables);
      return (feed, record) -> picker.accept(record, this::give);
    }

    private void give(long timeMillis, List<Value> values, @Nullable String failure) {
      if (failure == null) {
        rows.giveAsIs(timeMillis, values);
      } else {
        rows.fail(timeMillis, failure);
      }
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

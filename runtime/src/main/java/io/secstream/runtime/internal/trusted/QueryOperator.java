package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.query.Opened;
import io.secstream.runtime.internal.query.QueryRunner;
import io.secstream.runtime.internal.query.RowPicker;
import io.secstream.runtime.internal.state.StateWriter;

/** A query's share of the trusted stage. It takes records that {@link Openers} has decrypted. */
interface QueryOperator extends TrustedOperator {
  void accept(String feed, Opened record);

  @Override
  default void accept(Row row) {
    throw Format.STAGE_RECORD.malformed("'" + row.getOperator() + "' is no operator of the cloud");
  }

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
    public void drain(StateWriter state) {
      runner.drain(state);
    }

    @Override
    public void restore(StateEntry entry) {
      runner.restore(entry);
    }
  }

  /** A query that gives rows for each reading. */
  record EachRow(RowPicker picker, NumberedRows rows) implements QueryOperator {
    @Override
    public void accept(String feed, Opened record) {
      picker.accept(
          record,
          (timeMillis, values, failure) -> {
            if (failure == null) {
              rows.giveAsIs(timeMillis, values);
            } else {
              rows.fail(timeMillis, new DamagedCiphertextException(failure));
            }
          });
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
}

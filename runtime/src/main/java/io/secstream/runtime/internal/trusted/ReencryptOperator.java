package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.function.Consumer;

/**
 * Opens a cloud vertex's rows, and has each encrypted anew under the key set that it came under or,
 * if that is closed, under its successor.
 */
final class ReencryptOperator implements VertexOperator {
  private final Reencryptor reencryptor;
  private final OpenRowsOperator rows;
  private long keySet;

  ReencryptOperator(
      Operator.Reencrypt operator,
      Reencryptor reencryptor,
      FailedVertices failed,
      Consumer<Result> results) {
    this.reencryptor = reencryptor;
    this.rows =
        new OpenRowsOperator(
            operator.name(),
            operator.code(),
            row -> results.accept(reencryptor.send(failed.checked(row), keySet)));
  }

  @Override
  public Intake intake(Operator definition, Openers openers) {
    Intake opened = rows.intake(definition, openers);
    return (stream, row) -> {
      keySet = row.getKeySet();
      opened.accept(stream, row);
    };
  }

  @Override
  public void fail(long timeMillis, String reason) {
    rows.fail(timeMillis, reason);
  }

  @Override
  public void advance(long watermark) {
    rows.advance(watermark);
    reencryptor.advance(completeUntilMillis());
  }

  @Override
  public long completeUntilMillis() {
    return rows.completeUntilMillis();
  }

  @Override
  public void drain(StateWriter state) {
    rows.drain(state);
    reencryptor.closures().drain(state);
  }

  @Override
  public void restore(StateEntry entry) {
    if (entry.hasClosedKeySet()) {
      reencryptor.closures().restore(entry);
    } else {
      rows.restore(entry);
    }
  }
}

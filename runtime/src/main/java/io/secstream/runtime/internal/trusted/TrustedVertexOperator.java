package io.secstream.runtime.internal.trusted;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.vertex.Datum;
import io.secstream.runtime.internal.vertex.EmittedRow;
import io.secstream.runtime.internal.vertex.TierValues;
import io.secstream.runtime.internal.vertex.VertexHost;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a user's vertex on decrypted readings. */
final class TrustedVertexOperator implements TrustedOperator {
  private final String name;
  private final List<VertexCode.Input> inputs;
  private final Opener opener;
  private final VertexHost host;
  private final NumberedRows rows;
  private long watermark = Watermarks.NONE;

  TrustedVertexOperator(
      Operator.RunVertex operator, ClassLoader classes, Opener opener, Consumer<Result> results) {
    this.name = operator.name();
    this.inputs = operator.code().inputs();
    this.opener = opener;
    this.host = new VertexHost(operator, classes, new ClearValues());
    this.rows = new NumberedRows(name, results);
  }

  @Override
  public void accept(Row reading) {
    Datum[] values = new Datum[inputs.size()];
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] = Datum.of(inputs.get(i), opener.open(cellOf(inputs.get(i), reading)));
      }
    } catch (DamagedCiphertextException e) {
      rows.fail(reading.getTimeMillis(), e);
      return;
    }
    host.execute(values, Envelopes.NO_KEY_SET, reading.getTimeMillis());
    advance(watermark);
  }

  @Override
  public void advance(long newWatermark) {
    watermark = newWatermark;
    host.advance(watermark);
    for (EmittedRow row : host.takeRows()) {
      rows.give(row.timeMillis(), row.values().stream().map(Datum::inClear).toList());
    }
  }

  @Override
  public void drain(StateWriter state) {
    host.drain(state);
    rows.drain(state);
  }

  @Override
  public void restore(StateEntry entry) {
    if (entry.hasCounter()) {
      rows.restore(entry);
    } else {
      host.restore(entry);
    }
  }

  private SingleCell cellOf(VertexCode.Input input, Row reading) {
    return reading.getCellsList().stream()
        .map(Cell::getSingle)
        .filter(cell -> input.columns().contains(cell.getColumn()))
        .findFirst()
        .orElseThrow(
            () -> Format.STAGE_RECORD.malformed("'" + name + "' got no '" + input.field() + "'"));
  }

  private static final class ClearValues implements TierValues {
    @Override
    public Datum revive(VertexCode.@Nullable Input input, Cell cell) {
      if (!cell.hasClear()) {
        throw Format.STATE.malformed("the trusted tier keeps no encrypted values");
      }
      return Datum.of(input, Literals.fromWire(cell.getClear()));
    }

    @Override
    public Datum constant(VertexCode.Given constant, long keySet) {
      return Datum.of(constant.input(), requireNonNull(constant.value()));
    }
  }
}

package io.secstream.runtime.internal.trusted;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.vertex.Datum;
import io.secstream.runtime.internal.vertex.EmittedRow;
import io.secstream.runtime.internal.vertex.TierValues;
import io.secstream.runtime.internal.vertex.VertexHost;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a user's vertex on decrypted readings, or on the rows of another node. */
final class TrustedVertexOperator implements VertexOperator {
  /** Is told of a broadcast row that could not be decrypted. */
  interface Losses {
    void lose(long timeMillis, String reason);
  }

  private final Operator.RunVertex operator;

  private final VertexHost host;
  private final OutputTypes types;
  private final WindowFinder steps;
  private final NumberedRows rows;
  private final Losses losses;
  private long watermark = Watermarks.NONE;

  TrustedVertexOperator(
      Operator.RunVertex operator, ClassLoader classes, Consumer<Result> results, Losses losses) {
    this.operator = operator;

    this.host = new VertexHost(operator, classes, new ClearValues());
    this.types = new OutputTypes(operator.code());
    this.steps = new WindowFinder(operator.code().steps());
    this.rows = new NumberedRows(operator.name(), results);
    this.losses = losses;
  }

  @Override
  public Intake intake(Operator definition, Openers openers) {
    VertexCode code = definition.vertexCode().orElseThrow();
    return (stream, reading) -> accept(stream, reading, code, openers);
  }

  private void accept(String stream, Row reading, VertexCode code, Openers openers) {
    List<Value> values = new ArrayList<>();
    try {
      for (VertexCode.Input input : inputsFrom(stream, code)) {
        values.add(openers.of(stream).open(cellOf(input, reading)));
      }
    } catch (DamagedCiphertextException e) {
      if (isBroadcast(stream)) {
        losses.lose(reading.getTimeMillis(), String.valueOf(e.getMessage()));
      } else {
        rows.fail(reading.getTimeMillis(), String.valueOf(e.getMessage()));
      }
      return;
    }
    take(stream, reading.getTimeMillis(), values);
  }

  /** Takes a whole row of another node. */
  void accept(String node, long timeMillis, List<Value> row) {
    take(
        node,
        timeMillis,
        inputsFrom(node, operator.code()).stream()
            .map(input -> row.get(input.columns().get(0)))
            .toList());
  }

  @Override
  public void fail(long timeMillis, String reason) {
    rows.fail(steps.containing(timeMillis).startMillis(), reason);
  }

  @Override
  public void advance(long newWatermark) {
    watermark = newWatermark;
    host.advance(watermark, this::resume);
    for (EmittedRow row : host.takeRows()) {
      rows.give(row.timeMillis(), row.values().stream().map(Datum::inClear).toList(), types);
    }
  }

  @Override
  public long completeUntilMillis() {
    return steps.completeUntilMillis(watermark);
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

  private void take(String source, long timeMillis, List<Value> values) {
    if (isBroadcast(source)) {
      host.acceptBroadcast(values);
    } else if (host.hasBroadcast()) {
      Row.Builder held = Row.newBuilder().setTimeMillis(timeMillis);
      values.forEach(value -> held.addCellsBuilder().setClear(Literals.toWire(value)));
      host.hold(timeMillis, held.build().toByteString());
    } else {
      execute(timeMillis, values);
    }
    advance(watermark);
  }

  private void resume(ByteString held) {
    try {
      Row row = Row.parseFrom(held);
      execute(
          row.getTimeMillis(),
          row.getCellsList().stream().map(cell -> Literals.fromWire(cell.getClear())).toList());
    } catch (InvalidProtocolBufferException e) {
      throw Format.STATE.malformed("a waiting reading is damaged");
    }
  }

  private void execute(long timeMillis, List<Value> values) {
    Datum[] fields = new Datum[values.size()];
    Arrays.setAll(fields, i -> Datum.of(operator.code().inputs().get(i), values.get(i)));
    host.execute(fields, Envelopes.NO_KEY_SET, timeMillis);
  }

  private boolean isBroadcast(String source) {
    return !source.equals(operator.stream());
  }

  private List<VertexCode.Input> inputsFrom(String source, VertexCode code) {
    return isBroadcast(source) ? requireNonNull(code.broadcast()).inputs() : code.inputs();
  }

  private SingleCell cellOf(VertexCode.Input input, Row reading) {
    return reading.getCellsList().stream()
        .map(Cell::getSingle)
        .filter(cell -> input.columns().contains(cell.getColumn()))
        .findFirst()
        .orElseThrow(
            () ->
                Format.STAGE_RECORD.malformed(
                    "'" + operator.name() + "' got no '" + input.field() + "'"));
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

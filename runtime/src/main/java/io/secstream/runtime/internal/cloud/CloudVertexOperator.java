package io.secstream.runtime.internal.cloud;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.Relayed;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.Succession;
import io.secstream.runtime.internal.stage.Closures;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.KeySetAdders;
import io.secstream.runtime.internal.vertex.Datum;
import io.secstream.runtime.internal.vertex.EmittedRow;
import io.secstream.runtime.internal.vertex.EncryptedValues;
import io.secstream.runtime.internal.vertex.VertexHost;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Runs a user's vertex on ciphertexts. */
final class CloudVertexOperator implements CloudOperator {
  private final String name;
  private final List<VertexCode.Input> inputs;
  private final List<Column> columns;
  private final EncryptedValues values;
  private final VertexHost host;
  private final @Nullable DeviceMoves moves;
  private final Uplink uplink;

  /** A SAHE sum can be large, and gains nothing by waiting for others. */
  private final boolean sendsAtOnce;

  private final KeyRing keyRing;
  private final EnvelopeView resumed;
  private final @Nullable RelayedStream broadcast;
  private final Consumer<ByteString> resume = this::resume;
  private long watermark = Watermarks.NONE;

  CloudVertexOperator(
      Operator.RunVertex operator,
      Plan plan,
      Stage stage,
      ClassLoader classes,
      KeyRing keyRing,
      Closures closures,
      Uplink uplink) {
    DeviceContract contract = plan.contract(operator.stream());
    VertexCode.Broadcast second = operator.code().broadcast();
    this.broadcast =
        second == null ? null : new RelayedStream(second, plan.contract(second.source()));
    this.keyRing = keyRing;
    this.resumed = new EnvelopeView(contract.columns().size());
    this.name = operator.name();
    this.inputs = operator.code().inputs();
    this.columns = contract.columns();
    this.values = new EncryptedValues(name, contract, new ColumnsOf(contract, keyRing));
    this.host = new VertexHost(operator, classes, values);
    this.moves =
        stage.rekeyed().contains(name)
            ? new DeviceMoves(name, host, keyRing, closures, this::unpark)
            : null;
    this.uplink = uplink;
    this.sendsAtOnce = contract.keyFamilies().stream().anyMatch(key -> key.scheme() == Scheme.SAHE);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long deadlineMillis(long paneStartMillis) {
    return host.stepOf(paneStartMillis).endMillis();
  }

  @Override
  public void accept(EnvelopeView reading, KeySetAdders adders) {
    if (broadcast == null) {
      offer(reading, adders);
    } else {
      broadcast.noteOwnTime(reading.paneStartMillis());
      host.hold(reading.paneStartMillis(), reading.copy());
    }
    advance(watermark);
    if (sendsAtOnce && host.hasRows()) {
      endBatch();
    }
  }

  @Override
  public boolean accept(Relayed relayed) {
    if (broadcast == null
        || !relayed.getVertex().equals(name)
        || !broadcast.accept(relayed, row -> host.acceptBroadcast(row, parkedMillis()))) {
      return false;
    }
    advance(watermark);
    return true;
  }

  @Override
  public boolean accept(StateMove answer) {
    if (moves == null || !answer.getVertex().equals(name)) {
      return false;
    }
    OptionalLong since = moves.awaits(answer);
    if (since.isEmpty()) {
      return false;
    }
    // After the end, no row is left that could lack the state.
    if (answer.hasFailure() && since.getAsLong() != Watermarks.END) {
      sendFailure(
          Math.max(since.getAsLong(), ValueType.Temporal.YEAR_1_MILLIS), answer.getFailure());
    }
    moves.accept(answer);
    if (sendsAtOnce) {
      endBatch();
    }
    return true;
  }

  @Override
  public void retire(Succession succession) {
    if (moves != null) {
      moves.retire(succession);
    }
  }

  @Override
  public boolean needs(long keySet) {
    return host.hasStateUnder(keySet);
  }

  @Override
  public void forget(long keySet) {
    values.forget(keySet);
  }

  @Override
  public OptionalLong heldMillis() {
    return broadcast == null && parkedMillis() == Watermarks.END
        ? OptionalLong.empty()
        : OptionalLong.of(Math.min(host.reachedMillis(), parkedMillis()));
  }

  @Override
  public void advance(long newWatermark) {
    watermark = newWatermark;
    if (broadcast == null) {
      advanceHost(watermark);
    } else {
      broadcast.advance(watermark, this::advanceHost);
    }
  }

  @Override
  public void endBatch() {
    sendRows();
    if (moves != null) {
      moves.send(uplink::send);
    }
  }

  @Override
  public void drain(StateWriter state) {
    host.drain(state);
    if (broadcast != null) {
      broadcast.drain(state);
    }
    if (moves != null) {
      moves.drain(state);
    }
  }

  @Override
  public void restore(StateEntry entry) {
    if (entry.hasMove() || entry.hasParked()) {
      requireNonNull(moves).restore(entry);
    } else if (entry.hasSender() || entry.hasReachedMillis()) {
      requireNonNull(broadcast).restore(entry);
    } else {
      host.restore(entry);
    }
  }

  private long parkedMillis() {
    return moves == null ? Watermarks.END : moves.heldMillis();
  }

  private void advanceHost(long least) {
    if (least == Watermarks.END && moves != null) {
      moves.noteLastWatermark();
    }
    host.advance(least, resume);
  }

  private void sendRows() {
    EmittedRow.toWire(name, host.takeRows()).forEach(uplink::send);
  }

  private void sendFailure(long timeMillis, String reason) {
    sendRows();
    uplink.send(
        Row.newBuilder().setOperator(name).setTimeMillis(timeMillis).setFailure(reason).build());
  }

  /** Takes a reading that waited for the broadcast. */
  private void resume(ByteString envelope) {
    resumed.read(envelope.toByteArray(), 0, envelope.size());
    offer(resumed, keyRing.require(resumed.keySet()));
  }

  /** Takes a reading that waited for its device's state. */
  private void unpark(ByteString envelope) {
    resumed.read(envelope.toByteArray(), 0, envelope.size());
    execute(resumed, keyRing.require(resumed.keySet()), ByteKey.of(resumed.device()));
  }

  private void offer(EnvelopeView reading, KeySetAdders adders) {
    if (moves == null) {
      execute(reading, adders, null);
      return;
    }
    ByteKey device = ByteKey.of(reading.device());
    if (moves.admit(device, reading)) {
      execute(reading, adders, device);
    }
  }

  private void execute(EnvelopeView reading, KeySetAdders adders, @Nullable ByteKey device) {
    String failure = moves == null || device == null ? null : moves.failureOf(device);
    if (failure != null) {
      sendFailure(reading.paneStartMillis(), failure);
      return;
    }
    IntFunction<SingleCell> cells = place -> reading.cell(place, columns.get(place).key().scheme());
    Datum[] fields = new Datum[inputs.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = values.read(inputs.get(i), reading, cells, adders);
    }
    host.execute(fields, reading.keySet(), reading.paneStartMillis(), device);
  }

  private record ColumnsOf(DeviceContract contract, KeyRing keyRing)
      implements EncryptedValues.Columns {
    @Override
    public KeySetAdders keySet(long id) {
      return keyRing.require(id);
    }

    @Override
    public Comparator<byte[]> order(int column) {
      return Comparisons.order(contract, column);
    }

    @Override
    public BiPredicate<byte[], ByteString> search(int column) {
      return Comparisons.search(contract, column);
    }
  }
}

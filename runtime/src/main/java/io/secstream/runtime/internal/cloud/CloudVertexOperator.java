package io.secstream.runtime.internal.cloud;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.wire.Relayed;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Watermarks;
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
  private final @Nullable DeviceKeySets deviceKeySets;
  private final Uplink uplink;

  /** A SAHE sum can be large, and gains nothing by waiting for others. */
  private final boolean sendsAtOnce;

  private final KeyRing keyRing;
  private final EnvelopeView resumed;
  private final @Nullable RelayedStream broadcast;
  private final Consumer<ByteString> resume = this::resume;
  private long watermark = Watermarks.NONE;

  CloudVertexOperator(
      Operator.RunVertex operator, Plan plan, ClassLoader classes, KeyRing keyRing, Uplink uplink) {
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
    this.deviceKeySets =
        operator.code().stateful() && !host.splitsByKeySet() ? new DeviceKeySets(name) : null;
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
      execute(reading, adders);
    } else {
      broadcast.noteOwnTime(reading.paneStartMillis());
      host.hold(reading.paneStartMillis(), reading.copy());
    }
    advance(watermark);
    if (sendsAtOnce) {
      endBatch();
    }
  }

  @Override
  public boolean accept(Relayed relayed) {
    if (broadcast == null
        || !relayed.getVertex().equals(name)
        || !broadcast.accept(relayed, host::acceptBroadcast)) {
      return false;
    }
    advance(watermark);
    return true;
  }

  @Override
  public OptionalLong heldMillis() {
    return broadcast == null ? OptionalLong.empty() : OptionalLong.of(host.reachedMillis());
  }

  @Override
  public void advance(long newWatermark) {
    watermark = newWatermark;
    if (broadcast == null) {
      host.advance(watermark, resume);
    } else {
      broadcast.advance(watermark, least -> host.advance(least, resume));
    }
  }

  @Override
  public void endBatch() {
    EmittedRow.toWire(name, host.takeRows()).forEach(uplink::send);
  }

  @Override
  public void drain(StateWriter state) {
    host.drain(state);
    if (broadcast != null) {
      broadcast.drain(state);
    }
    if (deviceKeySets != null) {
      deviceKeySets.drain(state);
    }
  }

  @Override
  public void restore(StateEntry entry) {
    if (entry.hasDeviceKeySet()) {
      requireNonNull(deviceKeySets).restore(entry.getDeviceKeySet());
    } else if (entry.hasSender() || entry.hasReachedMillis()) {
      requireNonNull(broadcast).restore(entry);
    } else {
      host.restore(entry);
    }
  }

  private void resume(ByteString envelope) {
    resumed.read(envelope.toByteArray(), 0, envelope.size());
    execute(resumed, keyRing.require(resumed.keySet()));
  }

  private void execute(EnvelopeView reading, KeySetAdders adders) {
    if (deviceKeySets != null) {
      deviceKeySets.requireUnchanged(reading);
    }
    IntFunction<SingleCell> cells = place -> reading.cell(place, columns.get(place).key().scheme());
    Datum[] fields = new Datum[inputs.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = values.read(inputs.get(i), reading, cells, adders);
    }
    host.execute(fields, reading.keySet(), reading.paneStartMillis());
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

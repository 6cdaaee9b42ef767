package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.ValueCodec;
import io.secstream.protocol.internal.wire.Relayed;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a public stream's rows and watermarks into every partition of the stream that a vertex
 * reads.
 */
final class RelayOperator implements CloudOperator {
  private static final ByteKey RELAYED = StateWriter.named("relayed");

  private final Operator.Relay operator;
  private final Topic target;
  private final TagKey marks;
  private final int partition;
  private final List<ValueCodec> codecs;
  private final WindowFinder steps;
  private final List<Relayed.Builder> waiting = new ArrayList<>();
  private long completeMillis = Watermarks.NONE;
  private long relayedMillis = Watermarks.NONE;

  RelayOperator(Operator.Relay operator, Plan plan, int partition, IngressKey ingressKey) {
    List<Column> columns = plan.contract(operator.stream()).columns();
    this.operator = operator;
    this.target = plan.contract(operator.target()).topic();
    this.marks = ingressKey.forMarks(target);
    this.partition = partition;
    this.codecs =
        operator.columns().stream()
            .map(place -> ((Column.Single) columns.get(place)).codec())
            .toList();
    this.steps = new WindowFinder(operator.steps());
  }

  @Override
  public String name() {
    return operator.name();
  }

  @Override
  public long deadlineMillis(long paneStartMillis) {
    return steps.containing(paneStartMillis).endMillis();
  }

  @Override
  public void accept(EnvelopeView reading, KeySetAdders adders) {
    Relayed.Builder row = newRecord();
    for (int i = 0; i < codecs.size(); i++) {
      row.addValues(
          Literals.toWire(codecs.get(i).decode(reading.copyColumn(operator.columns().get(i)))));
    }
    waiting.add(row);
  }

  @Override
  public void advance(long watermark) {
    completeMillis = steps.completeUntilMillis(watermark);
  }

  @Override
  public boolean hasOutput() {
    return !waiting.isEmpty() || completeMillis > relayedMillis;
  }

  @Override
  public void drain(StateWriter state) {
    if (completeMillis > relayedMillis) {
      relayedMillis = completeMillis;
      waiting.add(newRecord().setWatermarkMillis(relayedMillis));
      state.put(RELAYED, StateEntry.newBuilder().setReachedMillis(relayedMillis));
    }
  }

  @Override
  public void send(Outbox outbox) {
    for (Relayed.Builder record : waiting) {
      byte[] mark = marks.tag(Envelopes.relayed(record));
      IntStream.range(0, target.partitions()).forEach(each -> outbox.send(target, each, mark));
    }
    waiting.clear();
  }

  @Override
  public void restore(StateEntry entry) {
    relayedMillis = entry.getReachedMillis();
  }

  private Relayed.Builder newRecord() {
    return Relayed.newBuilder().setVertex(name()).setPartition(partition);
  }
}

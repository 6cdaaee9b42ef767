package io.secstream.runtime.internal.trusted;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.codec.StageRecords;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.StageTask;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One partition of the trusted stage: turns what the cloud sends into results. */
final class FinishTask implements StageTask {
  private static final ByteKey DECRYPTIONS = StateWriter.named("decryptions");

  private record Node(String stream, TrustedOperator operator) {}

  private final Map<String, Opener> openers = new HashMap<>();
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Senders senders;
  private final ResultOutput output;
  private long earlierDecryptions;

  FinishTask(Plan plan, Stage stage, int partition, TrustedKeys keys, ClassLoader classes) {
    senders = new Senders(plan);
    output = new ResultOutput(keys.sealer(), stage.output(), partition);
    for (Source source : plan.sources()) {
      openers.put(source.contract().stream(), new Opener(source.contract(), keys));
    }
    for (Operator operator : stage.operators()) {
      TrustedOperator started = start(operator, plan.source(operator.stream()), classes);
      nodes.put(operator.name(), new Node(operator.stream(), started));
    }
  }

  @Override
  public void process(Batch.Cursor cursor) {
    List<StageRecord> records = new ArrayList<>();
    List<StageRecord> packets = new ArrayList<>();
    while (cursor.next()) {
      StageRecord record =
          Format.STAGE_RECORD.parse(cursor.copy(), StageRecord.parser(), StageRecord::getVersion);
      requireOurs(record);
      if (record.hasPacket()) {
        packets.add(record);
        records.addAll(record.getPacket().getRecordsList());
        record.getPacket().getRecordsList().forEach(this::requireOurs);
      } else {
        records.add(record);
      }
    }
    openers.forEach(
        (stream, opener) ->
            opener
                .sums()
                .prepare(
                    ofStream(stream, packets).map(StageRecord::getPacket).toList(),
                    ofStream(stream, records).flatMap(StageRecords::sumsOf).toList()));
    advance();
    records.forEach(this::take);
    // A correction is due as soon as it has arrived.
    advance();
  }

  @Override
  public boolean hasOutput() {
    return !output.isEmpty() || senders.overall(0).getWatermarkMillis() == Watermarks.END;
  }

  @Override
  public void drain(Outbox outbox, StateWriter state) {
    nodes.forEach((name, node) -> node.operator().drain(state.ownedBy(name)));
    senders.drain(state);
    long decryptions =
        earlierDecryptions + openers.values().stream().mapToLong(Opener::decryptions).sum();
    state.put(DECRYPTIONS, StateEntry.newBuilder().setCounter(decryptions));
    output.drain(senders.overall(decryptions), outbox);
  }

  @Override
  public void restore(StateEntry entry) {
    if (entry.hasSender()) {
      senders.restore(entry.getSender());
    } else if (entry.getOperator().isEmpty()) {
      earlierDecryptions = entry.getCounter();
    } else {
      Optional.ofNullable(nodes.get(entry.getOperator()))
          .orElseThrow(StageException::stateOfAnotherPlan)
          .operator()
          .restore(entry);
    }
  }

  private void requireOurs(StageRecord record) {
    Opener opener = openers.get(record.getStream());
    if (opener == null || opener.contractId() != record.getContract()) {
      throw Format.STAGE_RECORD.malformed("the cloud runs another plan than the trusted tier");
    }
  }

  private void take(StageRecord record) {
    switch (record.getBodyCase()) {
      case PARTIAL ->
          addressee(record, record.getPartial().getOperator()).accept(record.getPartial());
      case ROW -> addressee(record, record.getRow().getOperator()).accept(record.getRow());
      case PROGRESS -> {
        senders.update(record.getStream(), record.getPartition(), record.getProgress());
        advance();
      }
      case FAILURE -> output.fail(record.getFailure());
      case PACKET -> throw Format.STAGE_RECORD.malformed("a packet holds another");
      case BODY_NOT_SET -> throw Format.STAGE_RECORD.malformed("it is empty");
    }
  }

  private void advance() {
    nodes.values().forEach(node -> node.operator().advance(senders.watermark(node.stream())));
  }

  private TrustedOperator addressee(StageRecord record, String name) {
    Node node = nodes.get(name);
    if (node == null || !node.stream().equals(record.getStream())) {
      throw Format.STAGE_RECORD.malformed("it is for an operator that the plan does not have");
    }
    return node.operator();
  }

  private TrustedOperator start(Operator operator, Source source, ClassLoader classes) {
    Opener opener = requireNonNull(openers.get(operator.stream()));
    if (operator instanceof Operator.MergeSums merge) {
      return new QueryOperator(merge.name(), merge.query(), source, opener, output::add);
    } else if (operator instanceof Operator.Aggregate whole) {
      return new QueryOperator(whole.name(), whole.query(), source, opener, output::add);
    } else if (operator instanceof Operator.RunVertex vertex) {
      return new TrustedVertexOperator(vertex, classes, opener, output::add);
    } else if (operator instanceof Operator.OpenRows rows) {
      return rows.combine()
          ? new CombineOperator(rows, classes, opener, output::add)
          : new OpenRowsOperator(rows, opener, output::add);
    }
    throw new StageException("'" + operator.name() + "' reads envelopes and belongs in the cloud");
  }

  private static Stream<StageRecord> ofStream(String stream, List<StageRecord> records) {
    return records.stream().filter(record -> record.getStream().equals(stream));
  }
}

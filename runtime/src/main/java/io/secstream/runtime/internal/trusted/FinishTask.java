package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.codec.StageRecords;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.query.ClearTables;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageTask;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One partition of a trusted stage: turns what the cloud sends into results. */
final class FinishTask implements StageTask {
  private static final ByteKey DECRYPTIONS = StateWriter.named("decryptions");

  private static final ByteKey REENCRYPTIONS = StateWriter.named("reencryptions");

  private final Plan plan;
  private final TrustedKeys keys;
  private final Openers openers;
  private final StateReencryptor moves;
  private final ClearTables tables;
  private final Nodes nodes;
  private final List<Reencryptor> reencryptors = new ArrayList<>();
  private final Senders senders;
  private final ResultOutput output;
  private long earlierDecryptions;
  private long reencryptions;
  private boolean tookRecords;

  FinishTask(TrustedStage stage, int partition) {
    keys = new TrustedKeys(stage.keys());
    plan = stage.plan();
    List<Source> sources = plan.sources();
    for (Operator operator : stage.stage().operators()) {
      if (operator instanceof Operator.Reencrypt) {
        sources = List.of(plan.source(operator.stream()));
      }
    }
    senders = new Senders(plan, sources);
    output = new ResultOutput(keys.sealer(), stage.stage().output(), stage.numberOf(partition));
    openers = new Openers(plan, keys);
    moves = new StateReencryptor(plan, openers, keys);
    tables =
        new ClearTables(
            (table, edition) -> keys.readable(stage.tables().fetch(table, edition)), openers::open);
    nodes =
        new Nodes(
            stage,
            openers,
            tables,
            output::add,
            vertex -> {
              Reencryptor reencryptor = new Reencryptor(plan.contract(vertex), keys);
              reencryptors.add(reencryptor);
              return reencryptor;
            });
  }

  @Override
  public void process(Batch.Cursor cursor) {
    if (keys.startBatch()) {
      openers.forgetKeys();
      moves.forgetKeys();
      reencryptors.forEach(Reencryptor::forgetKeys);
    }
    List<StageRecord> records = new ArrayList<>();
    List<StageRecord> packets = new ArrayList<>();
    while (cursor.next()) {
      StageRecord record =
          Format.STAGE_RECORD.parse(cursor.copy(), StageRecord.parser(), StageRecord::getVersion);
      requireOurs(record);
      tookRecords = true;
      if (record.hasPacket()) {
        packets.add(record);
        records.addAll(record.getPacket().getRecordsList());
        record.getPacket().getRecordsList().forEach(this::requireOurs);
      } else {
        records.add(record);
      }
    }
    for (Source source : plan.sources()) {
      String stream = source.contract().stream();
      openers
          .of(stream)
          .sums()
          .prepare(
              ofStream(stream, packets).map(StageRecord::getPacket).toList(),
              ofStream(stream, records).flatMap(StageRecords::sumsOf).toList());
    }
    nodes.advance(senders);
    records.forEach(this::take);
    moves.endBatch();
    // A correction is due as soon as it has arrived.
    nodes.advance(senders);
  }

  @Override
  public boolean hasOutput() {
    // Were it only for results, the time of a commit would show which reading passed a condition.
    return tookRecords
        || !output.isEmpty()
        || reencryptors.stream().anyMatch(Reencryptor::hasOutput)
        || senders.overall(0).getWatermarkMillis() == Watermarks.END;
  }

  @Override
  public void drain(Outbox outbox, StateWriter state) {
    tookRecords = false;
    nodes.drain(state);
    reencryptors.forEach(reencryptor -> reencryptor.drain(outbox));
    moves.drain(outbox);
    senders.drain(state);
    tables.editions().drain(state);
    long decryptions = earlierDecryptions + openers.decryptions();
    state.put(DECRYPTIONS, StateEntry.newBuilder().setCounter(decryptions));
    Progress.Builder progress = senders.overall(decryptions).toBuilder();
    if (reencryptions > 0) {
      state.put(REENCRYPTIONS, StateEntry.newBuilder().setReencryptions(reencryptions));
      progress.getTallyBuilder().setReencryptions(reencryptions);
    }
    senders.failure().ifPresent(output::fail);
    output.drain(progress.build(), outbox);
  }

  @Override
  public void restore(StateEntry entry) {
    if (entry.hasSender()) {
      senders.restore(entry.getSender());
    } else if (entry.hasReencryptions()) {
      reencryptions = entry.getReencryptions();
    } else if (entry.hasCountedKeySet()) {
      senders.restoreCounted(entry.getCountedKeySet());
    } else if (entry.hasEdition()) {
      tables.editions().restore(entry.getEdition());
    } else if (entry.getOperator().isEmpty()) {
      earlierDecryptions = entry.getCounter();
    } else {
      nodes.restore(entry);
    }
  }

  private void requireOurs(StageRecord record) {
    if (openers.of(record.getStream()).contractId() != record.getContract()) {
      throw Format.STAGE_RECORD.malformed("the cloud runs another plan than the trusted tier");
    }
  }

  private void take(StageRecord record) {
    String stream = record.getStream();
    if (record.getMove().getLast() || (record.hasRow() && !reencryptors.isEmpty())) {
      reencryptions++;
    }
    switch (record.getBodyCase()) {
      case PARTIAL -> nodes.accept(stream, record.getPartial());
      case ROW -> nodes.accept(stream, record.getRow());
      case LOST_MILLIS ->
          nodes.fail(stream, record.getLostMillis(), "a row of '" + stream + "' failed");
      case PROGRESS -> {
        senders.update(stream, record.getPartition(), record.getProgress());
        nodes.advance(senders);
      }
      case EDITION -> {
        tables.editions().add(record.getEdition());
        reencryptors.forEach(reencryptor -> reencryptor.announce(record.getEdition()));
      }
      case MOVE -> moves.accept(record);
      case KEY_MARK -> reencryptors.forEach(reencryptor -> reencryptor.follow(record.getKeyMark()));
      case FAILURE -> senders.fail(stream, record.getPartition(), record.getFailure());
      case PACKET -> throw Format.STAGE_RECORD.malformed("a packet holds another");
      case BODY_NOT_SET -> throw Format.STAGE_RECORD.malformed("it is empty");
    }
  }

  private static Stream<StageRecord> ofStream(String stream, List<StageRecord> records) {
    return records.stream().filter(record -> record.getStream().equals(stream));
  }
}

package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.codec.StageRecords;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.wire.Progress;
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
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One partition of a trusted stage: turns what the cloud sends into results. */
final class FinishTask implements StageTask {
  private static final ByteKey DECRYPTIONS = StateWriter.named("decryptions");

  private static final ByteKey REENCRYPTIONS = StateWriter.named("reencryptions");

  private final Plan plan;
  private final TrustedKeys keys;
  private final Generations generations;
  private final StateReencryptor moves;

  /** By the number of upgrades before them. */
  private final Map<Integer, Plan> versions = new HashMap<>();

  private final Nodes nodes;
  private final List<Reencryptor> reencryptors = new ArrayList<>();
  private final Senders senders;
  private final ResultOutput output;
  private final Urgency urgency;
  private long earlierDecryptions;
  private long reencryptions;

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
    urgency =
        new Urgency(plan.stagesIn(Tier.CLOUD).stream().flatMap(each -> each.operators().stream()));
    output = new ResultOutput(keys.sealer(), stage, partition);
    plan.versions().forEach(version -> versions.put(version.lineage().upgrades(), version));
    generations = new Generations(plan, stage.tables(), keys);
    moves = new StateReencryptor(plan, generations.of(plan).openers(), keys);
    nodes =
        new Nodes(
            stage,
            generations,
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
      generations.forgetKeys();
      moves.forgetKeys();
      reencryptors.forEach(Reencryptor::forgetKeys);
    }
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
    plan.versions().stream()
        .map(Plan::generation)
        .distinct()
        .forEach(
            generation -> prepareSums(plan.latestOf(generation).orElseThrow(), packets, records));
    nodes.advance(senders);
    records.forEach(this::take);
    moves.endBatch();
    // A correction is due as soon as it has arrived.
    nodes.advance(senders);
  }

  @Override
  public void idle() {
    reencryptors.forEach(Reencryptor::precompute);
  }

  @Override
  public boolean keeps(StateEntry entry) {
    return entry.hasSender()
        ? senders.follows(entry.getSender().getStream())
        : entry.getOperator().isEmpty() || nodes.owns(entry);
  }

  @Override
  public long upgrade(long position) {
    nodes.advance(senders);
    return position;
  }

  @Override
  public boolean hasOutput() {
    if (urgency.isWaiting()) {
      return false;
    }
    return urgency.isUrgent()
        || !output.isEmpty()
        || reencryptors.stream().anyMatch(Reencryptor::hasOutput)
        || senders.overall(0).getWatermarkMillis() == Watermarks.END;
  }

  @Override
  public void drain(Outbox outbox, StateWriter state) {
    urgency.clear();
    nodes.drain(state);
    reencryptors.forEach(reencryptor -> reencryptor.drain(outbox));
    moves.drain(outbox);
    senders.drain(state);
    generations.editions().drain(state);
    long decryptions = earlierDecryptions + generations.decryptions();
    state.put(DECRYPTIONS, StateEntry.newBuilder().setCounter(decryptions));
    Progress.Builder progress = senders.overall(decryptions).toBuilder();
    if (reencryptions > 0) {
      state.put(REENCRYPTIONS, StateEntry.newBuilder().setReencryptions(reencryptions));
      progress.getTallyBuilder().setReencryptions(reencryptions);
    }
    reencryptors.forEach(each -> progress.getTallyBuilder().setPoolDepth(each.poolDepth()));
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
      generations.editions().restore(entry.getEdition());
    } else if (entry.getOperator().isEmpty()) {
      earlierDecryptions = entry.getCounter();
    } else {
      nodes.restore(entry);
    }
  }

  private void prepareSums(Plan version, List<StageRecord> packets, List<StageRecord> records) {
    for (Source source : version.sources()) {
      Opener opener = generations.of(version).openers().of(source.contract().stream());
      opener
          .sums()
          .prepare(
              under(opener, packets).map(StageRecord::getPacket).toList(),
              under(opener, records).flatMap(StageRecords::sumsOf).toList());
    }
  }

  /** A worker that has not yet noticed its end may still report on a version that is forgotten. */
  private void requireOurs(StageRecord record) {
    if (record.getUpgrades() > plan.lineage().upgrades()) {
      throw StageException.upgraded();
    }
    Plan version = versions.get(record.getUpgrades());
    if (version == null
        ? !record.hasFailure()
        : generations.of(version).openers().of(record.getStream()).contractId()
            != record.getContract()) {
      throw Format.STAGE_RECORD.malformed("the cloud runs another plan than the trusted tier");
    }
  }

  private void take(StageRecord record) {
    String stream = record.getStream();
    urgency.note(record, senders.progressOf(stream));
    boolean earlier = record.getUpgrades() < plan.lineage().upgrades();
    if (earlier && (record.hasFailure() || !senders.follows(stream))) {
      return;
    }
    if (record.getMove().getLast() || (record.hasRow() && !reencryptors.isEmpty())) {
      reencryptions++;
    }
    switch (record.getBodyCase()) {
      case PARTIAL, ROW -> nodes.feedsOf(record).accept(record);
      case LOST_MILLIS -> lose(record);
      case PROGRESS -> {
        senders.update(stream, record.getPartition(), record.getProgress());
        nodes.advance(senders);
      }
      case EDITION -> {
        generations.editions().add(record.getEdition());
        reencryptors.forEach(reencryptor -> reencryptor.announce(record.getEdition()));
      }
      case MOVE -> {
        if (!earlier || nodes.feedsOf(record).hasVertex(record.getMove().getVertex())) {
          moves.accept(record);
        }
      }
      case KEY_MARK -> reencryptors.forEach(reencryptor -> reencryptor.follow(record.getKeyMark()));
      case FAILURE -> senders.fail(stream, record.getPartition(), record.getFailure());
      case PACKET -> throw Format.STAGE_RECORD.malformed("a packet holds another");
      case BODY_NOT_SET -> throw Format.STAGE_RECORD.malformed("it is empty");
    }
  }

  private void lose(StageRecord record) {
    String stream = record.getStream();
    if (record.getCatchingUp()) {
      nodes
          .feedsOf(record)
          .fail(
              stream,
              record.getLostMillis(),
              "a reading from before the upgrade can no longer be counted",
              /* catchingUp= */ true);
    } else {
      nodes.fail(stream, record.getLostMillis(), "a row of '" + stream + "' failed");
    }
  }

  private static Stream<StageRecord> under(Opener opener, List<StageRecord> records) {
    return records.stream().filter(record -> record.getContract() == opener.contractId());
  }
}

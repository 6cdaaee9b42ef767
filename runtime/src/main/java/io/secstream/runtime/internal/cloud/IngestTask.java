package io.secstream.runtime.internal.cloud;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.wire.IngestProgress;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.Succession;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Closures;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.StageTask;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a stream in the cloud: sets aside what cannot count, drops repeats, follows the
 * watermark, and gives each reading to every operator that is still open for it.
 */
final class IngestTask implements StageTask {
  private static final ByteKey PROGRESS = StateWriter.named("progress");

  private final Plan plan;
  private final CloudTables tables;
  private final Source source;
  private final int partition;
  private final long contractId;
  private final long paneMillis;
  private final EnvelopeView envelope;
  private final Gate gate;
  private final ReadingCheck check;
  private final KeyRing keyRing;
  private final RepeatFilter repeats = new RepeatFilter();
  private final OwedReadings owed = new OwedReadings();
  private final Revocations revocations = new Revocations();
  private final Closures closures = new Closures();
  private final CloudOperator[] operators;
  private final long[] deadlines;
  private final Uplink uplink;
  private final Packets packets;
  private final SideOutput side;
  private final Set<Long> keySets = new TreeSet<>();
  private long lastKeySet = Envelopes.NO_KEY_SET;
  private long watermark = Watermarks.NONE;
  private long readings;
  private long duplicates;
  private long late;
  private long unusable;

  /** The key manager waits for the commit of its marks. */
  private boolean tookKeyMark;

  private Progress sent = Progress.newBuilder().setWatermarkMillis(Watermarks.NONE).build();

  IngestTask(
      Plan plan,
      Stage stage,
      int partition,
      PublicKeySource keys,
      IngressKey ingressKey,
      CloudTables tables,
      ClassLoader classes) {
    this.plan = plan;
    this.tables = tables;
    this.partition = partition;
    source = plan.sourceOf(stage);
    DeviceContract contract = source.contract();
    contractId = Contracts.id(contract);
    paneMillis = contract.pane().toMillis();
    envelope = new EnvelopeView(contract.columns().size());
    gate = new Gate(contract, ingressKey);
    check = new ReadingCheck(contract);
    keyRing = new KeyRing(contract, keys);
    uplink = new Uplink(plan, stage, partition);
    packets = new Packets(contract, keyRing);
    side = new SideOutput(plan.sideTopic(), stage.input(), partition);
    operators =
        stage.operators().stream()
            .map(step -> start(step, stage, ingressKey, classes))
            .toArray(CloudOperator[]::new);
    deadlines = new long[operators.length];
  }

  @Override
  public void process(Batch.Cursor records) {
    keyRing.startBatch();
    // A restored watermark reaches the operators only here, once all their state is back.
    advanceTo(watermark);
    while (records.next()) {
      KeySetAdders adders = admit(records);
      if (adders != null) {
        count(records, adders);
      }
    }
    for (CloudOperator operator : operators) {
      operator.endBatch();
    }
  }

  @Override
  public boolean hasOutput() {
    return Math.floorDiv(watermark, paneMillis)
            != Math.floorDiv(sent.getWatermarkMillis(), paneMillis)
        || tookKeyMark
        || !heldMillis().equals(sent.getHeldMillisMap())
        || !uplink.isEmpty()
        || !side.isEmpty()
        || Arrays.stream(operators).anyMatch(CloudOperator::hasOutput);
  }

  @Override
  public void drain(Outbox outbox, StateWriter state) {
    for (CloudOperator operator : operators) {
      operator.drain(state.ownedBy(operator.name()));
      operator.send(outbox);
    }
    repeats.drain(watermark, state);
    owed.drain(watermark, state);
    revocations.drain(state);
    closures.drain(state);
    tookKeyMark = false;
    tables.editions().drain(state);
    Progress progress = progress();
    if (!progress.equals(sent)) {
      sent = progress;
      uplink.broadcast(progress);
      IngestProgress.Builder entry =
          IngestProgress.newBuilder().setContract(contractId).setProgress(progress);
      state.put(PROGRESS, StateEntry.newBuilder().setIngest(entry));
    }
    uplink.drain(outbox, packets::gather);
    side.drain(outbox);
    forgetClosedKeySets();
  }

  @Override
  public void close() {
    tables.close();
  }

  @Override
  public void restore(StateEntry entry) {
    if (entry.hasIngest()) {
      restore(entry.getIngest());
    } else if (entry.hasEdition()) {
      tables.editions().restore(entry.getEdition());
    } else if (entry.hasSeen() && !entry.getOperator().isEmpty()) {
      owed.restore(entry);
    } else if (entry.hasSeen()) {
      repeats.restore(entry.getSeen());
    } else if (entry.hasCut()) {
      revocations.restore(entry.getCut());
    } else if (entry.hasClosedKeySet()) {
      closures.restore(entry.getClosedKeySet());
    } else {
      Arrays.stream(operators)
          .filter(operator -> operator.name().equals(entry.getOperator()))
          .findFirst()
          .orElseThrow(StageException::stateOfAnotherPlan)
          .restore(entry);
    }
  }

  private void restore(IngestProgress entry) {
    if (entry.getContract() != contractId) {
      throw StageException.stateOfAnotherPlan();
    }
    sent = entry.getProgress();
    watermark = sent.getWatermarkMillis();
    readings = sent.getTally().getReadings();
    duplicates = sent.getTally().getDuplicates();
    late = sent.getTally().getLate();
    unusable = sent.getTally().getUnusable();
    keySets.addAll(sent.getTally().getKeySetsList());
  }

  /**
   * Reads the record. Returns its key set's adders if it is a usable reading, and otherwise null.
   */
  private @Nullable KeySetAdders admit(Batch.Cursor record) {
    if (record.length() > Envelopes.MAX_READING_BYTES && !gate.isTaggedAsMark(record)) {
      return setAside(
          record,
          SetAside.Reason.OVERSIZED,
          "it has " + record.length() + " bytes, and the limit is " + Envelopes.MAX_READING_BYTES);
    }
    Mark mark;
    try {
      envelope.read(record.buffer(), record.start(), record.length());
      mark = envelope.mark();
    } catch (FormatException e) {
      return setAside(record, SetAside.Reason.UNDECODABLE, e.getMessage());
    }
    if (mark != null) {
      if (!gate.isTaggedAsMark(record)) {
        return setAside(
            record, SetAside.Reason.FORGED_MARK, "its writer may not write marks to this stream");
      }
      follow(mark, record);
      return null;
    }
    if (envelope.contract() != contractId) {
      return setAside(record, SetAside.Reason.UNKNOWN_CONTRACT, "the device has another contract");
    }
    if (!gate.isFromItsSender(envelope, record)) {
      return setAside(
          record,
          SetAside.Reason.FORGED_READING,
          "its tag is not of the device, key set and stream that it claims");
    }
    int home = envelope.partition(source.contract().topic().partitions());
    if (home != partition) {
      return setAside(
          record, SetAside.Reason.WRONG_PARTITION, "its device writes to partition " + home);
    }
    if (revocations.bars(envelope)) {
      return setAside(record, SetAside.Reason.REVOKED, "the device has been revoked");
    }
    if (closures.contains(envelope.keySet())) {
      return setAside(
          record,
          SetAside.Reason.CLOSED_KEY_SET,
          PublicKeySet.label(envelope.keySet()) + " has been closed");
    }
    KeySetAdders adders = keyRing.find(envelope.keySet());
    if (adders == null) {
      return setAside(
          record,
          SetAside.Reason.UNKNOWN_KEY_SET,
          PublicKeySet.label(envelope.keySet()) + " has not been published");
    }
    try {
      check.require(envelope, adders);
    } catch (FormatException e) {
      return setAside(record, SetAside.Reason.UNDECODABLE, e.getMessage());
    }
    return adders;
  }

  private void count(Batch.Cursor record, KeySetAdders adders) {
    long pane = envelope.paneStartMillis();
    long expiry = pane + paneMillis;
    for (int i = 0; i < operators.length; i++) {
      deadlines[i] = operators[i].deadlineMillis(pane);
      expiry = Math.max(expiry, deadlines[i]);
    }
    RepeatFilter.Verdict verdict = repeats.admit(envelope, expiry);
    boolean first = verdict == RepeatFilter.Verdict.FIRST;
    if (verdict == RepeatFilter.Verdict.REPEAT
        && (owed.isEmpty() || Arrays.stream(operators).noneMatch(this::isOwed))) {
      duplicates++;
      return;
    } else if (verdict == RepeatFilter.Verdict.TOO_MANY_GAPS) {
      setAside(
          record,
          SetAside.Reason.TOO_MANY_GAPS,
          "its boot has skipped sequence numbers "
              + RepeatFilter.MAX_GAPS
              + " times; restart the device");
      return;
    }
    readings += first ? 1 : 0;
    if (envelope.keySet() != lastKeySet) {
      lastKeySet = envelope.keySet();
      keySets.add(lastKeySet);
    }
    List<String> missed = null;
    boolean closed = false;
    for (int i = 0; i < operators.length; i++) {
      if (!first && !isOwed(operators[i])) {
        continue;
      }
      if (watermark < deadlines[i]
          && operators[i].hasTablesFor(pane)
          && (first || owed.settle(operators[i].name(), envelope, deadlines[i]))) {
        operators[i].accept(envelope, adders);
      } else {
        if (watermark < deadlines[i]) {
          owed.owe(operators[i].name(), envelope, deadlines[i]);
        }
        missed = missed == null ? new ArrayList<>() : missed;
        missed.add(operators[i].name());
        closed |= watermark >= deadlines[i];
      }
    }
    if (missed != null) {
      late += first ? 1 : 0;
      side.keep(
          record,
          closed ? SetAside.Reason.LATE : SetAside.Reason.NO_TABLE,
          closed ? "its window had closed" : "a table had not been published for its time",
          missed);
    }
  }

  private boolean isOwed(CloudOperator operator) {
    return owed.isOwed(operator.name(), envelope);
  }

  private void follow(Mark mark, Batch.Cursor record) {
    switch (mark.getKindCase()) {
      case WATERMARK_MILLIS -> advanceTo(mark.getWatermarkMillis());
      case TICK -> advanceTo(record.arrivalMillis() - source.lateness().toMillis());
      case END -> advanceTo(Watermarks.END);
      case EDITION -> {
        tables.editions().add(mark.getEdition());
        uplink.broadcast(mark.getEdition());
      }
      case LOST_MILLIS -> passOnLoss(mark.getLostMillis(), record);
      case RELAYED -> {
        if (Arrays.stream(operators).noneMatch(operator -> operator.accept(mark.getRelayed()))) {
          setAside(record, SetAside.Reason.UNDECODABLE, "no vertex takes such a broadcast");
        }
      }
      case CUT, READMIT -> followRevocation(mark, record);
      case RETIRE, CLOSE -> followSuccession(mark, record);
      case MOVED -> {
        if (!takeMoved(mark.getMoved())) {
          setAside(record, SetAside.Reason.UNDECODABLE, "no vertex waits for such state");
        }
      }
      case KIND_NOT_SET -> setAside(record, SetAside.Reason.UNDECODABLE, "the mark is empty");
    }
  }

  private void followRevocation(Mark mark, Batch.Cursor record) {
    ByteString device = mark.hasCut() ? mark.getCut() : mark.getReadmit().getDevice();
    tookKeyMark = true;
    if (device.size() != Envelopes.PSEUDONYM_BYTES) {
      setAside(record, SetAside.Reason.UNDECODABLE, "the mark names no device");
    } else if (mark.hasCut()) {
      revocations.cut(device);
    } else {
      revocations.readmit(mark.getReadmit());
    }
  }

  private void followSuccession(Mark mark, Batch.Cursor record) {
    Succession succession = mark.hasClose() ? mark.getClose() : mark.getRetire();
    tookKeyMark = true;
    if (!closures.admits(succession)) {
      setAside(
          record,
          SetAside.Reason.UNDECODABLE,
          "the mark needs a key set, and another to succeed it");
      return;
    }
    if (mark.hasClose()) {
      closures.add(succession);
    }
    for (CloudOperator operator : operators) {
      operator.retire(succession);
      // The rows that were emitted before the mark go first.
      operator.endBatch();
    }
    gate.forgetKeySet(succession.getKeySet());
    uplink.sendKeyMark(mark);
  }

  private boolean takeMoved(ByteString bytes) {
    StateMove answer;
    try {
      answer = StateMove.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      return false;
    }
    return Arrays.stream(operators).anyMatch(operator -> operator.accept(answer));
  }

  /** Comes after the progress has gone out, so that the trusted tier has counted each of them. */
  private void forgetClosedKeySets() {
    keySets.removeIf(closures::contains);
    for (long keySet : keyRing.keySets()) {
      if (closures.contains(keySet)
          && Arrays.stream(operators).noneMatch(operator -> operator.needs(keySet))) {
        keyRing.forget(keySet);
        Arrays.stream(operators).forEach(operator -> operator.forget(keySet));
      }
    }
  }

  private void passOnLoss(long timeMillis, Batch.Cursor record) {
    if (!plan.isReencrypted(source.contract().stream())) {
      setAside(record, SetAside.Reason.UNDECODABLE, "only a re-encrypted stream loses rows");
      return;
    }
    // The rows that were emitted before the loss are sound, so they go first.
    Arrays.stream(operators).forEach(CloudOperator::endBatch);
    uplink.sendLoss(timeMillis);
  }

  private Map<String, Long> heldMillis() {
    Map<String, Long> held = new TreeMap<>();
    for (CloudOperator operator : operators) {
      operator.heldMillis().ifPresent(millis -> held.put(operator.name(), millis));
    }
    return held;
  }

  private void advanceTo(long mark) {
    watermark = Math.max(watermark, mark);
    for (CloudOperator operator : operators) {
      operator.advance(watermark);
    }
  }

  private @Nullable KeySetAdders setAside(
      Batch.Cursor record, SetAside.Reason reason, @Nullable String detail) {
    unusable++;
    side.keep(record, reason, String.valueOf(detail), List.of());
    return null;
  }

  private Progress progress() {
    return Progress.newBuilder()
        .putAllHeldMillis(heldMillis())
        .setWatermarkMillis(watermark)
        .setTally(
            Tally.newBuilder()
                .setReadings(readings)
                .setDuplicates(duplicates)
                .setLate(late)
                .setUnusable(unusable)
                .addAllKeySets(keySets))
        .build();
  }

  private CloudOperator start(
      Operator operator, Stage stage, IngressKey ingressKey, ClassLoader classes) {
    if (operator instanceof Operator.PartialSums sums) {
      return new PartialSumsOperator(
          sums,
          source,
          new Selector(plan, sums.stream(), sums.selection(), tables),
          keyRing,
          uplink);
    } else if (operator instanceof Operator.Forward forward) {
      return new ForwardOperator(
          forward,
          source,
          new Selector(plan, forward.stream(), forward.selection(), tables),
          uplink);
    } else if (operator instanceof Operator.RunVertex vertex) {
      return new CloudVertexOperator(vertex, plan, stage, classes, keyRing, closures, uplink);
    } else if (operator instanceof Operator.Relay relay) {
      return new RelayOperator(relay, plan, partition, ingressKey);
    }
    throw new StageException("'" + operator.name() + "' needs keys and cannot run in the cloud");
  }
}

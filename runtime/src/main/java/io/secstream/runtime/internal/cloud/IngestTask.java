package io.secstream.runtime.internal.cloud;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.wire.IngestProgress;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Closures;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.StageTask;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.KeySetAdders;
import io.secstream.runtime.internal.table.Editions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a stream in the cloud: takes its records in order, and tells how far it has got.
 */
final class IngestTask implements StageTask, Admission.Taker {
  private static final ByteKey PROGRESS = StateWriter.named("progress");

  private final Lane.Setting setting;
  private final Lineage lineage;
  private final long latenessMillis;

  /** The current version's first. */
  private final List<Lane> lanes;

  private final Revocations revocations = new Revocations();
  private final SideOutput side;
  private final ReadingCounter counter;
  private final Marks marks;
  private final Admission admission;

  private @Nullable CatchUp catchUp;
  private long watermark = Watermarks.NONE;

  /**
   * As stored: the first offset that the queries have not had, if some were reading the log again.
   */
  private long storedCatchUpUntil;

  private Progress sent = Progress.newBuilder().setWatermarkMillis(Watermarks.NONE).build();

  IngestTask(CloudStage current, int partition) {
    setting =
        new Lane.Setting(
            current,
            partition,
            current.ingressKey().get(),
            current.store().get(),
            new Editions(),
            new Closures());
    lineage = current.plan().lineage();
    latenessMillis = current.plan().sourceOf(current.stage()).lateness().toMillis();
    lanes = Lane.allOf(setting);
    side = new SideOutput(current.plan().sideTopic(), current.stage().input(), partition);
    counter = new ReadingCounter(lanes, side);
    marks = new Marks(lanes, setting, revocations, counter);
    admission = new Admission(lanesThat(Lane.Role.INTAKE), setting, revocations, this);
  }

  @Override
  public void process(Batch.Cursor records) {
    startBatch();
    while (records.next()) {
      if (catchUp != null && records.offset() < catchUp.untilOffset()) {
        catchUp.take(records);
      } else {
        reach(records.offset());
        admission.sort(records);
      }
    }
    lanes.forEach(Lane::endBatch);
  }

  @Override
  public void reach(long position) {
    if (catchUp != null && !catchUp.isFinished() && position >= catchUp.untilOffset()) {
      catchUp.finish();
    }
  }

  @Override
  public boolean isRereading() {
    return catchUp != null && !catchUp.isFinished();
  }

  @Override
  public void reading(Batch.Cursor record, Lane lane, KeySetAdders adders) {
    counter.count(record, lane, adders, watermark);
  }

  @Override
  public void mark(Batch.Cursor record, Mark mark) {
    advanceTo(Watermarks.of(mark, record.arrivalMillis() - latenessMillis));
    marks.follow(mark, record);
  }

  @Override
  public void refused(Batch.Cursor record, SetAside.Reason reason, String detail) {
    counter.setAside(record, reason, detail);
  }

  @Override
  public boolean hasOutput() {
    long paneMillis = lanes.get(0).paneMillis;
    return Math.floorDiv(watermark, paneMillis)
            != Math.floorDiv(sent.getWatermarkMillis(), paneMillis)
        || marks.awaitCommit()
        || !heldMillis().equals(sent.getHeldMillisMap())
        || !side.isEmpty()
        || lanes.stream().anyMatch(Lane::hasOutput)
        || (catchUp != null && catchUp.hasOutput());
  }

  @Override
  public boolean isFull() {
    return lanes.stream().anyMatch(Lane::isFull);
  }

  @Override
  public void drain(Outbox outbox, StateWriter state) {
    // The current lane carries the editions that the others' records may name, and the progress.
    Lane current = lanes.get(0);
    lanes.forEach(lane -> lane.drain(outbox, state));
    if (catchUp != null) {
      catchUp.drain(outbox, state);
    }
    counter.drain(watermark, state);
    marks.drain(state);
    counter.forget(setting.closures(), sent.getTally());
    Progress progress = progress();
    if (!progress.equals(sent)) {
      sent = progress;
      current.uplink.broadcast(progress);
      current.uplink.drain(outbox, records -> records);
      IngestProgress.Builder entry =
          IngestProgress.newBuilder().setContract(current.contractId).setProgress(progress);
      counter.paneOffsets().writeTo(entry);
      if (catchUp != null) {
        catchUp.writeTo(entry);
      }
      state.put(PROGRESS, StateEntry.newBuilder().setIngest(entry));
    }
    side.drain(outbox);
    catchUp = isRereading() ? catchUp : null;
    lanes.forEach(Lane::forgetClosedKeySets);
  }

  @Override
  public void close() {
    setting.store().close();
  }

  @Override
  public boolean keeps(StateEntry entry) {
    String owner = entry.getOperator();
    return !owner.startsWith(Lane.CATCH_UP_OWNER)
        && (owner.isEmpty() || entry.hasSeen() || ownerOf(entry).isPresent());
  }

  @Override
  public long upgrade(long position) {
    startBatch();
    lanesThat(Lane.Role.DRAINING).forEach(lane -> lane.operators().forEach(CloudOperator::flush));
    lanes.forEach(Lane::endBatch);
    long reached = Math.max(position, storedCatchUpUntil);
    if (CatchUp.queriesOf(setting.current()).isEmpty()) {
      return reached;
    }
    List<Long> oldest = lineage.oldestOffsets().get(setting.current().stage().input().name());
    CatchUp wanted = newCatchUp();
    OptionalLong start =
        wanted.begin(
            counter.paneOffsets(), oldest == null ? 0 : oldest.get(setting.partition()), reached);
    catchUp = start.isPresent() ? wanted : null;
    return start.orElse(reached);
  }

  @Override
  public void restore(StateEntry entry) {
    if (entry.hasIngest()) {
      restore(entry.getIngest());
    } else if (entry.getOperator().startsWith(Lane.CATCH_UP_OWNER)) {
      requireNonNull(catchUp).restore(entry);
    } else if (entry.hasEdition()) {
      setting.editions().restore(entry.getEdition());
    } else if (entry.hasSeen()) {
      counter.restoreSeen(entry);
    } else if (entry.hasCut()) {
      revocations.restore(entry.getCut());
    } else if (entry.hasClosedKeySet()) {
      setting.closures().restore(entry);
    } else {
      ownerOf(entry).orElseThrow(StageException::stateOfAnotherPlan).restore(entry);
    }
  }

  private void restore(IngestProgress entry) {
    sent = entry.getProgress();
    boolean ofThisVersion = sent.getUpgrades() == lineage.upgrades();
    if (ofThisVersion && entry.getContract() != lanes.get(0).contractId) {
      throw StageException.stateOfAnotherPlan();
    }
    watermark = sent.getWatermarkMillis();
    counter.restore(entry);
    storedCatchUpUntil = entry.getCatchUpUntil();
    if (ofThisVersion && storedCatchUpUntil > 0) {
      catchUp = newCatchUp();
      catchUp.restore(entry);
    }
  }

  private Optional<CloudOperator> ownerOf(StateEntry entry) {
    return lanes.stream().flatMap(lane -> lane.ownerOf(entry).stream()).findFirst();
  }

  private CatchUp newCatchUp() {
    List<Lane> intake = lanesThat(Lane.Role.INTAKE);
    return new CatchUp(
        setting, intake.subList(1, intake.size()), revocations, counter.repeats(), side);
  }

  private List<Lane> lanesThat(Lane.Role role) {
    return lanes.stream().filter(lane -> lane.role == role).toList();
  }

  /** A restored watermark reaches the operators only here, once all their state is back. */
  private void startBatch() {
    for (Lane lane : lanes) {
      lane.keyRing.startBatch();
      lane.advance(watermark);
    }
    if (catchUp != null) {
      catchUp.startBatch();
    }
  }

  private void advanceTo(long mark) {
    if (mark > watermark) {
      watermark = mark;
      lanes.forEach(lane -> lane.advance(mark));
    }
  }

  private Map<String, Long> heldMillis() {
    Map<String, Long> held = new TreeMap<>(catchUp == null ? Map.of() : catchUp.heldMillis());
    lanes
        .get(0)
        .operators()
        .forEach(
            operator ->
                operator.heldMillis().ifPresent(millis -> held.put(operator.name(), millis)));
    return held;
  }

  private Progress progress() {
    return Progress.newBuilder()
        .putAllHeldMillis(heldMillis())
        .setWatermarkMillis(watermark)
        .setTally(counter.tally())
        .setUpgrades(lineage.upgrades())
        .setCatchingUp(isRereading())
        .build();
  }
}

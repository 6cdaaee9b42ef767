package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.plan.Life;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Span;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.IngestProgress;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Closures;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives the queries that an upgrade added the readings from before it. It reads the log again under
 * a watermark of its own, up to where the other queries stand, and they wait meanwhile.
 */
final class CatchUp implements Admission.Taker {
  private final List<Life> queries;
  private final Span panes;
  private final long latenessMillis;

  /** Readings of a pane that ends by this time are of no concern. */
  private final long earliestEndMillis;

  private final Lane lane;
  private final Admission admission;
  private final Closures closures;
  private final SideOutput side;
  private final RepeatFilter repeats = new RepeatFilter();

  /**
   * That of the other queries, which may have forgotten a reading that a longer window still takes.
   */
  private final RepeatFilter laterRepeats;

  private long untilOffset;
  private long watermark = Watermarks.NONE;
  private long lostPane = Long.MIN_VALUE;
  private boolean finished;

  /**
   * {@code earlier} has the lanes of earlier contracts, whose readings these queries cannot use.
   */
  CatchUp(
      Lane.Setting setting,
      List<Lane> earlier,
      Revocations revocations,
      RepeatFilter laterRepeats,
      SideOutput side) {
    Plan plan = setting.current().plan();
    this.laterRepeats = laterRepeats;
    this.side = side;
    closures = setting.closures();
    queries = queriesOf(setting.current());
    panes = queries.stream().map(Life::panes).reduce(Span::hull).orElseThrow();
    latenessMillis = plan.sourceOf(setting.current().stage()).lateness().toMillis();
    lane = new Lane(setting, plan, Lane.Role.CATCHING_UP);
    // With a new contract the log has nothing to count, and only a fast clock's readings to report.
    boolean newContract =
        !earlier.isEmpty() && plan.lineage().earlier().get(0).generation() != plan.generation();
    earliestEndMillis = panes.fromMillis() + (newContract ? earlier.get(0).paneMillis - 1 : 0);
    admission =
        new Admission(
            Stream.concat(Stream.of(lane), earlier.stream()).toList(), setting, revocations, this);
  }

  static List<Life> queriesOf(CloudStage current) {
    return Lane.livesOn(current)
        .filter(life -> life.catchesUpIn(current.plan().lineage()))
        .toList();
  }

  /** The first offset that the other queries have not had. */
  long untilOffset() {
    return untilOffset;
  }

  /** Returns the offset to read from, if any reading before {@code position} is wanted. */
  OptionalLong begin(PaneOffsets offsets, long oldest, long position) {
    untilOffset = position;
    return offsets.firstFrom(earliestEndMillis).stream()
        .map(first -> Math.max(first, oldest))
        .filter(first -> first < position)
        .findFirst();
  }

  void startBatch() {
    lane.keyRing.startBatch();
    lane.advance(watermark);
  }

  void take(Batch.Cursor record) {
    admission.sort(record);
  }

  /** From here on the queries get their readings as the others do. */
  void finish() {
    finished = true;
    lane.operators().forEach(CloudOperator::flush);
  }

  boolean isFinished() {
    return finished;
  }

  /** The watermark of each of its queries. */
  Map<String, Long> heldMillis() {
    return finished
        ? Map.of()
        : queries.stream().collect(Collectors.toMap(Life::name, life -> watermark));
  }

  boolean hasOutput() {
    return finished || lane.hasOutput();
  }

  void drain(Outbox outbox, StateWriter state) {
    lane.drain(outbox, state);
    repeats.drain(finished ? Watermarks.END : watermark, state.ownedBy(Lane.CATCH_UP_OWNER));
  }

  void writeTo(IngestProgress.Builder entry) {
    if (!finished) {
      entry.setCatchUpUntil(untilOffset).setCatchUpWatermarkMillis(watermark);
    }
  }

  void restore(IngestProgress entry) {
    untilOffset = entry.getCatchUpUntil();
    watermark = entry.getCatchUpWatermarkMillis();
  }

  void restore(StateEntry entry) {
    if (entry.hasSeen()) {
      repeats.restore(entry.getSeen());
    } else {
      lane.ownerOf(entry).orElseThrow(StageException::stateOfAnotherPlan).restore(entry);
    }
  }

  @Override
  public void reading(Batch.Cursor record, Lane own, KeySetAdders adders) {
    if (own != lane) {
      side.keepIfUnserved(record, own);
      return;
    }
    EnvelopeView reading = lane.envelope;
    long pane = reading.paneStartMillis();
    if (!panes.contains(pane)) {
      return;
    }
    long expiry = lane.operators().mapToLong(step -> step.deadlineMillis(pane)).max().orElse(pane);
    if (repeats.admit(reading, expiry) != RepeatFilter.Verdict.FIRST) {
      return;
    }
    laterRepeats.remember(reading, expiry);
    List<String> missed = new ArrayList<>(0);
    for (Lane.Step step : lane.steps) {
      if (!step.panes().contains(pane)) {
        continue;
      }
      if (watermark >= step.operator().deadlineMillis(pane)) {
        missed.add(step.operator().name());
      } else if (step.operator().hasTablesFor(pane)) {
        step.operator().accept(reading, adders);
      } else {
        lose(pane);
      }
    }
    if (!missed.isEmpty()) {
      side.keepLate(record, missed);
    }
  }

  /** Its key set has been destroyed since it counted. */
  @Override
  public void unknownKeySet(Batch.Cursor record, Lane own) {
    lose(own.envelope.paneStartMillis());
  }

  /** It counted under a contract that is forgotten by now, if its key set was closed after it. */
  @Override
  public void unknownContract(Batch.Cursor record, EnvelopeView reading) {
    if (closures.contains(reading.keySet())
        && !closures.wasClosedAt(reading.keySet(), record.offset())) {
      lose(reading.paneStartMillis());
    }
  }

  /** The stage has followed all other marks before, and remembers where. */
  @Override
  public void mark(Batch.Cursor record, Mark mark) {
    if (mark.hasLostMillis()) {
      lose(mark.getLostMillis());
    }
    watermark = Math.max(watermark, Watermarks.of(mark, record.arrivalMillis() - latenessMillis));
    lane.advance(watermark);
  }

  /** It was set aside when it first came. */
  @Override
  public void refused(Batch.Cursor record, SetAside.Reason reason, String detail) {}

  private void lose(long pane) {
    if (pane != lostPane
        && panes.contains(pane)
        && pane > ValueType.Temporal.YEAR_1_MILLIS - lane.paneMillis
        && pane < ValueType.Temporal.YEAR_10000_MILLIS
        && lane.operators().anyMatch(step -> watermark < step.deadlineMillis(pane))) {
      lostPane = pane;
      lane.uplink.broadcastLoss(pane);
    }
  }
}

package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.wire.IngestProgress;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Closures;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Gives each reading, once, to every operator that is still open for it, and to history however
 * late it is. It keeps the tally.
 */
final class ReadingCounter {
  private final SideOutput side;
  private final RepeatFilter repeats = new RepeatFilter();
  private final OwedReadings owed = new OwedReadings();
  private final PaneOffsets paneOffsets = new PaneOffsets();
  private final long[] deadlines;

  private final Set<Long> keySets = new TreeSet<>();
  private long lastKeySet = Envelopes.NO_KEY_SET;
  private long readings;
  private long duplicates;
  private long late;
  private long unusable;

  ReadingCounter(List<Lane> lanes, SideOutput side) {
    this.side = side;
    deadlines = new long[lanes.stream().mapToInt(lane -> lane.steps.length).max().orElse(0)];
  }

  RepeatFilter repeats() {
    return repeats;
  }

  PaneOffsets paneOffsets() {
    return paneOffsets;
  }

  void count(Batch.Cursor record, Lane lane, KeySetAdders adders, long watermark) {
    EnvelopeView reading = lane.envelope;
    Lane.Step[] steps = lane.steps;
    long pane = reading.paneStartMillis();
    long expiry = pane + lane.paneMillis;
    for (int i = 0; i < steps.length; i++) {
      deadlines[i] = steps[i].operator().deadlineMillis(pane);
      expiry = Math.max(expiry, deadlines[i]);
    }
    RepeatFilter.Verdict verdict = repeats.admit(reading, expiry);
    if (verdict == RepeatFilter.Verdict.TOO_MANY_GAPS) {
      setAside(
          record,
          SetAside.Reason.TOO_MANY_GAPS,
          "its boot has skipped sequence numbers "
              + RepeatFilter.MAX_GAPS
              + " times; restart the device");
    } else if (verdict == RepeatFilter.Verdict.FIRST) {
      readings += reading.readings();
      paneOffsets.note(pane + lane.paneMillis, record.offset());
      if (reading.keySet() != lastKeySet) {
        lastKeySet = reading.keySet();
        keySets.add(lastKeySet);
      }
      lane.keep(adders);
      boolean missed = offer(record, lane, adders, watermark, /* first= */ true);
      missed |= side.keepIfUnserved(record, lane);
      late += missed ? reading.readings() : 0;
    } else if (!owed.isEmpty()
        && Arrays.stream(steps).anyMatch(step -> owed.isOwed(step.owner(), reading))) {
      offer(record, lane, adders, watermark, /* first= */ false);
    } else {
      duplicates += reading.readings();
    }
  }

  void setAside(Batch.Cursor record, SetAside.Reason reason, String detail) {
    unusable++;
    side.keep(record, reason, detail, List.of());
  }

  Tally tally() {
    return Tally.newBuilder()
        .setReadings(readings)
        .setDuplicates(duplicates)
        .setLate(late)
        .setUnusable(unusable)
        .addAllKeySets(keySets)
        .build();
  }

  /** Stops naming closed key sets, once the trusted tier has had a tally with them. */
  void forget(Closures closed, Tally sent) {
    sent.getKeySetsList().stream().filter(closed::contains).forEach(keySets::remove);
  }

  void drain(long watermark, StateWriter state) {
    repeats.drain(watermark, state);
    owed.drain(watermark, state);
  }

  void restore(IngestProgress entry) {
    Tally tally = entry.getProgress().getTally();
    readings = tally.getReadings();
    duplicates = tally.getDuplicates();
    late = tally.getLate();
    unusable = tally.getUnusable();
    keySets.addAll(tally.getKeySetsList());
    paneOffsets.restore(entry);
  }

  void restoreSeen(StateEntry entry) {
    if (entry.getOperator().isEmpty()) {
      repeats.restore(entry.getSeen());
    } else {
      owed.restore(entry);
    }
  }

  /** Returns whether an operator missed it. A repeat goes only to those that it is owed to. */
  private boolean offer(
      Batch.Cursor record, Lane lane, KeySetAdders adders, long watermark, boolean first) {
    EnvelopeView reading = lane.envelope;
    long pane = reading.paneStartMillis();
    List<String> missed = null;
    boolean closed = false;
    for (int i = 0; i < lane.steps.length; i++) {
      Lane.Step step = lane.steps[i];
      if (!step.panes().contains(pane) || !(first || owed.isOwed(step.owner(), reading))) {
        continue;
      }
      if (watermark < deadlines[i]
          && step.operator().hasTablesFor(pane)
          && (first || owed.settle(step.owner(), reading, deadlines[i]))) {
        step.operator().accept(reading, adders);
      } else {
        if (watermark < deadlines[i]) {
          owed.owe(step.owner(), reading, deadlines[i]);
        }
        missed = missed == null ? new ArrayList<>() : missed;
        missed.add(step.operator().name());
        closed |= watermark >= deadlines[i];
      }
    }
    if (missed != null && closed) {
      side.keepLate(record, missed);
    } else if (missed != null) {
      side.keep(
          record, SetAside.Reason.NO_TABLE, "a table had not been published for its time", missed);
    }
    return missed != null;
  }
}

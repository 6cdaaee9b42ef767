package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.WaitingReading;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a user's vertex for one partition, in either tier, with its state and its timers. */
public final class VertexHost {
  private final VertexCode code;
  private final UserCode user;
  private final TierValues tier;

  /** Whether each key set has state of its own, which a combiner's merge makes up for. */
  private final boolean splitsByKeySet;

  private final List<String> inputFields;
  private final WindowFinder steps;
  private final KeyedState states = new KeyedState();
  private final ByteKey.Builder keys = new ByteKey.Builder();
  private final List<EmittedRow> emitted = new ArrayList<>();
  private final LatestRows broadcast;
  private final WaitingReadings waiting = new WaitingReadings();
  private final StateReader reader;
  private long reachedMillis = Watermarks.NONE;
  private long timersMillis = Watermarks.NONE;

  public VertexHost(Operator.RunVertex operator, ClassLoader classes, TierValues tier) {
    this.code = operator.code();
    this.user = new UserCode(operator.name(), code, classes);
    this.tier = tier;
    this.splitsByKeySet = user.call(vertex -> vertex.combiner().isPresent());
    this.inputFields = code.inputs().stream().map(VertexCode.Input::field).toList();
    this.steps = new WindowFinder(code.steps());
    this.broadcast = new LatestRows(code);
    this.reader = new StateReader(code, tier, broadcast);
  }

  /** The state of the readings that came with a device. */
  public DeviceShares deviceShares() {
    return new DeviceShares(states, reader);
  }

  public boolean hasStateUnder(long keySet) {
    return states.hasScopeUnder(keySet);
  }

  /** The vertex's time step around this time. A reading is late once that has ended. */
  public Window stepOf(long epochMillis) {
    return steps.containing(epochMillis);
  }

  /** Gives the vertex a reading, with a value for each of its inputs. */
  public void execute(Datum[] values, long keySet, long paneStartMillis) {
    execute(values, keySet, paneStartMillis, null);
  }

  /** The same, with the pseudonym of the device if the state is to follow it across key sets. */
  public void execute(Datum[] values, long keySet, long paneStartMillis, @Nullable ByteKey device) {
    Tuple reading = new Tuple(inputFields, values);
    CallContext context =
        context(
            code.stateful() ? scopeOf(reading, keySet, device) : null,
            keySet,
            stepOf(paneStartMillis).startMillis(),
            CallContext.Cause.READING);
    user.run(vertex -> vertex.execute(reading, context));
    context.close();
  }

  /** Whether readings must go through {@link #hold}. */
  public boolean hasBroadcast() {
    return code.broadcast() != null;
  }

  /** Takes a row of the broadcast, with a value for each of its inputs. */
  public void acceptBroadcast(List<Value> row) {
    acceptBroadcast(row, reachedMillis);
  }

  /** The same, while some device's calls from an earlier watermark on are still to come. */
  public void acceptBroadcast(List<Value> row, long heldMillis) {
    broadcast.add(row, Math.min(reachedMillis, heldMillis));
  }

  /** Keeps a reading until {@link #advance} finds that its turn has come. */
  public void hold(long paneStartMillis, ByteString reading) {
    waiting.add(stepOf(paneStartMillis).startMillis(), reading);
  }

  /** The watermark up to which timers have fired. */
  public long reachedMillis() {
    return reachedMillis;
  }

  /**
   * Fires the timers that the watermark has reached, in order of time. With a broadcast, time moves
   * by whole steps, and a step's readings come after all that is earlier. So the order of calls
   * does not depend on which input is ahead.
   *
   * @param watermark the least of both inputs'
   * @param resume passes a reading that was held to {@link #execute}
   */
  public void advance(long watermark, Consumer<ByteString> resume) {
    reachedMillis = hasBroadcast() ? steps.completeUntilMillis(watermark) : watermark;
    for (WaitingReading next = waiting.takeUpTo(reachedMillis);
        next != null;
        next = waiting.takeUpTo(reachedMillis)) {
      fireTimers(next.getStepStartMillis());
      resume.accept(next.getReading());
    }
    fireTimers(reachedMillis);
  }

  /** The watermark up to which timers have fired, even while {@link #advance} is under way. */
  public long timersMillis() {
    return timersMillis;
  }

  /** Fires the timers of a device that is {@linkplain DeviceShares#pause paused}. */
  public void fireTimersOf(ByteKey device, long watermark) {
    for (KeyedState.Timer timer = states.takeDueTimer(device, watermark);
        timer != null;
        timer = states.takeDueTimer(device, watermark)) {
      fire(timer, watermark);
    }
  }

  private void fireTimers(long watermark) {
    timersMillis = Math.max(timersMillis, watermark);
    for (KeyedState.Timer timer = states.takeDueTimer(watermark);
        timer != null;
        timer = states.takeDueTimer(watermark)) {
      fire(timer, watermark);
    }
  }

  private void fire(KeyedState.Timer timer, long watermark) {
    CallContext.Cause cause =
        watermark == Watermarks.END ? CallContext.Cause.TIMER_AFTER_END : CallContext.Cause.TIMER;
    CallContext context = context(timer.scope, timer.scope.keySet(), timer.timeMillis, cause);
    user.run(vertex -> vertex.onTimer(context));
    context.close();
  }

  public boolean hasRows() {
    return !emitted.isEmpty();
  }

  /** Ends a batch, and returns the rows emitted during it. */
  public List<EmittedRow> takeRows() {
    List<EmittedRow> rows = List.copyOf(emitted);
    emitted.clear();
    // Rows first and in order: a running total's row then builds on the one before it.
    rows.forEach(row -> row.values().forEach(Datum::settle));
    states.settleIfDue();
    return rows;
  }

  public void drain(StateWriter state) {
    states.drain(state);
    broadcast.drain(state);
    waiting.drain(state);
  }

  public void restore(StateEntry entry) {
    if (entry.hasWaiting()) {
      waiting.restore(entry.getWaiting());
    } else if (entry.hasBroadcast()) {
      broadcast.restore(entry.getBroadcast());
    } else if (entry.hasVertexTimer()) {
      states.restore(entry.getVertexTimer(), reader);
    } else {
      states.restore(entry.getVertexValue(), reader);
    }
  }

  private KeyedState.Scope scopeOf(Tuple reading, long keySet, @Nullable ByteKey device) {
    if (device == null) {
      keys.clear().add(splitsByKeySet ? keySet : 0);
    } else {
      keys.clear().add(device);
    }
    for (String field : code.keyFields()) {
      reading.field(field).addTo(keys);
    }
    return states.scope(
        keys, () -> code.keyFields().stream().map(reading::field).toList(), keySet, device);
  }

  private CallContext context(
      KeyedState.@Nullable Scope scope, long keySet, long timeMillis, CallContext.Cause cause) {
    return new CallContext(
        code,
        constant -> tier.constant(constant, keySet),
        states,
        broadcast,
        keySet,
        scope,
        timeMillis,
        cause,
        emitted,
        keys);
  }
}

package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.VertexScope;
import io.secstream.protocol.internal.wire.VertexValue;
import io.secstream.protocol.internal.wire.WaitingReading;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a user's vertex for one partition, in either tier, with its state and its timers. */
public final class VertexHost {
  private final VertexCode code;
  private final UserCode user;
  private final TierValues tier;
  private final boolean splitsByKeySet;
  private final List<String> inputFields;
  private final WindowFinder steps;
  private final KeyedState states = new KeyedState();
  private final ByteKey.Builder keys = new ByteKey.Builder();
  private final List<EmittedRow> emitted = new ArrayList<>();
  private final LatestRows broadcast;
  private final WaitingReadings waiting = new WaitingReadings();
  private long reachedMillis = Watermarks.NONE;

  public VertexHost(Operator.RunVertex operator, ClassLoader classes, TierValues tier) {
    this.code = operator.code();
    this.user = new UserCode(operator.name(), code, classes);
    this.tier = tier;
    this.splitsByKeySet = user.call(vertex -> vertex.combiner().isPresent());
    this.inputFields = code.inputs().stream().map(VertexCode.Input::field).toList();
    this.steps = new WindowFinder(code.steps());
    this.broadcast = new LatestRows(code);
  }

  /** Whether each key set has state of its own, which a combiner's merge makes up for. */
  public boolean splitsByKeySet() {
    return splitsByKeySet;
  }

  /** The vertex's time step around this time. A reading is late once that has ended. */
  public Window stepOf(long epochMillis) {
    return steps.containing(epochMillis);
  }

  /** Gives the vertex a reading, with a value for each of its inputs. */
  public void execute(Datum[] values, long keySet, long paneStartMillis) {
    Tuple reading = new Tuple(inputFields, values);
    CallContext context =
        context(
            code.stateful() ? scopeOf(reading, keySet) : null,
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
    broadcast.add(row, reachedMillis);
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

  private void fireTimers(long watermark) {
    CallContext.Cause cause =
        watermark == Watermarks.END ? CallContext.Cause.TIMER_AFTER_END : CallContext.Cause.TIMER;
    for (KeyedState.Timer timer = states.takeDueTimer(watermark);
        timer != null;
        timer = states.takeDueTimer(watermark)) {
      CallContext context = context(timer.scope, timer.scope.keySet(), timer.timeMillis, cause);
      user.run(vertex -> vertex.onTimer(context));
      context.close();
    }
  }

  /** Ends a batch, and returns the rows emitted during it. */
  public List<EmittedRow> takeRows() {
    List<EmittedRow> rows = List.copyOf(emitted);
    emitted.clear();
    // Rows first and in order: a running total's row then builds on the one before it.
    rows.forEach(row -> row.values().forEach(Datum::settle));
    states.settle();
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
      states.restore(entry.getVertexTimer(), keyOf(entry.getVertexTimer().getScope()));
    } else {
      VertexValue value = entry.getVertexValue();
      Datum datum =
          fromWire(value.getValue(), value.hasField() ? value.getField() : null, value.getScope());
      states.restore(value, datum, keyOf(value.getScope()));
    }
  }

  private KeyedState.Scope scopeOf(Tuple reading, long keySet) {
    keys.clear().add(splitsByKeySet ? keySet : 0);
    for (String field : code.keyFields()) {
      reading.field(field).addTo(keys);
    }
    return states.scope(keys, () -> code.keyFields().stream().map(reading::field).toList(), keySet);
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

  private List<Datum> keyOf(VertexScope scope) {
    return IntStream.range(0, scope.getKeyCount())
        .mapToObj(i -> fromWire(scope.getKey(i), code.keyFields().get(i), scope))
        .toList();
  }

  private Datum fromWire(Cell cell, @Nullable String field, VertexScope scope) {
    if (field == null) {
      return tier.revive(null, cell);
    }
    if (inputFields.contains(field)) {
      return tier.revive(code.inputs().get(inputFields.indexOf(field)), cell);
    }
    Optional<VertexCode.Input> ofBroadcast = broadcast.input(field);
    if (ofBroadcast.isPresent()) {
      return tier.revive(ofBroadcast.get(), cell);
    }
    VertexCode.Given constant =
        code.constant(field).orElseThrow(StageException::stateOfAnotherPlan);
    return cell.getConstant().isEmpty()
        ? tier.revive(constant.input(), cell)
        : tier.constant(constant, scope.getKeySet());
  }
}

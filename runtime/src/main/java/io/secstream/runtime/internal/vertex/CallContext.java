package io.secstream.runtime.internal.vertex;

import io.secstream.api.Context;
import io.secstream.api.SecField;
import io.secstream.api.State;
import io.secstream.api.VertexException;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.runtime.internal.state.ByteKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@link Context} of one call of a vertex. It stops working when the call returns. */
final class CallContext implements Context {
  /** Whether a reading or a timer caused the call. */
  enum Cause {
    READING,
    TIMER,
    TIMER_AFTER_END
  }

  private final VertexCode code;
  private final Function<VertexCode.Given, Datum> constants;
  private final KeyedState states;
  private final LatestRows broadcast;
  private final long keySet;
  private final KeyedState.@Nullable Scope scope;
  private final long timeMillis;
  private final Cause cause;
  private final List<EmittedRow> emitted;
  private final ByteKey.Builder slots;
  private boolean open = true;

  CallContext(
      VertexCode code,
      Function<VertexCode.Given, Datum> constants,
      KeyedState states,
      LatestRows broadcast,
      long keySet,
      KeyedState.@Nullable Scope scope,
      long timeMillis,
      Cause cause,
      List<EmittedRow> emitted,
      ByteKey.Builder slots) {
    this.code = code;
    this.constants = constants;
    this.states = states;
    this.broadcast = broadcast;
    this.keySet = keySet;
    this.scope = scope;
    this.timeMillis = timeMillis;
    this.cause = cause;
    this.emitted = emitted;
    this.slots = slots;
  }

  @Override
  public Instant time() {
    return Instant.ofEpochMilli(timeMillis);
  }

  @Override
  public SecField key(String field) {
    int index = code.keyFields().indexOf(field);
    if (index < 0) {
      throw new VertexException(
          "'" + field + "' is not among the grouping's fields " + code.keyFields());
    }
    return scope().key().get(index);
  }

  @Override
  public SecField constant(String name) {
    requireOpen();
    return code.constant(name)
        .map(constants)
        .orElseThrow(
            () ->
                new VertexException(
                    "it has no constant '" + name + "'; give it one with Grouping.withConstant"));
  }

  @Override
  public SecField latest(String field, Object... key) {
    requireOpen();
    return broadcast.get(field, Arrays.stream(key).map(Datum::from).toList(), timeMillis);
  }

  @Override
  public State state(String name, Object... subkeys) {
    scope();
    return new Slot(name, slotOf(name, subkeys));
  }

  @Override
  public List<SecField> subkeys(String name, Object... prefix) {
    return List.copyOf(states.subkeysAfter(scope(), slotOf(name, prefix)));
  }

  @Override
  public void setTimer(Instant time) {
    KeyedState.Scope owner = scope();
    Instant earliest = cause == Cause.READING ? time() : time().plusMillis(1);
    if (time.isBefore(earliest)) {
      throw new VertexException("a timer for " + time + " lies in the past; it is now " + time());
    }
    if (!time.isBefore(Instant.ofEpochMilli(ValueType.Temporal.YEAR_10000_MILLIS))) {
      throw new VertexException("a timer for " + time + " lies beyond the year 9999");
    }
    if (cause != Cause.TIMER_AFTER_END) {
      states.setTimer(owner, time.toEpochMilli());
    }
  }

  @Override
  public void emit(Object... values) {
    requireOpen();
    if (values.length != code.outputFields().size()) {
      throw new VertexException(
          "it emitted " + values.length + " values for the output fields " + code.outputFields());
    }
    List<Datum> row = new ArrayList<>(values.length);
    for (Object value : values) {
      row.add(Datum.from(value).forOutput());
    }
    emitted.add(new EmittedRow(timeMillis, cause != Cause.READING, keySet, row));
  }

  void close() {
    open = false;
    if (scope != null) {
      states.release(scope);
    }
  }

  private SlotName slotOf(String name, Object[] subkeys) {
    List<Datum> parts = new ArrayList<>(subkeys.length);
    for (Object subkey : subkeys) {
      parts.add(Datum.from(subkey));
    }
    return SlotName.of(name, parts, slots);
  }

  private KeyedState.Scope scope() {
    requireOpen();
    if (scope == null) {
      throw new VertexException(
          "a shuffle grouping has no state and no timers; use Grouping.fields or Grouping.global");
    }
    return scope;
  }

  private void requireOpen() {
    if (!open) {
      throw new VertexException("a Context or State was kept after the call that it belongs to");
    }
  }

  private final class Slot implements State {
    private final String name;
    private final SlotName slot;

    Slot(String name, SlotName slot) {
      this.name = name;
      this.slot = slot;
    }

    @Override
    public Datum get() {
      Datum stored = states.get(scope(), slot);
      return stored.isEmpty()
          ? code.constant(name).filter(VertexCode.Given::initial).map(constants).orElse(stored)
          : stored;
    }

    @Override
    public boolean isEmpty() {
      return states.get(scope(), slot).isEmpty();
    }

    @Override
    public void set(SecField value) {
      states.set(scope(), slot, Datum.from(value));
    }

    @Override
    public void clear() {
      set(Datum.EMPTY);
    }
  }
}

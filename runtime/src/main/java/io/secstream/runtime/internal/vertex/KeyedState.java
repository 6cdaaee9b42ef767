package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.VertexScope;
import io.secstream.protocol.internal.wire.VertexTimer;
import io.secstream.protocol.internal.wire.VertexValue;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.Adder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A vertex's values and timers, by key. A key takes no room once it has neither. */
final class KeyedState {
  /** One key's share. */
  static final class Scope {
    private final ByteKey id;

    private final List<Datum> key;
    private final long keySet;
    private final Map<ByteKey, Stored> values = new HashMap<>();
    private final Map<Long, Timer> timers = new HashMap<>();

    private Scope(ByteKey id, List<Datum> key, long keySet) {
      this.keySet = keySet;
      this.id = id;
      this.key = key;
    }

    long keySet() {
      return keySet;
    }

    List<Datum> key() {
      return key;
    }
  }

  /** A timer that is set. */
  static final class Timer extends Changes.Item {
    final Scope scope;
    final long timeMillis;

    private Timer(Scope scope, long timeMillis) {
      super(new ByteKey.Builder().add("timer").add(scope.id).add(timeMillis).build());
      this.scope = scope;
      this.timeMillis = timeMillis;
    }
  }

  private static final class Stored extends Changes.Item {
    final Scope scope;
    final ByteKey slot;
    Datum value = Datum.EMPTY;
    boolean unsettled;

    Stored(Scope scope, ByteKey slot) {
      super(new ByteKey.Builder().add("value").add(scope.id).add(slot).build());
      this.scope = scope;
      this.slot = slot;
    }
  }

  private final Map<ByteKey, Scope> scopes = new HashMap<>();
  private final NavigableMap<Long, Queue<Timer>> agenda = new TreeMap<>();
  private final Changes<Stored> valueChanges = new Changes<>();
  private final Changes<Timer> timerChanges = new Changes<>();
  private final List<Stored> unsettled = new ArrayList<>();

  /** The scope of this id, made if there is none. Call {@link #release} after using it. */
  Scope scope(ByteKey.Builder id, Supplier<List<Datum>> key, long keySet) {
    Scope scope = scopes.get(id.probe());
    return scope != null ? scope : register(id.build(), key.get(), keySet);
  }

  void release(Scope scope) {
    if (scope.values.isEmpty() && scope.timers.isEmpty()) {
      scopes.remove(scope.id);
    }
  }

  Datum get(Scope scope, ByteKey slot) {
    Stored stored = scope.values.get(slot);
    return stored == null ? Datum.EMPTY : stored.value;
  }

  void set(Scope scope, ByteKey slot, Datum value) {
    if (value.isEmpty()) {
      Stored stored = scope.values.remove(slot);
      if (stored != null) {
        stored.value = value;
        valueChanges.remove(stored);
      }
      return;
    }
    Stored stored = scope.values.computeIfAbsent(slot, absent -> new Stored(scope, slot));
    stored.value = value;
    valueChanges.touch(stored);
    if (!stored.unsettled) {
      stored.unsettled = true;
      unsettled.add(stored);
    }
  }

  void setTimer(Scope scope, long timeMillis) {
    if (!scope.timers.containsKey(timeMillis)) {
      timerChanges.touch(schedule(scope, timeMillis));
    }
  }

  /** Takes the earliest timer that the watermark has reached, if there is one. */
  @Nullable Timer takeDueTimer(long watermark) {
    if (agenda.isEmpty() || agenda.firstKey() > watermark) {
      return null;
    }
    Queue<Timer> earliest = agenda.firstEntry().getValue();
    Timer timer = earliest.remove();
    if (earliest.isEmpty()) {
      agenda.pollFirstEntry();
    }
    timer.scope.timers.remove(timer.timeMillis);
    timerChanges.remove(timer);
    return timer;
  }

  /**
   * Hands the additions made since the last call to the kernel, so that their terms can be freed.
   */
  void settle() {
    for (Stored stored : unsettled) {
      stored.unsettled = false;
      stored.value.settle();
    }
    unsettled.clear();
  }

  void drain(StateWriter state) {
    List<Stored> values = valueChanges.drain(state);
    List<Timer> timers = timerChanges.drain(state);
    Function<Adder.Total, ByteString> wire =
        Adder.readAll(values.stream().flatMap(stored -> stored.value.totals()));
    for (Stored stored : values) {
      VertexValue.Builder value =
          VertexValue.newBuilder()
              .setScope(toWire(stored.scope, wire))
              .setSlot(stored.slot.toByteString())
              .setValue(stored.value.toWire(wire));
      Optional.ofNullable(stored.value.field()).ifPresent(value::setField);
      state.put(stored.key(), StateEntry.newBuilder().setVertexValue(value));
    }
    for (Timer timer : timers) {
      VertexTimer.Builder entry =
          VertexTimer.newBuilder()
              .setScope(toWire(timer.scope, wire))
              .setTimeMillis(timer.timeMillis);
      state.put(timer.key(), StateEntry.newBuilder().setVertexTimer(entry));
    }
  }

  void restore(VertexValue entry, Datum value, List<Datum> key) {
    Scope scope = restoredScope(entry.getScope(), key);
    Stored stored = valueChanges.restored(new Stored(scope, ByteKey.of(entry.getSlot())));
    stored.value = value;
    scope.values.put(stored.slot, stored);
  }

  void restore(VertexTimer entry, List<Datum> key) {
    timerChanges.restored(schedule(restoredScope(entry.getScope(), key), entry.getTimeMillis()));
  }

  private Scope restoredScope(VertexScope entry, List<Datum> key) {
    ByteKey id = ByteKey.of(entry.getId());
    Scope scope = scopes.get(id);
    return scope != null ? scope : register(id, key, entry.getKeySet());
  }

  private Scope register(ByteKey id, List<Datum> key, long keySet) {
    Scope scope = new Scope(id, key, keySet);
    scopes.put(id, scope);
    return scope;
  }

  private Timer schedule(Scope scope, long timeMillis) {
    Timer timer = new Timer(scope, timeMillis);
    scope.timers.put(timeMillis, timer);
    agenda.computeIfAbsent(timeMillis, absent -> new ArrayDeque<>()).add(timer);
    return timer;
  }

  private static VertexScope toWire(Scope scope, Function<Adder.Total, ByteString> wire) {
    VertexScope.Builder entry =
        VertexScope.newBuilder().setId(scope.id.toByteString()).setKeySet(scope.keySet);
    scope.key.forEach(part -> entry.addKey(part.toWire(wire)));
    return entry.build();
  }
}

package io.secstream.runtime.internal.vertex;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.VertexScope;
import io.secstream.protocol.internal.wire.VertexTimer;
import io.secstream.protocol.internal.wire.VertexValue;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.Adder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A vertex's values and timers, by key. A key takes no room once it has neither. */
final class KeyedState {
  /** Each settling costs a sum one more addition, and until then its terms take memory. */
  private static final int CHANGES_BEFORE_SETTLING = 1 << 12;

  /** One key's share. */
  static final class Scope {
    private final ByteKey id;
    private final List<Datum> key;
    private final long keySet;
    private final @Nullable Device device;
    private final Map<ByteKey, Stored> values = new HashMap<>();
    private final Map<Long, Timer> timers = new HashMap<>();

    private Scope(ByteKey id, List<Datum> key, long keySet, @Nullable Device device) {
      this.keySet = keySet;
      this.id = id;
      this.key = key;
      this.device = device;
    }

    long keySet() {
      return keySet;
    }

    List<Datum> key() {
      return key;
    }

    /** Its key, its values and their subkeys. */
    Stream<Datum> contents() {
      return Stream.concat(
          key.stream(),
          values.values().stream()
              .flatMap(
                  stored ->
                      Stream.concat(Stream.of(stored.value), stored.slot.subkeys().stream())));
    }

    /** Each {@link VertexValue} and {@link VertexTimer}, without the scope. */
    List<MessageLite> toWire(Function<Adder.Total, ByteString> wire) {
      List<MessageLite> entries = new ArrayList<>();
      values.values().forEach(stored -> entries.add(stored.toWire(wire).build()));
      timers.values().forEach(timer -> entries.add(timer.toWire().build()));
      return entries;
    }
  }

  /** A timer that is set. */
  static final class Timer extends Changes.Item {
    final Scope scope;
    final long timeMillis;
    final long number;

    private Timer(Scope scope, long timeMillis, long number) {
      super(new ByteKey.Builder().add("timer").add(scope.id).add(timeMillis).build());
      this.scope = scope;
      this.timeMillis = timeMillis;
      this.number = number;
    }

    private VertexTimer.Builder toWire() {
      return VertexTimer.newBuilder().setTimeMillis(timeMillis).setNumber(number);
    }
  }

  private static final class Stored extends Changes.Item {
    final Scope scope;
    final SlotName slot;
    Datum value = Datum.EMPTY;
    boolean unsettled;

    Stored(Scope scope, SlotName slot) {
      super(new ByteKey.Builder().add("value").add(scope.id).add(slot.id()).build());
      this.scope = scope;
      this.slot = slot.forStorage();
    }

    VertexValue.Builder toWire(Function<Adder.Total, ByteString> wire) {
      VertexValue.Builder entry = VertexValue.newBuilder().setValue(value.toWire(wire));
      slot.writeTo(entry, wire);
      Optional.ofNullable(value.field()).ifPresent(entry::setField);
      return entry;
    }
  }

  /** The scopes of one device, which are all under one key set. */
  private static final class Device {
    final ByteKey pseudonym;
    final Set<Scope> scopes = new LinkedHashSet<>(2);

    /** Holds its timers while it is paused. */
    @Nullable Agenda ownAgenda;

    Device(ByteKey pseudonym) {
      this.pseudonym = pseudonym;
    }
  }

  private final Map<ByteKey, Scope> scopes = new HashMap<>();
  private final Map<ByteKey, Device> devices = new HashMap<>();
  private final Agenda agenda = new Agenda();
  private final Changes<Stored> valueChanges = new Changes<>();
  private final Changes<Timer> timerChanges = new Changes<>();
  private final List<Stored> unsettled = new ArrayList<>();
  private int unsettledChanges;
  private long nextTimerNumber;

  /** The scope of this id, made if there is none. Call {@link #release} after using it. */
  Scope scope(
      ByteKey.Builder id, Supplier<List<Datum>> key, long keySet, @Nullable ByteKey device) {
    Scope scope = scopes.get(id.probe());
    return scope != null ? scope : register(id.build(), key.get(), keySet, device);
  }

  void release(Scope scope) {
    if (scope.values.isEmpty() && scope.timers.isEmpty()) {
      scopes.remove(scope.id);
      if (scope.device != null) {
        scope.device.scopes.remove(scope);
        release(scope.device);
      }
    }
  }

  /** Deletes a scope with all that it holds. */
  void remove(Scope scope) {
    scope.values.values().forEach(valueChanges::remove);
    scope.values.clear();
    List.copyOf(scope.timers.values()).forEach(this::unschedule);
    release(scope);
  }

  boolean hasScopeUnder(long keySet) {
    return scopes.values().stream().anyMatch(scope -> scope.keySet == keySet);
  }

  List<ByteKey> devices() {
    return List.copyOf(devices.keySet());
  }

  Set<Scope> scopesOf(ByteKey pseudonym) {
    Device device = devices.get(pseudonym);
    return device == null ? Set.of() : device.scopes;
  }

  /** A paused device's timers are due only for {@link #takeDueTimer(ByteKey, long)}. */
  void setPaused(ByteKey pseudonym, boolean paused) {
    Device device = devices.computeIfAbsent(pseudonym, Device::new);
    List<Timer> timers =
        device.scopes.stream().flatMap(scope -> scope.timers.values().stream()).toList();
    timers.forEach(agendaOf(device)::remove);
    device.ownAgenda = paused ? new Agenda() : null;
    timers.forEach(agendaOf(device)::add);
    release(device);
  }

  Datum get(Scope scope, SlotName slot) {
    Stored stored = scope.values.get(slot.id());
    return stored == null ? Datum.EMPTY : stored.value;
  }

  /** The distinct subkeys that come next in the names that continue this one. */
  Collection<Datum> subkeysAfter(Scope scope, SlotName prefix) {
    Map<ByteKey, Datum> distinct = new HashMap<>();
    ByteKey.Builder identity = new ByteKey.Builder();
    for (Stored stored : scope.values.values()) {
      if (stored.slot.continues(prefix)) {
        Datum next = stored.slot.subkeys().get(prefix.subkeys().size());
        next.addTo(identity.clear());
        distinct.putIfAbsent(identity.build(), next);
      }
    }
    return distinct.values();
  }

  void set(Scope scope, SlotName slot, Datum value) {
    if (value.isEmpty()) {
      Stored stored = scope.values.remove(slot.id());
      if (stored != null) {
        stored.value = value;
        valueChanges.remove(stored);
      }
      return;
    }
    Stored stored = scope.values.computeIfAbsent(slot.id(), absent -> new Stored(scope, slot));
    stored.value = value;
    valueChanges.touch(stored);
    unsettledChanges++;
    if (!stored.unsettled) {
      stored.unsettled = true;
      unsettled.add(stored);
    }
  }

  void setTimer(Scope scope, long timeMillis) {
    setTimer(scope, timeMillis, nextTimerNumber);
  }

  /** Sets a timer that keeps its place among those of its time. */
  void setTimer(Scope scope, long timeMillis, long number) {
    if (!scope.timers.containsKey(timeMillis)) {
      timerChanges.touch(schedule(scope, timeMillis, number));
    }
  }

  /** Takes the earliest timer that the watermark has reached, if there is one. */
  @Nullable Timer takeDueTimer(long watermark) {
    return takeDue(agenda, watermark);
  }

  /** The same for a paused device. */
  @Nullable Timer takeDueTimer(ByteKey pseudonym, long watermark) {
    return takeDue(requireNonNull(requireNonNull(devices.get(pseudonym)).ownAgenda), watermark);
  }

  /** Hands the additions to the kernel once there are many, so that their terms can be freed. */
  void settleIfDue() {
    if (unsettledChanges >= CHANGES_BEFORE_SETTLING) {
      settle();
    }
  }

  private void settle() {
    unsettledChanges = 0;
    for (Stored stored : unsettled) {
      stored.unsettled = false;
      stored.value.settle();
    }
    unsettled.clear();
  }

  void drain(StateWriter state) {
    settle();
    List<Stored> values = valueChanges.drain(state);
    List<Timer> timers = timerChanges.drain(state);
    Function<Adder.Total, ByteString> wire =
        Adder.readAll(values.stream().flatMap(stored -> stored.value.totals()));
    for (Stored stored : values) {
      VertexValue.Builder entry = stored.toWire(wire).setScope(headOf(stored.scope, wire));
      state.put(stored.key(), StateEntry.newBuilder().setVertexValue(entry));
    }
    for (Timer timer : timers) {
      VertexTimer.Builder entry = timer.toWire().setScope(headOf(timer.scope, wire));
      state.put(timer.key(), StateEntry.newBuilder().setVertexTimer(entry));
    }
  }

  void restore(VertexValue entry, StateReader reader) {
    Scope scope = restoredScope(entry.getScope(), reader);
    Stored stored = valueChanges.restored(new Stored(scope, reader.slot(entry, scope.keySet)));
    stored.value = reader.value(entry, scope.keySet);
    scope.values.put(stored.slot.id(), stored);
  }

  void restore(VertexTimer entry, StateReader reader) {
    timerChanges.restored(
        schedule(
            restoredScope(entry.getScope(), reader), entry.getTimeMillis(), entry.getNumber()));
  }

  private Scope restoredScope(VertexScope entry, StateReader reader) {
    ByteKey id = ByteKey.of(entry.getId());
    Scope scope = scopes.get(id);
    return scope != null
        ? scope
        : register(
            id,
            reader.key(entry.getKeyList(), entry.getKeySet()),
            entry.getKeySet(),
            entry.getDevice().isEmpty() ? null : ByteKey.of(entry.getDevice()));
  }

  private Scope register(ByteKey id, List<Datum> key, long keySet, @Nullable ByteKey pseudonym) {
    Device device = pseudonym == null ? null : devices.computeIfAbsent(pseudonym, Device::new);
    Scope scope = new Scope(id, key, keySet, device);
    scopes.put(id, scope);
    if (device != null) {
      device.scopes.add(scope);
    }
    return scope;
  }

  private void release(Device device) {
    if (device.scopes.isEmpty() && device.ownAgenda == null) {
      devices.remove(device.pseudonym);
    }
  }

  private Agenda agendaOf(@Nullable Device device) {
    return device == null || device.ownAgenda == null ? agenda : device.ownAgenda;
  }

  private Timer schedule(Scope scope, long timeMillis, long number) {
    Timer timer = new Timer(scope, timeMillis, number);
    nextTimerNumber = Math.max(nextTimerNumber, number + 1);
    scope.timers.put(timeMillis, timer);
    agendaOf(scope.device).add(timer);
    return timer;
  }

  private @Nullable Timer takeDue(Agenda among, long watermark) {
    Timer timer = among.firstDue(watermark);
    if (timer != null) {
      unschedule(timer);
    }
    return timer;
  }

  private void unschedule(Timer timer) {
    agendaOf(timer.scope.device).remove(timer);
    timer.scope.timers.remove(timer.timeMillis);
    timerChanges.remove(timer);
  }

  private static VertexScope headOf(Scope scope, Function<Adder.Total, ByteString> wire) {
    VertexScope.Builder entry =
        VertexScope.newBuilder().setId(scope.id.toByteString()).setKeySet(scope.keySet);
    if (scope.device != null) {
      entry.setDevice(scope.device.pseudonym.toByteString());
    }
    scope.key.forEach(part -> entry.addKey(part.toWire(wire)));
    return entry.build();
  }
}

package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.wire.MovedScope;
import io.secstream.protocol.internal.wire.VertexTimer;
import io.secstream.protocol.internal.wire.VertexValue;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.sums.Adder;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** Takes a device's share out of a vertex's state, and puts it back under another key set. */
public final class DeviceShares {
  /** A larger scope is cut up, so that it can travel in several records. */
  private static final int PART_BYTES = 32 * 1024;

  private final KeyedState states;
  private final StateReader reader;
  private final ByteKey.Builder keys = new ByteKey.Builder();

  DeviceShares(KeyedState states, StateReader reader) {
    this.states = states;
    this.reader = reader;
  }

  /** The pseudonyms of those that have a share or are paused. */
  public List<ByteKey> devices() {
    return states.devices();
  }

  /** Empty if the device has no state. */
  public OptionalLong keySetOf(ByteKey device) {
    Set<KeyedState.Scope> scopes = states.scopesOf(device);
    return scopes.isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(scopes.iterator().next().keySet());
  }

  public boolean holdsCiphertext(ByteKey device) {
    return states.scopesOf(device).stream()
        .flatMap(KeyedState.Scope::contents)
        .anyMatch(Datum::holdsCiphertext);
  }

  /** From now on only {@link VertexHost#fireTimersOf} fires the device's timers. */
  public void pause(ByteKey device) {
    states.setPaused(device, true);
  }

  public void resume(ByteKey device) {
    states.setPaused(device, false);
  }

  /** Removes the shares of these devices, and returns each in its wire form. */
  public List<List<MovedScope>> take(List<ByteKey> devices) {
    Function<Adder.Total, ByteString> wire =
        Adder.readAll(
            devices.stream()
                .flatMap(device -> states.scopesOf(device).stream())
                .flatMap(KeyedState.Scope::contents)
                .flatMap(Datum::totals));
    List<List<MovedScope>> shares = new ArrayList<>();
    for (ByteKey device : devices) {
      List<MovedScope> share = new ArrayList<>();
      for (KeyedState.Scope scope : List.copyOf(states.scopesOf(device))) {
        addParts(scope, wire, share);
        states.remove(scope);
      }
      shares.add(share);
    }
    return shares;
  }

  /** Adds to a device's share. Its ids are made anew, since they hold tokens of the key set. */
  public void put(ByteKey device, long keySet, List<MovedScope> parts) {
    for (MovedScope part : parts) {
      List<Datum> key = reader.key(part.getKeyList(), keySet);
      keys.clear().add(device);
      key.forEach(field -> field.addTo(keys));
      KeyedState.Scope scope = states.scope(keys, () -> key, keySet, device);
      for (VertexValue entry : part.getValuesList()) {
        states.set(scope, reader.slot(entry, keySet), reader.value(entry, keySet));
      }
      part.getTimersList()
          .forEach(timer -> states.setTimer(scope, timer.getTimeMillis(), timer.getNumber()));
      states.release(scope);
    }
  }

  private static void addParts(
      KeyedState.Scope scope, Function<Adder.Total, ByteString> wire, List<MovedScope> share) {
    MovedScope.Builder part = MovedScope.newBuilder();
    scope.key().forEach(field -> part.addKey(field.toWire(wire)));
    long sizeBytes = 0;
    for (MessageLite entry : scope.toWire(wire)) {
      if (sizeBytes >= PART_BYTES) {
        share.add(part.build());
        part.clearValues().clearTimers();
        sizeBytes = 0;
      }
      if (entry instanceof VertexValue value) {
        part.addValues(value);
      } else {
        part.addTimers((VertexTimer) entry);
      }
      sizeBytes += entry.getSerializedSize();
    }
    share.add(part.build());
  }
}

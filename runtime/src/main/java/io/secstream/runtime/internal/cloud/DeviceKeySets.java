package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.wire.DeviceKeySet;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.HashMap;
import java.util.Map;

/**
 * Holds each device to the key set that its share of a vertex's state is encrypted under. Under
 * another, its tokens would differ, and the vertex would silently start that device afresh.
 */
final class DeviceKeySets {
  private static final class Binding extends Changes.Item {
    final DeviceKeySet entry;

    Binding(DeviceKeySet entry) {
      super(new ByteKey.Builder().add(entry.getDevice()).build());
      this.entry = entry;
    }
  }

  private final String vertex;
  private final Map<ByteKey, Binding> bindings = new HashMap<>();
  private final Changes<Binding> changes = new Changes<>();
  private final ByteKey.Builder keys = new ByteKey.Builder();

  DeviceKeySets(String vertex) {
    this.vertex = vertex;
  }

  void requireUnchanged(EnvelopeView reading) {
    Binding binding = bindings.get(reading.addDevice(keys.clear()).probe());
    if (binding == null) {
      changes.touch(
          bind(
              DeviceKeySet.newBuilder()
                  .setDevice(reading.device())
                  .setKeySet(reading.keySet())
                  .build()));
    } else if (binding.entry.getKeySet() != reading.keySet()) {
      throw new StageException(
          "vertex '%s' holds a device's state under %s, but the device now sends under %s; a vertex needs a combiner to span key sets"
              .formatted(
                  vertex,
                  PublicKeySet.label(binding.entry.getKeySet()),
                  PublicKeySet.label(reading.keySet())));
    }
  }

  void drain(StateWriter state) {
    for (Binding binding : changes.drain(state)) {
      state.put(binding.key(), StateEntry.newBuilder().setDeviceKeySet(binding.entry));
    }
  }

  void restore(DeviceKeySet entry) {
    changes.restored(bind(entry));
  }

  private Binding bind(DeviceKeySet entry) {
    Binding binding = new Binding(entry);
    bindings.put(binding.key(), binding);
    return binding;
  }
}

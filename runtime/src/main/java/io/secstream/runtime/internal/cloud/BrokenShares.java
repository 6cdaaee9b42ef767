package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.wire.DeviceMove;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The devices whose share of a vertex's state did not come back whole from a move. */
final class BrokenShares {
  private final Map<ByteKey, String> reasons = new HashMap<>();
  private final List<DeviceMove> unstored = new ArrayList<>();

  void add(ByteKey device, String reason) {
    if (reasons.putIfAbsent(device, reason) == null) {
      unstored.add(
          DeviceMove.newBuilder().setDevice(device.toByteString()).setFailure(reason).build());
    }
  }

  @Nullable String reasonFor(ByteKey device) {
    return reasons.get(device);
  }

  void drain(StateWriter state) {
    for (DeviceMove entry : unstored) {
      state.put(
          new ByteKey.Builder().add("broken").add(entry.getDevice()).build(),
          StateEntry.newBuilder().setMove(entry));
    }
    unstored.clear();
  }

  void restore(DeviceMove entry) {
    reasons.put(ByteKey.of(entry.getDevice()), entry.getFailure());
  }
}

package io.secstream.runtime.internal.cloud;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.wire.ParkedStep;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** What a vertex has yet to do for the devices whose state is away, in order for each. */
final class ParkedSteps {
  private static final class Parked extends Changes.Item {
    final ParkedStep step;

    Parked(ParkedStep step) {
      super(new ByteKey.Builder().add("parked").add(step.getNumber()).build());
      this.step = step;
    }
  }

  private final Map<ByteKey, Queue<Parked>> byDevice = new HashMap<>();
  private final Changes<Parked> changes = new Changes<>();
  private long nextNumber;

  void add(ByteKey device, ParkedStep.Builder step) {
    changes.touch(
        enqueue(device, step.setDevice(device.toByteString()).setNumber(nextNumber++).build()));
  }

  @Nullable ParkedStep first(ByteKey device) {
    Queue<Parked> queue = byDevice.get(device);
    return queue == null ? null : queue.element().step;
  }

  void removeFirst(ByteKey device) {
    Queue<Parked> queue = requireNonNull(byDevice.get(device));
    changes.remove(queue.remove());
    if (queue.isEmpty()) {
      byDevice.remove(device);
    }
  }

  void drain(StateWriter state) {
    for (Parked parked : changes.drain(state)) {
      state.put(parked.key(), StateEntry.newBuilder().setParked(parked.step));
    }
  }

  void restore(ParkedStep step) {
    changes.restored(enqueue(ByteKey.of(step.getDevice()), step));
    nextNumber = Math.max(nextNumber, step.getNumber() + 1);
  }

  private Parked enqueue(ByteKey device, ParkedStep step) {
    Parked parked = new Parked(step);
    byDevice
        .computeIfAbsent(
            device,
            absent -> new PriorityQueue<>(Comparator.comparingLong(each -> each.step.getNumber())))
        .add(parked);
    return parked;
  }
}

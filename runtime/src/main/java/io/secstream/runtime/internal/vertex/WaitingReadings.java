package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.WaitingReading;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The readings that a vertex has yet to get, by time step and then in the order of their arrival.
 */
final class WaitingReadings {
  private static final class Waiting extends Changes.Item {
    final WaitingReading entry;

    Waiting(WaitingReading entry) {
      super(new ByteKey.Builder().add("waiting").add(entry.getNumber()).build());
      this.entry = entry;
    }
  }

  private final Queue<Waiting> queue =
      new PriorityQueue<>(
          Comparator.<Waiting>comparingLong(waiting -> waiting.entry.getStepStartMillis())
              .thenComparingLong(waiting -> waiting.entry.getNumber()));
  private final Changes<Waiting> changes = new Changes<>();
  private long nextNumber;

  void add(long stepStartMillis, ByteString reading) {
    Waiting waiting =
        new Waiting(
            WaitingReading.newBuilder()
                .setStepStartMillis(stepStartMillis)
                .setNumber(nextNumber++)
                .setReading(reading)
                .build());
    queue.add(waiting);
    changes.touch(waiting);
  }

  /** Takes the first reading, if its step starts no later than this. */
  @Nullable WaitingReading takeUpTo(long timeMillis) {
    if (queue.isEmpty() || queue.element().entry.getStepStartMillis() > timeMillis) {
      return null;
    }
    Waiting first = queue.remove();
    changes.remove(first);
    return first.entry;
  }

  void drain(StateWriter state) {
    for (Waiting waiting : changes.drain(state)) {
      state.put(waiting.key(), StateEntry.newBuilder().setWaiting(waiting.entry));
    }
  }

  void restore(WaitingReading entry) {
    queue.add(changes.restored(new Waiting(entry)));
    nextNumber = Math.max(nextNumber, entry.getNumber() + 1);
  }
}

package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.wire.EarlyLine;
import io.secstream.protocol.internal.wire.GatheredGroup;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;

/** The lines of partials that were sent before their time, because their key set was retired. */
final class EarlyLines {
  private static final class Early extends Changes.Item {
    final EarlyLine entry;

    Early(EarlyLine entry) {
      super(new ByteKey.Builder().add("early").add(entry.getNumber()).build());
      this.entry = entry;
    }
  }

  private final Queue<Early> queue =
      new PriorityQueue<>(Comparator.comparingLong(early -> early.entry.getDueMillis()));
  private final Changes<Early> changes = new Changes<>();
  private long nextNumber;

  void add(int gather, long sliceStartMillis, Line line, long dueMillis) {
    Early early =
        new Early(
            EarlyLine.newBuilder()
                .setNumber(nextNumber++)
                .setDueMillis(dueMillis)
                .setLine(line.toWire(gather, sliceStartMillis))
                .build());
    queue.add(early);
    changes.touch(early);
  }

  void takeUpTo(long watermark, Consumer<GatheredGroup> lines) {
    while (!queue.isEmpty() && queue.element().entry.getDueMillis() <= watermark) {
      Early due = queue.remove();
      changes.remove(due);
      lines.accept(due.entry.getLine());
    }
  }

  void drain(StateWriter state) {
    for (Early early : changes.drain(state)) {
      state.put(early.key(), StateEntry.newBuilder().setEarly(early.entry));
    }
  }

  void restore(EarlyLine entry) {
    queue.add(changes.restored(new Early(entry)));
    nextNumber = Math.max(nextNumber, entry.getNumber() + 1);
  }
}

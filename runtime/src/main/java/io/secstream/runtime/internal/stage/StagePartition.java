package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.StagePosition;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.Map;

/**
 * One partition of a stage. It takes each offset exactly once, however batches are repeated or cut,
 * since its position is committed with its state and its output.
 */
public final class StagePartition {
  private static final ByteKey POSITION = StateWriter.named("position");

  private final Topic input;
  private final StageTask task;
  private final StateLog log;
  private long position;
  private long committedPosition;

  /** Resumes from the latest value of each key in the partition's state topic. */
  public StagePartition(StageDefinition definition, int partition, Map<ByteKey, byte[]> stored) {
    input = definition.stage().input();
    task = definition.newTask(partition);
    log = definition.newStateLog(partition);
    for (StateEntry entry : log.read(stored)) {
      if (entry.hasPosition()) {
        position = entry.getPosition().getNextOffset();
      } else {
        task.restore(entry);
      }
    }
    committedPosition = position;
  }

  /** Takes what is new in the batch, or returns false if records before it are still missing. */
  public boolean offer(Batch batch) {
    if (batch.fromOffset() > position) {
      if (batch.place() == Batch.Place.OLDEST_KEPT) {
        throw new StageException(
            "Kafka has deleted offsets %d to %d of %s, partition %d, before they were read; results would be wrong. Lengthen the topic's retention"
                .formatted(position, batch.fromOffset() - 1, input.name(), batch.partition()));
      }
      return false;
    }
    if (batch.nextOffset() > position) {
      task.process(batch.from(position));
      position = batch.nextOffset();
    }
    return true;
  }

  /** The first offset that has not been taken. */
  public long position() {
    return position;
  }

  public boolean hasChanges() {
    return position != committedPosition;
  }

  public boolean hasOutput() {
    return task.hasOutput();
  }

  /** If the outbox's transaction then fails, this object must be dropped and made anew. */
  public void commit(Outbox outbox) {
    log.append(
        state -> {
          task.drain(outbox, state);
          state.put(
              POSITION,
              StateEntry.newBuilder()
                  .setPosition(StagePosition.newBuilder().setNextOffset(position)));
        },
        outbox);
    committedPosition = position;
  }

  public void close() {
    task.close();
  }
}

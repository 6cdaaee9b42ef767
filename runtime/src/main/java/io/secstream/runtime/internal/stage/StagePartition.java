package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.StagePosition;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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
  private final int upgrades;

  /** Whether the stored state is an earlier version's, and the keys of what does not carry over. */
  private boolean upgrading;

  private final List<ByteKey> obsolete = new ArrayList<>();

  /** Resumes from the latest value of each key in the partition's state topic. */
  public StagePartition(StageDefinition definition, int partition, Map<ByteKey, byte[]> stored) {
    input = definition.stage().input();
    task = definition.newTask(partition);
    log = definition.newStateLog(partition);
    upgrades = definition.plan().lineage().upgrades();
    Map<ByteKey, StateEntry> entries = log.read(stored);
    StagePosition stand =
        entries.getOrDefault(POSITION, StateEntry.getDefaultInstance()).getPosition();
    if (stand.getUpgrades() > upgrades) {
      throw StageException.upgraded();
    }
    upgrading = stand.getUpgrades() < upgrades;
    entries.entrySet().stream()
        .filter(entry -> !entry.getValue().hasPosition())
        // The entry that names the contract comes first, so that foreign state is refused unread.
        .sorted(Comparator.comparing(entry -> !entry.getValue().hasIngest()))
        .forEachOrdered(
            entry -> {
              if (upgrading && !task.keeps(entry.getValue())) {
                obsolete.add(entry.getKey());
              } else {
                task.restore(entry.getValue());
              }
            });
    committedPosition = stand.getNextOffset();
    position = upgrading ? task.upgrade(committedPosition) : committedPosition;
  }

  /** Takes what is new in the batch, or returns false if records before it are still missing. */
  public boolean offer(Batch batch) {
    if (batch.fromOffset() > position) {
      if (batch.place() == Batch.Place.OLDEST_KEPT) {
        throw new StageException(
            "Kafka has deleted offsets %d to %d of %s, partition %d, before they were read; results would be wrong. %s"
                .formatted(
                    position,
                    batch.fromOffset() - 1,
                    input.name(),
                    batch.partition(),
                    task.isRereading()
                        ? "Only new queries need them; run 'secstream upgrade' again"
                        : "Lengthen the topic's retention"));
      }
      return false;
    }
    if (batch.nextOffset() > position) {
      task.process(batch.from(position));
      position = batch.nextOffset();
      task.reach(position);
    } else {
      task.idle();
    }
    return true;
  }

  /** The first offset that has not been taken. */
  public long position() {
    return position;
  }

  public boolean hasChanges() {
    return upgrading || position != committedPosition;
  }

  public boolean hasOutput() {
    return upgrading || task.hasOutput();
  }

  public boolean isFull() {
    return task.isFull();
  }

  /** If the outbox's transaction then fails, this object must be dropped and made anew. */
  public void commit(Outbox outbox) {
    log.append(
        state -> {
          obsolete.forEach(state::delete);
          task.drain(outbox, state);
          state.put(
              POSITION,
              StateEntry.newBuilder()
                  .setPosition(
                      StagePosition.newBuilder().setNextOffset(position).setUpgrades(upgrades)));
        },
        outbox);
    obsolete.clear();
    upgrading = false;
    committedPosition = position;
  }

  public void close() {
    task.close();
  }
}

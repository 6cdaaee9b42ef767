package io.secstream.testkit.internal;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.stage.StagePartition;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** One partition of a stage in a driver. It is as unreliable as Storm may be, but repeatably so. */
final class StageWorker {
  private static final int MAX_BATCH_RECORDS = 40;
  private static final int MAX_REPLAYED_RECORDS = 3;

  private final StageDefinition definition;
  private final int partition;
  private final MemoryLog log;
  private StagePartition running;

  StageWorker(StageDefinition definition, int partition, MemoryLog log) {
    this.definition = definition;
    this.partition = partition;
    this.log = log;
    this.running = restored();
  }

  boolean hasWork() {
    return running.position() < available() || running.hasChanges();
  }

  /**
   * Takes a batch that may begin with records that it has had, then commits, crashes or goes on.
   */
  void step(SplittableRandom random) {
    int position = (int) running.position();
    int from = Math.max(0, position - random.nextInt(MAX_REPLAYED_RECORDS));
    int to = Math.min(available(), position + 1 + random.nextInt(MAX_BATCH_RECORDS));
    if (!running.offer(log.batch(definition.stage().input(), partition, from, to))) {
      throw new IllegalStateException("a batch that left no gap was refused");
    }
    switch (random.nextInt(8)) {
      case 0 -> running = restored();
      case 1, 2, 3 -> {}
      case 4 -> {
        commit();
        running = restored();
      }
      default -> {
        commit();
        // A vertex must not get by on its instance fields from one call of a test to the next.
        if (running.position() == available() && runsVertex()) {
          running = restored();
        }
      }
    }
  }

  int storedEntries() {
    return log.state(stateTopic(), partition).size();
  }

  /** Starts again from the last commit. */
  void crash() {
    running = restored();
  }

  /** Its committed state, if it is in the cloud. */
  Stream<StateEntry> cloudState() {
    return definition.stage().tier() == Tier.CLOUD
        ? definition
            .newStateLog(partition)
            .read(log.state(stateTopic(), partition))
            .values()
            .stream()
        : Stream.empty();
  }

  private void commit() {
    running.commit(log.outbox(stateTopic(), partition));
  }

  private boolean runsVertex() {
    return definition.stage().operators().stream().anyMatch(Operator.RunVertex.class::isInstance);
  }

  private int available() {
    return log.records(definition.stage().input().name(), partition).size();
  }

  private StagePartition restored() {
    return new StagePartition(definition, partition, log.state(stateTopic(), partition));
  }

  private Topic stateTopic() {
    return definition.plan().stateTopic(definition.stage());
  }
}

package io.secstream.testkit.internal;

import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.runtime.internal.cloud.CloudStage;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.table.TableStore;
import io.secstream.runtime.internal.trusted.TrustedStage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A worker for each partition of each of a plan's stages. Those with work take turns at random. */
final class StageWorkers {
  private final List<StageWorker> workers = new ArrayList<>();
  private final SplittableRandom random;

  /** Starts them from their last commits in the log. */
  StageWorkers(
      Plan plan, GroupKeys keys, TableEditions tables, MemoryLog log, SplittableRandom random) {
    this.random = random;
    ClassLoader classes = Thread.currentThread().getContextClassLoader();
    Plan cloudCopy = PlanJson.read(PlanJson.write(plan.forCloud()));
    for (Stage stage : plan.stages()) {
      StageDefinition definition =
          stage.tier() == Tier.CLOUD
              ? new CloudStage(
                  cloudCopy,
                  stage,
                  keys::forCloud,
                  keys::ingressKey,
                  tables::chunksOf,
                  TableStore::inMemory,
                  classes)
              : new TrustedStage(plan, stage, keys::forTrustedTier, tables::chunksOf, classes);
      for (int partition = 0; partition < stage.input().partitions(); partition++) {
        workers.add(new StageWorker(definition, partition, log));
      }
    }
  }

  /** Takes so many steps, or fewer if all is processed and committed by then. */
  void work(long steps) {
    for (long step = 0; step < steps; step++) {
      List<StageWorker> busy = workers.stream().filter(StageWorker::hasWork).toList();
      if (busy.isEmpty()) {
        return;
      }
      busy.get(random.nextInt(busy.size())).step(random);
    }
  }

  void crash() {
    workers.forEach(StageWorker::crash);
  }

  int storedEntries() {
    return workers.stream().mapToInt(StageWorker::storedEntries).sum();
  }

  /** Searches the entries' bytes for the id, so that no kind of entry can be overlooked. */
  boolean cloudStateNeeds(long keySet) {
    String id =
        new String(
            ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(keySet).array(),
            StandardCharsets.ISO_8859_1);
    return workers.stream()
        .flatMap(StageWorker::cloudState)
        .filter(entry -> !entry.hasIngest() && !entry.hasCut() && !entry.hasClosedKeySet())
        .anyMatch(entry -> entry.toByteString().toString(StandardCharsets.ISO_8859_1).contains(id));
  }
}

package io.secstream.runtime.internal.kafka;

import io.secstream.protocol.internal.plan.Stage;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.StageDefinition;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one partition of a stage in a thread of its own, without Storm. */
final class PartitionThread {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionThread.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PAUSE = Duration.ofMillis(250);
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(5);

  private final KafkaAccess kafka;
  private final StageDefinition definition;
  private final int partition;
  private final Consumer<String> news;
  private final Thread thread;
  private volatile boolean stopping;
  private volatile @Nullable String trouble;

  /** {@code news} is told when a failure begins and ends, in words for the trusted side alone. */
  PartitionThread(
      KafkaAccess kafka, StageDefinition definition, int partition, Consumer<String> news) {
    this.kafka = kafka;
    this.definition = definition;
    this.partition = partition;
    this.news = news;
    thread = new Thread(this::run, definition.stage().name() + "-" + partition);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  String name() {
    return thread.getName();
  }

  boolean isHeldUp() {
    return trouble != null;
  }

  /** Whether an error, such as a lack of memory, has ended it. */
  boolean hasDied() {
    return !stopping && !thread.isAlive();
  }

  void askToStop() {
    stopping = true;
  }

  /** What it has not committed by then is done again by the partition's next holder. */
  void awaitStop() {
    try {
      thread.join(TIME_TO_STOP.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.interrupt();
  }

  private void run() {
    Stage stage = definition.stage();
    while (!stopping) {
      try (BatchSource source =
              new BatchSource(
                  kafka, definition.plan().app(), stage.name(), stage.input(), List.of(partition));
          PartitionRunner runner = new PartitionRunner(kafka, definition, partition, error -> {})) {
        feed(source, runner);
      } catch (KafkaException e) {
        if (!stopping) {
          LOG.warn("{} cannot read its input", name(), e);
          note("it cannot read its input: " + e.getMessage());
          LockSupport.parkNanos(PAUSE.toNanos());
        }
      }
    }
  }

  private void feed(BatchSource source, PartitionRunner runner) {
    source.rewind(partition);
    while (!stopping) {
      List<Batch> batches = source.poll(POLL);
      // An empty batch lets a quiet partition commit.
      boolean taken =
          runner.offer(batches.isEmpty() ? source.emptyBatch(partition) : batches.get(0));
      note(runner.trouble());
      if (!taken) {
        LockSupport.parkNanos(PAUSE.toNanos());
        source.rewind(partition);
      }
    }
  }

  private void note(@Nullable String now) {
    if (!stopping && !Objects.equals(now, trouble)) {
      trouble = now;
      news.accept(name() + (now == null ? " goes on" : " is held up: " + now));
    }
  }
}

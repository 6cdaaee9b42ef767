package io.secstream.gateway.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Knows which streams Kafka has. A producer that was given any name that a device makes up would
 * wait for each, and might have Kafka create it. Thread-safe.
 */
final class StreamTopics implements AutoCloseable {
  /** However many unknown names come, Kafka is asked no more often than this. */
  private static final Duration BETWEEN_SURVEYS = Duration.ofSeconds(1);

  private static final Duration ROUTINE = Duration.ofSeconds(30);

  private final Admin admin;
  private final Journal journal;
  private final ScheduledExecutorService surveyor =
      Executors.newSingleThreadScheduledExecutor(Threads.named("topics"));
  private final Map<String, Integer> partitions = new HashMap<>();
  private @Nullable CompletableFuture<Map<String, Integer>> next;
  private long earliestNanos = System.nanoTime();

  StreamTopics(Admin admin, Journal journal) {
    this.admin = admin;
    this.journal = journal;
    var unused =
        surveyor.scheduleWithFixedDelay(
            () -> {
              var unusedSurvey = nextSurvey();
            },
            0,
            ROUTINE.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /** Empty if Kafka has no such stream. It fails if Kafka does not say. */
  synchronized CompletableFuture<Optional<Integer>> partitionsOf(String topic) {
    Integer known = partitions.get(topic);
    return known != null
        ? CompletableFuture.completedFuture(Optional.of(known))
        : nextSurvey().thenApply(found -> Optional.ofNullable(found.get(topic)));
  }

  /** After a failure, since the topic may be gone. */
  synchronized void forget(String topic) {
    partitions.remove(topic);
  }

  @Override
  public void close() {
    surveyor.shutdownNow();
    admin.close(Duration.ZERO);
  }

  private synchronized CompletableFuture<Map<String, Integer>> nextSurvey() {
    if (next == null) {
      CompletableFuture<Map<String, Integer>> survey = new CompletableFuture<>();
      var unused =
          surveyor.schedule(
              () -> survey(survey), earliestNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      next = survey;
    }
    return next;
  }

  private void survey(CompletableFuture<Map<String, Integer>> result) {
    synchronized (this) {
      next = null;
      earliestNanos = System.nanoTime() + BETWEEN_SURVEYS.toNanos();
    }
    try {
      Map<String, Integer> found = askKafka();
      synchronized (this) {
        partitions.clear();
        partitions.putAll(found);
      }
      journal.reached(Peer.KAFKA);
      result.complete(found);
    } catch (ExecutionException | KafkaException e) {
      if (!surveyor.isShutdown()) {
        journal.missed(Peer.KAFKA, Journal.reasonOf(e));
      }
      result.completeExceptionally(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Map<String, Integer> askKafka() throws ExecutionException, InterruptedException {
    List<String> streams =
        admin.listTopics().names().get().stream().filter(Parcel::isStreamTopic).toList();
    Map<String, Integer> found = new HashMap<>();
    for (TopicDescription topic : admin.describeTopics(streams).allTopicNames().get().values()) {
      found.put(topic.name(), topic.partitions().size());
    }
    return found;
  }
}

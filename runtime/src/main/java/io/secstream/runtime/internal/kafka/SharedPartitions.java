package io.secstream.runtime.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.stage.StageDefinition;
import io.secstream.runtime.internal.stage.StageException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Runs this process's share of some stages' partitions. A consumer group that reads nothing deals
 * them out among all copies. Transactions keep results exact when two copies believe that they hold
 * a partition; the group ends that belief, so that they do not fence each other for ever.
 */
public final class SharedPartitions implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  /** A silent copy loses its partitions after this. */
  private static final Duration SESSION = Duration.ofSeconds(10);

  private static final Duration HEARTBEAT = Duration.ofMillis(500);

  private final KafkaAccess kafka;
  private final Map<String, StageDefinition> stagesByInput = new HashMap<>();
  private final Runnable beforeTaking;
  private final Consumer<String> news;
  private final KafkaConsumer<byte[], ByteBuffer> member;
  private final Map<TopicPartition, PartitionThread> threads = new ConcurrentHashMap<>();
  private final Set<TopicPartition> dealt = new HashSet<>();
  private boolean redealt;

  /** {@code beforeTaking} runs before partitions are taken up, and may throw to prevent that. */
  public SharedPartitions(
      KafkaAccess kafka,
      List<StageDefinition> stages,
      Runnable beforeTaking,
      Consumer<String> news) {
    this.kafka = kafka;
    this.beforeTaking = beforeTaking;
    this.news = news;
    stages.forEach(stage -> stagesByInput.put(stage.stage().input().name(), stage));
    member =
        kafka.newConsumer(
            Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                groupOf(stages.get(0).plan().app()),
                ConsumerConfig.GROUP_PROTOCOL_CONFIG,
                "classic",
                ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                CooperativeStickyAssignor.class.getName(),
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                (int) SESSION.toMillis(),
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                (int) HEARTBEAT.toMillis()));
    member.subscribe(stagesByInput.keySet(), new Dealing());
  }

  /** Follows the group for a moment. Call it again and again, from one thread. */
  public void step() {
    try {
      member.poll(POLL);
    } catch (RetriableException e) {
      news.accept("Kafka does not answer: " + e.getMessage());
    }
    if (redealt) {
      takeUp();
    }
    for (PartitionThread thread : threads.values()) {
      if (thread.hasDied()) {
        throw new StageException(thread.name() + " has died; start this copy again");
      }
    }
  }

  /** How many partitions this copy runs. Thread-safe. */
  public int held() {
    return threads.size();
  }

  /** How many of them cannot go on at present. Thread-safe. */
  public long heldUp() {
    return threads.values().stream().filter(PartitionThread::isHeldUp).count();
  }

  /** Leaves the group, so that another copy takes over at once. */
  @Override
  public void close() {
    letGo(List.copyOf(threads.keySet()));
    member.close(CloseOptions.timeout(Duration.ofSeconds(5)));
  }

  static String groupOf(String app) {
    return Topic.prefix(app) + "trusted.copies";
  }

  private void takeUp() {
    try {
      beforeTaking.run();
    } catch (KafkaException e) {
      if (!(e instanceof RetriableException || e.getCause() instanceof RetriableException)) {
        throw e;
      }
      // The next step tries again.
      news.accept("Kafka does not answer: " + e.getMessage());
      return;
    }
    redealt = false;
    for (TopicPartition partition : dealt) {
      PartitionThread thread =
          new PartitionThread(
              kafka,
              requireNonNull(stagesByInput.get(partition.topic())),
              partition.partition(),
              news);
      if (threads.putIfAbsent(partition, thread) == null) {
        thread.start();
      }
    }
    List<String> names = threads.values().stream().map(PartitionThread::name).sorted().toList();
    news.accept(
        names.isEmpty() ? "This copy stands by" : "This copy runs " + String.join(", ", names));
  }

  private void letGo(Collection<TopicPartition> partitions) {
    dealt.removeAll(Set.copyOf(partitions));
    List<PartitionThread> leaving =
        partitions.stream().map(threads::remove).filter(Objects::nonNull).toList();
    leaving.forEach(PartitionThread::askToStop);
    leaving.forEach(PartitionThread::awaitStop);
  }

  private final class Dealing implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      // A consumer wants a position even in a partition that it never reads.
      partitions.forEach(partition -> member.seek(partition, 0));
      member.pause(partitions);
      dealt.addAll(partitions);
      redealt = true;
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      letGo(partitions);
    }
  }
}

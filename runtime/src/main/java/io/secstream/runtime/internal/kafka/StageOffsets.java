package io.secstream.runtime.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** How far an app's stages have read, and how far there is to read. */
public final class StageOffsets implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Plan plan;
  private final Admin admin;

  public StageOffsets(KafkaAccess kafka, Plan plan) {
    this.plan = plan;
    this.admin = kafka.newAdmin();
  }

  /** The {@link #lag} of each of these stages, by its name and in their order. */
  public Map<String, Long> lags(List<Stage> stages) {
    Map<String, Long> lags = new LinkedHashMap<>();
    stages.forEach(stage -> lags.put(stage.name(), lag(stage)));
    return lags;
  }

  /** The offsets that the stage has yet to commit, in all its partitions. Not all are records. */
  public long lag(Stage stage) {
    List<Long> committed = committed(stage);
    List<Long> ends = ends(stage.input());
    return IntStream.range(0, ends.size())
        .mapToLong(i -> Math.max(0, ends.get(i) - committed.get(i)))
        .sum();
  }

  /**
   * Waits until all that the streams hold now has reached the results, unless a stage stands still.
   */
  public boolean awaitProcessed(Duration standstill) throws InterruptedException {
    return awaitProcessed(inOrderOfFlow(), standstill);
  }

  /** The same for these stages alone, one after the other. */
  public boolean awaitProcessed(List<Stage> stages, Duration standstill)
      throws InterruptedException {
    for (Stage stage : stages) {
      List<Long> ends = ends(stage.input());
      long movedNanos = System.nanoTime();
      for (List<Long> at = committedByThisVersion(stage); isBehind(at, ends); ) {
        if (System.nanoTime() - movedNanos > standstill.toNanos()) {
          return false;
        }
        Thread.sleep(POLL.toMillis());
        List<Long> next = committedByThisVersion(stage);
        movedNanos = next.equals(at) ? movedNanos : System.nanoTime();
        at = next;
      }
    }
    return true;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  /** All stages, once more for each time that a record can go from a later one to an earlier. */
  List<Stage> inOrderOfFlow() {
    long returns =
        plan.stages().stream()
            .flatMap(stage -> stage.operators().stream())
            .filter(
                operator ->
                    operator instanceof Operator.RunVertex || operator instanceof Operator.Relay)
            .count();
    List<Stage> once =
        Stream.concat(plan.stagesIn(Tier.CLOUD).stream(), plan.stagesIn(Tier.TRUSTED).stream())
            .toList();
    return LongStream.rangeClosed(0, returns).boxed().flatMap(pass -> once.stream()).toList();
  }

  /** By partition. */
  public List<Long> committed(Stage stage) {
    return committed(stage, OffsetAndMetadata::offset);
  }

  /** A partition that has yet to take up an upgrade may go back in the log, so it is behind. */
  private List<Long> committedByThisVersion(Stage stage) {
    String version = Transactions.versionNote(plan);
    return committed(stage, stored -> stored.metadata().equals(version) ? stored.offset() : -1L);
  }

  private List<Long> committed(Stage stage, Function<OffsetAndMetadata, Long> reading) {
    Map<TopicPartition, OffsetAndMetadata> offsets =
        KafkaCalls.await(
            admin
                .listConsumerGroupOffsets(KafkaAccess.groupOf(plan.app(), stage.name()))
                .partitionsToOffsetAndMetadata(),
            "say how far " + stage.name() + " has read");
    return partitionsOf(stage.input())
        .map(partition -> Optional.ofNullable(offsets.get(partition)).map(reading).orElse(0L))
        .toList();
  }

  /** By partition, open transactions included. */
  List<Long> ends(Topic topic) {
    var ends =
        KafkaCalls.await(
            admin
                .listOffsets(
                    partitionsOf(topic)
                        .collect(
                            Collectors.toMap(
                                partition -> partition, partition -> OffsetSpec.latest())))
                .all(),
            "say where " + topic.name() + " ends");
    return partitionsOf(topic)
        .map(partition -> requireNonNull(ends.get(partition)).offset())
        .toList();
  }

  private static boolean isBehind(List<Long> at, List<Long> ends) {
    return IntStream.range(0, ends.size()).anyMatch(i -> at.get(i) < ends.get(i));
  }

  private static Stream<TopicPartition> partitionsOf(Topic topic) {
    return IntStream.range(0, topic.partitions())
        .mapToObj(partition -> new TopicPartition(topic.name(), partition));
  }
}

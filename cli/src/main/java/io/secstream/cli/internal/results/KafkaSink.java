package io.secstream.cli.internal.results;

import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.result.Result;
import io.secstream.runtime.internal.kafka.Catalogue;
import io.secstream.runtime.internal.kafka.DeliveryTopic;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/** Writes each revision to a Kafka of the trusted side, with the row's identity as its key. */
public final class KafkaSink implements ResultSink {
  private final ResultLines lines;
  private final DeliveryTopic topic;

  /**
   * Connects, and takes over from any other writer.
   *
   * @throws UsageException if {@code target} is the cloud's Kafka, by whatever address
   */
  public KafkaSink(KafkaAccess target, KafkaAccess cloud, Plan plan) {
    try (Catalogue ours = new Catalogue(target.impatient());
        Catalogue clouds = new Catalogue(cloud)) {
      if (ours.clusterId().equals(clouds.clusterId())) {
        throw new UsageException(
            "results.kafka names the cloud's Kafka, which must not see results in the clear; name one on the trusted side");
      }
    }
    lines = new ResultLines(plan);
    topic = new DeliveryTopic(target, plan.app());
  }

  @Override
  public String place() {
    return "the topic " + topic.name();
  }

  @Override
  public Optional<String> bookmark() {
    return topic.bookmark();
  }

  @Override
  public void deliver(List<Result> results, String bookmark) {
    try {
      topic.commit(
          results.stream()
              .map(result -> Map.entry(lines.identityOf(result), lines.lineOf(result)))
              .toList(),
          bookmark);
    } catch (KafkaException e) {
      throw isFencing(e)
          ? new RunFailedException("another command has taken over " + place() + "; one is enough")
          : e;
    }
  }

  /** A producer wraps it if a send has met it before the commit. */
  private static boolean isFencing(@Nullable Throwable problem) {
    return problem != null
        && (problem instanceof ProducerFencedException
            || problem instanceof InvalidProducerEpochException
            || isFencing(problem.getCause()));
  }

  @Override
  public void close() {
    topic.close();
  }
}

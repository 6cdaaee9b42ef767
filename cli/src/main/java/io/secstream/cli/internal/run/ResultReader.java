package io.secstream.cli.internal.run;

import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.console.RunFailedException;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TopicReader;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.trusted.ResultFeed;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Reads an app's results from Kafka, on the trusted side. Not thread-safe. */
public final class ResultReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  /** A stage that is working commits every few seconds. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final TopicReader topic;
  private final ResultFeed feed;
  private long lastRecordNanos;

  public ResultReader(KafkaAccess kafka, AppReply app) {
    Plan plan = PlanJson.read(app.getDefinition().getPlan());
    topic = new TopicReader(kafka, Topic.results(plan.app()), 0);
    feed = new ResultFeed(plan, SecretBytes.copyOf(app.getSealingKey().toByteArray()));
  }

  /**
   * Hands on all results so far. Returns a stage's last failure, unless the watermark has moved
   * since, which shows that the stage has gone on.
   */
  public Optional<String> readAll(Consumer<Result> results) {
    Map<Long, String> failuresByWatermark = new HashMap<>();
    topic.readToEnd(
        (key, value) -> {
          try {
            feed.accept(requireNonNull(value), results);
          } catch (StageException e) {
            failuresByWatermark.put(feed.watermarkMillis(), String.valueOf(e.getMessage()));
          }
        });
    return Optional.ofNullable(failuresByWatermark.get(feed.watermarkMillis()));
  }

  public long watermarkMillis() {
    return feed.watermarkMillis();
  }

  /** Hands on the results that come within the wait. Throws if a stage has failed. */
  public void poll(Duration wait, Consumer<Result> results) {
    topic.poll(
        wait,
        (key, value) -> {
          lastRecordNanos = System.nanoTime();
          feed.accept(requireNonNull(value), results);
        });
  }

  /** Hands on results until the condition holds, or throws if the app falls silent first. */
  public void readUntil(BooleanSupplier done, Consumer<Result> results) {
    lastRecordNanos = System.nanoTime();
    while (!done.getAsBoolean()) {
      poll(POLL, results);
      if (System.nanoTime() - lastRecordNanos > PATIENCE.toNanos()) {
        throw new RunFailedException(
            "the app has done nothing for " + PATIENCE.toMinutes() + " minutes");
      }
    }
  }

  public boolean hasEnded() {
    return feed.hasEnded();
  }

  public Tally tally() {
    return feed.tally();
  }

  @Override
  public void close() {
    topic.close();
  }
}

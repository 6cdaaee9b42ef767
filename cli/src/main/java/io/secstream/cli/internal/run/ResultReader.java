package io.secstream.cli.internal.run;

import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.StageOffsets;
import io.secstream.runtime.internal.kafka.TopicReader;
import io.secstream.runtime.internal.trusted.ResultFeed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Reads an app's results from Kafka, on the trusted side. Not thread-safe. */
public final class ResultReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  /** A stage that is working commits every few seconds. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final long TAIL_OFFSETS = 64;

  private final KafkaAccess kafka;
  private final Plan plan;
  private final TopicReader topic;
  private final ResultFeed feed;
  private long lastRecordNanos;

  public ResultReader(KafkaAccess kafka, AppReply app) {
    this.kafka = kafka;
    plan = PlanJson.read(app.getDefinition().getPlan());
    topic = new TopicReader(kafka, Topic.results(plan.app()), 0);
    feed = new ResultFeed(plan, SecretBytes.copyOf(app.getSealingKey().toByteArray()));
  }

  public Plan plan() {
    return plan;
  }

  /** Hands on all further results so far, and returns the {@link #failure}. */
  public Optional<String> readAll(Consumer<Result> results) {
    topic.readToEnd((key, value) -> feed.read(requireNonNull(value), results));
    return failure();
  }

  /** Hands on the results from one offset to before another. */
  public void readBetween(long from, long end, Consumer<Result> results) {
    topic.scan(
        from,
        end,
        record -> {
          feed.read(requireNonNull(record.value()).toByteArray(), results);
          return true;
        });
  }

  /** Learns how far the app has got, from no more than each trusted partition's last commit on. */
  public void skipToEnd() {
    long oldest = topic.oldest();
    long end = topic.end();
    for (long span = TAIL_OFFSETS; ; span *= 8) {
      topic.seek(Math.max(oldest, end - span));
      readAll(result -> {});
      if (end - span <= oldest || hasHeardFromAllThatCommitted()) {
        return;
      }
    }
  }

  /** The first offset that Kafka still has. */
  public long oldest() {
    return topic.oldest();
  }

  /** The next offset to be read. */
  public long position() {
    return topic.position();
  }

  public void seek(long offset) {
    topic.seek(offset);
  }

  /** Why a stage cannot go on, as of the last record read. */
  public Optional<String> failure() {
    return feed.failure();
  }

  /** The last failure read from which its stage has since gone on. */
  public Optional<String> pastFailure() {
    return feed.pastFailure();
  }

  public long watermarkMillis() {
    return feed.watermarkMillis();
  }

  /** The results that come within a moment, whether or not a stage has failed. */
  public List<Result> next() {
    List<Result> results = new ArrayList<>();
    topic.poll(POLL, (key, value) -> feed.read(requireNonNull(value), results::add));
    return results;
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

  public int versionInForce() {
    return feed.versionInForce();
  }

  public boolean isUpgrading() {
    return feed.isUpgrading();
  }

  public Tally tally() {
    return feed.tally();
  }

  @Override
  public void close() {
    topic.close();
  }

  private boolean hasHeardFromAllThatCommitted() {
    List<Integer> silent = feed.silentPartitions();
    if (silent.isEmpty()) {
      return true;
    }
    try (StageOffsets offsets = new StageOffsets(kafka, plan)) {
      List<Long> committed =
          plan.stagesIn(Tier.TRUSTED).stream()
              .flatMap(stage -> offsets.committed(stage).stream())
              .toList();
      return silent.stream().allMatch(partition -> committed.get(partition) == 0);
    }
  }
}

package io.secstream.cli.internal.console;

import io.secstream.cli.internal.inspect.CloudReading;
import io.secstream.cli.internal.inspect.CloudSample;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.terminal.Spans;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.StageOffsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows one version of an app in Kafka, on a thread of its own, so that no page waits for Kafka.
 * It ends by itself soon after the last look at it.
 */
final class AppWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AppWatch.class);
  private static final Duration ROUND = Duration.ofSeconds(1);
  private static final Duration UNWATCHED = Duration.ofMinutes(2);

  /** Kafka's clients take much longer than this to give up and close. */
  private static final Duration OUT_OF_DATE = Duration.ofSeconds(10);

  /** How the app stood in one round. */
  record Glance(
      Tally tally,
      OptionalDouble readingsPerSecond,
      long watermarkMillis,
      Map<String, Long> lag,
      Optional<String> failure,
      Map<String, List<CloudReading>> cloudSample) {}

  private final KafkaAccess kafka;
  private final AppReply app;
  private final Plan plan;
  private final Thread thread;
  private volatile RecentResults results = new RecentResults();
  private volatile long glancedNanos = System.nanoTime();
  private volatile @Nullable Glance glance;
  private volatile @Nullable String trouble;
  private volatile long lookedNanos = System.nanoTime();
  private volatile boolean closed;

  /** {@code atEnd} lets its holder drop it, and the plaintext with it. */
  AppWatch(KafkaAccess kafka, AppReply app, Consumer<AppWatch> atEnd) {
    this.kafka = kafka;
    this.app = app;
    this.plan = PlanJson.read(app.getDefinition().getPlan());
    thread =
        new Thread(
            () -> {
              try {
                watch();
              } finally {
                atEnd.accept(this);
              }
            },
            "secstream-console-" + plan.app());
    thread.setDaemon(true);
  }

  AppWatch start() {
    thread.start();
    return this;
  }

  /** Notes a look, and says whether this still follows the app as it is now. */
  boolean follows(AppReply now) {
    lookedNanos = System.nanoTime();
    return now.getDefinition().getPlan().equals(app.getDefinition().getPlan());
  }

  Plan plan() {
    return plan;
  }

  RecentResults results() {
    return results;
  }

  /** Empty until the first round is done. */
  Optional<Glance> glance() {
    return Optional.ofNullable(glance);
  }

  /** Why the last glance is out of date, if it is. */
  Optional<String> trouble() {
    Duration age = Duration.ofNanos(System.nanoTime() - glancedNanos);
    if (trouble == null && age.compareTo(OUT_OF_DATE) > 0) {
      return Optional.of("Kafka has been awaited for " + Spans.of(age.toSeconds()));
    }
    return Optional.ofNullable(trouble);
  }

  @Override
  public void close() {
    closed = true;
  }

  private void watch() {
    while (isWanted()) {
      try (ResultReader reader = new ResultReader(kafka, app);
          ResultReader backwards = new ResultReader(kafka, app);
          StageOffsets offsets = new StageOffsets(kafka, plan);
          CloudSample sample = new CloudSample(kafka, plan)) {
        reader.skipToEnd();
        // Rows from before an outage would count as enough, and those during it never be read.
        results = new RecentResults();
        follow(reader, new EarlierResults(backwards, reader.position(), results), offsets, sample);
      } catch (RuntimeException e) {
        // The message may quote plaintext.
        LOG.info("The console cannot follow app {}: {}", plan.app(), e.getClass().getName());
        trouble = Objects.requireNonNullElse(e.getMessage(), e.toString());
        LockSupport.parkNanos(ROUND.toNanos());
      }
    }
  }

  private void follow(
      ResultReader reader, EarlierResults earlier, StageOffsets offsets, CloudSample sample) {
    Rate rate = new Rate();
    while (isWanted()) {
      Optional<String> failure = reader.readAll(results::accept);
      Map<String, Long> lag = offsets.lags(plan.stages());
      Tally tally = reader.tally();
      glance =
          new Glance(
              tally,
              rate.after(System.nanoTime(), tally.getReadings()),
              reader.watermarkMillis(),
              lag,
              failure,
              sample.take());
      glancedNanos = System.nanoTime();
      trouble = null;
      if (!earlier.readMore()) {
        LockSupport.parkNanos(ROUND.toNanos());
      }
    }
  }

  private boolean isWanted() {
    return !closed && System.nanoTime() - lookedNanos < UNWATCHED.toNanos();
  }
}

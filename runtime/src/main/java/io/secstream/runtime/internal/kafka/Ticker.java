package io.secstream.runtime.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.runtime.internal.state.ByteKey;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Sends an app's streams a tick each second, from when its keys topic says that it is live. A tick
 * is timed to take the watermark just past a whole second, where windows end and early rows are
 * due.
 */
public final class Ticker implements AutoCloseable {
  /** The key of the record that says so. A key set's has eight bytes. */
  static final ByteKey START = ByteKey.of("clock".getBytes(UTF_8));

  private static final Duration PERIOD = Duration.ofSeconds(1);

  private final Plan plan;
  private final TopicReader keysTopic;
  private final AppWriter writer;
  private final AppTopics topics;
  private boolean live;
  private long pauseMillis = PERIOD.toMillis();
  private @Nullable IngressKey ingressKey;

  public Ticker(KafkaAccess kafka, Plan plan) {
    this.plan = plan;
    this.topics = new AppTopics(kafka, plan);
    this.keysTopic = new TopicReader(kafka, plan.keysTopic(), 0);
    this.writer = new AppWriter(kafka.impatient());
  }

  /** Waits for up to a period, and then ticks if the app is live. */
  public void step() {
    try {
      Thread.sleep(pauseMillis);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    if (!live) {
      keysTopic.readToEnd((key, value) -> live |= key != null && ByteKey.of(key).equals(START));
    }
    if (live) {
      if (ingressKey == null) {
        ingressKey = topics.ingressKey();
      }
      // Should the write fail, the next try is a whole period away.
      pauseMillis = PERIOD.toMillis();
      pauseMillis =
          pauseAfter(
              writer.tick(plan, ingressKey),
              plan.deviceSources().stream().map(Source::lateness).toList());
    }
  }

  /**
   * How long after a tick some stream's watermark is at a whole second. Only the broker's clock
   * counts.
   */
  static long pauseAfter(long tickMillis, List<Duration> latenesses) {
    long period = PERIOD.toMillis();
    return latenesses.stream()
        .mapToLong(lateness -> period - Math.floorMod(tickMillis - lateness.toMillis(), period))
        .min()
        .orElse(period);
  }

  @Override
  public void close() {
    try (writer) {
      keysTopic.close();
    }
  }
}

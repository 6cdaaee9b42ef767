package io.secstream.cli.internal.inspect;

import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TopicTail;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Samples the readings of an app's streams as the cloud has them. Not thread-safe. */
public final class CloudSample implements AutoCloseable {
  private static final int KEPT = 240;

  /** Marks take offsets too, so the first look goes further back. */
  private static final int FIRST_OFFSETS = 64;

  private static final int OFFSETS = 8;

  private final Plan plan;
  private final Map<String, TopicTail> tails = new LinkedHashMap<>();
  private final Map<String, List<CloudReading>> kept = new LinkedHashMap<>();

  public CloudSample(KafkaAccess kafka, Plan plan) {
    this.plan = plan;
    for (Source source : plan.deviceSources()) {
      tails.put(source.contract().stream(), new TopicTail(kafka, source.contract().topic()));
    }
  }

  /**
   * Takes a few of the newest readings, and gives the latest that it has, by stream and oldest
   * first.
   */
  public Map<String, List<CloudReading>> take() {
    tails.forEach(
        (stream, tail) -> {
          List<CloudReading> all = new ArrayList<>(kept.getOrDefault(stream, List.of()));
          tail.next(kept.containsKey(stream) ? OFFSETS : FIRST_OFFSETS)
              .forEach(record -> CloudReading.of(plan, stream, record).ifPresent(all::add));
          kept.put(stream, List.copyOf(all.subList(Math.max(0, all.size() - KEPT), all.size())));
        });
    return new LinkedHashMap<>(kept);
  }

  @Override
  public void close() {
    tails.values().forEach(TopicTail::close);
  }
}

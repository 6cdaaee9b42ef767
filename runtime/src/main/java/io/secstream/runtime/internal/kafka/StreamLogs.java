package io.secstream.runtime.internal.kafka;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.runtime.internal.stage.Watermarks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;

/** What stretch of event time Kafka holds of an app's streams, as their watermarks show it. */
public record StreamLogs(KafkaAccess kafka, Plan plan, IngressKey key) {
  private static final long TAIL_OFFSETS = 256;

  /** For each stream's topic, the first offset that each partition still has. */
  public Map<String, List<Long>> oldestOffsets() {
    Map<String, List<Long>> offsets = new TreeMap<>();
    for (Source source : plan.sources()) {
      Topic topic = source.contract().topic();
      List<Long> oldest = new ArrayList<>();
      for (int partition = 0; partition < topic.partitions(); partition++) {
        try (TopicReader reader = new TopicReader(kafka, topic, partition)) {
          oldest.add(reader.oldest());
        }
      }
      offsets.put(topic.name(), oldest);
    }
    return offsets;
  }

  /** No punctual reading from this time on has been deleted. */
  public long wholeSinceMillis(Map<String, List<Long>> oldestOffsets) {
    long since = Watermarks.NONE;
    for (Source source : plan.sources()) {
      List<Long> oldest = requireNonNull(oldestOffsets.get(source.contract().topic().name()));
      for (int partition = 0; partition < oldest.size(); partition++) {
        if (oldest.get(partition) > 0) {
          since = Math.max(since, firstBound(source, partition, oldest.get(partition)));
        }
      }
    }
    return since;
  }

  /**
   * No punctual reading from this time on has been sent; {@link Watermarks#NONE} with no watermark.
   */
  public long unsentSinceMillis() {
    return plan.deviceSources().stream().mapToLong(this::lastBound).max().orElseThrow();
  }

  private long firstBound(Source source, int partition, long from) {
    long[] bound = {Watermarks.END};
    try (TopicReader reader = new TopicReader(kafka, source.contract().topic(), partition)) {
      reader.scan(
          from,
          reader.end(),
          record -> {
            OptionalLong found = boundOf(source, record, source.lateness());
            found.ifPresent(millis -> bound[0] = millis);
            return found.isEmpty();
          });
    }
    return bound[0];
  }

  /** Watermarks go to every partition, so the first stands for all. */
  private long lastBound(Source source) {
    long[] bound = {Watermarks.NONE};
    try (TopicReader reader = new TopicReader(kafka, source.contract().topic(), 0)) {
      long oldest = reader.oldest();
      long end = reader.end();
      for (long span = TAIL_OFFSETS; bound[0] == Watermarks.NONE && end > oldest; span *= 4) {
        long from = Math.max(oldest, end - span);
        reader.scan(
            from,
            end,
            record -> {
              boundOf(source, record, Duration.ZERO)
                  .ifPresent(millis -> bound[0] = Math.max(bound[0], millis));
              return true;
            });
        end = from;
      }
    }
    return bound[0];
  }

  /** If the record moves the watermark: a time that the readings around it lie before. */
  private OptionalLong boundOf(Source source, TopicReader.Entry record, Duration clockSkew) {
    byte[] bytes = Objects.requireNonNullElse(record.value(), ByteString.EMPTY).toByteArray();
    if (!key.forMarks(source.contract().topic()).verifies(bytes)) {
      return OptionalLong.empty();
    }
    Mark mark = Format.ENVELOPE.parse(bytes, Envelope.parser(), Envelope::getVersion).getMark();
    return switch (mark.getKindCase()) {
      case WATERMARK_MILLIS ->
          OptionalLong.of(mark.getWatermarkMillis() + source.contract().pane().toMillis());
      case TICK -> OptionalLong.of(record.timeMillis() + clockSkew.toMillis());
      case END -> OptionalLong.of(ValueType.Temporal.YEAR_10000_MILLIS);
      default -> OptionalLong.empty();
    };
  }
}

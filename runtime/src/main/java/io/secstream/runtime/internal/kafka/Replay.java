package io.secstream.runtime.internal.kafka;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.SetAside;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * Sends the side topic's readings that may yet count back to their streams, unchanged. The stage
 * judges each as it would any record, so a replay can neither double a reading nor admit one that a
 * device could not. What still does not count comes to the side topic anew, for the next replay.
 */
public final class Replay {
  private static final String BOOKMARK = "replayed";
  private static final Duration POLL = Duration.ofMillis(100);

  /**
   * What a replay did.
   *
   * @param deleted the side topic's offsets that Kafka deleted before any replay went through them
   * @param records the side topic's that it went through
   * @param never by reason, those that it did not send, since they can never count
   * @param sent the distinct readings among the others
   * @param processed whether the cloud has taken them all; if not, {@code again} is incomplete
   * @param again by reason, those that the cloud set aside once more
   */
  public record Report(
      long deleted,
      long records,
      Map<SetAside.Reason, Long> never,
      long sent,
      boolean processed,
      Map<SetAside.Reason, Long> again) {}

  private record Place(String topic, int partition, long offset) {}

  private final KafkaAccess kafka;
  private final Plan plan;
  private final long watermark;
  private final Map<String, Stage> stagesByInput = new HashMap<>();

  /** {@code watermark} is one that all of the cloud's stages have reached. */
  public Replay(KafkaAccess kafka, Plan plan, long watermark) {
    this.kafka = kafka;
    this.plan = plan;
    this.watermark = watermark;
    plan.stagesIn(Tier.CLOUD).forEach(stage -> stagesByInput.put(stage.input().name(), stage));
  }

  /** The first offset of the side topic that no replay has gone through. */
  static long bookmark(KafkaAccess kafka, Plan plan) {
    return Long.parseLong(new AppNotes(kafka, plan.app()).read().getOrDefault(BOOKMARK, "0"));
  }

  /** Waits for the cloud's verdicts, unless it stands still for so long. */
  public Report run(Duration standstill) throws InterruptedException {
    try (StageOffsets offsets = new StageOffsets(kafka, plan);
        TopicReader side = new TopicReader(kafka, plan.sideTopic(), 0)) {
      long end = offsets.ends(plan.sideTopic()).get(0);
      Map<SetAside.Reason, Long> never = new EnumMap<>(SetAside.Reason.class);
      Set<Place> sent = new HashSet<>();
      long bookmark = bookmark(kafka, plan);
      long from = Math.max(side.oldest(), bookmark);
      long records = send(side, from, end, never, sent);
      new AppNotes(kafka, plan.app()).write(Map.of(BOOKMARK, Long.toString(end)));
      boolean processed = awaitProcessed(sent, offsets, standstill);
      Map<SetAside.Reason, Long> again = new EnumMap<>(SetAside.Reason.class);
      side.scan(
          end,
          offsets.ends(plan.sideTopic()).get(0),
          entry -> {
            SetAside record = parse(entry);
            if (sent.contains(
                new Place(record.getTopic(), record.getPartition(), record.getOffset()))) {
              again.merge(record.getReason(), 1L, Long::sum);
            }
            return true;
          });
      return new Report(from - bookmark, records, never, sent.size(), processed, again);
    }
  }

  private long send(
      TopicReader side, long from, long end, Map<SetAside.Reason, Long> never, Set<Place> sent) {
    AtomicLong records = new AtomicLong();
    Set<ByteString> digests = new HashSet<>();
    List<Future<RecordMetadata>> sending = new ArrayList<>();
    try (Producer<byte[], byte[]> producer = kafka.newProducer(Map.of())) {
      side.scan(
          from,
          end,
          entry -> {
            SetAside record = parse(entry);
            records.incrementAndGet();
            if (!mayCount(record)) {
              boolean tooLate = record.getReason() == SetAside.Reason.NO_TABLE;
              never.merge(tooLate ? SetAside.Reason.LATE : record.getReason(), 1L, Long::sum);
            } else if (digests.add(digestOf(record))) {
              sending.add(
                  producer.send(
                      new ProducerRecord<>(
                          record.getTopic(),
                          record.getPartition(),
                          null,
                          record.getRecord().toByteArray())));
            }
            return true;
          });
      for (Future<RecordMetadata> each : sending) {
        RecordMetadata place = KafkaCalls.await(each, "take a replayed reading");
        sent.add(new Place(place.topic(), place.partition(), place.offset()));
      }
    }
    return records.get();
  }

  private boolean mayCount(SetAside record) {
    Stage stage = stagesByInput.get(record.getTopic());
    Optional<EncryptedReading> reading = readingIn(record);
    if (stage == null || reading.isEmpty()) {
      return false;
    }
    return switch (record.getReason()) {
      case UNKNOWN_KEY_SET -> true;
      case LATE, NO_TABLE ->
          stage.operators().stream()
              .filter(
                  operator ->
                      record.getMissedList().contains(operator.name())
                          && !operator.tables().isEmpty())
              .anyMatch(
                  operator -> watermark < deadlineOf(operator, reading.get().getPaneStartMillis()));
      default -> false;
    };
  }

  /** No earlier than the operator's own, which has the last word. */
  private long deadlineOf(Operator joining, long paneMillis) {
    Windowing windows =
        joining instanceof Operator.PartialSums sums
            ? sums.windows()
            : ((Operator.Forward) joining).windows();
    return windows.firstEndMillis(paneMillis)
        + plan.source(joining.stream()).corrections().toMillis();
  }

  private boolean awaitProcessed(Set<Place> sent, StageOffsets offsets, Duration standstill)
      throws InterruptedException {
    List<Place> waiting = new ArrayList<>(sent);
    Map<String, List<Long>> before = Map.of();
    for (long movedNanos = System.nanoTime();
        System.nanoTime() - movedNanos <= standstill.toNanos(); ) {
      Map<String, List<Long>> committed = new HashMap<>();
      stagesByInput.forEach((topic, stage) -> committed.put(topic, offsets.committed(stage)));
      waiting.removeIf(
          place ->
              place.offset() < requireNonNull(committed.get(place.topic())).get(place.partition()));
      if (waiting.isEmpty()) {
        return true;
      }
      Map<String, List<Long>> last = before;
      if (waiting.stream().anyMatch(place -> hasMoved(place, last, committed))) {
        movedNanos = System.nanoTime();
      }
      before = committed;
      Thread.sleep(POLL.toMillis());
    }
    return false;
  }

  private static boolean hasMoved(
      Place place, Map<String, List<Long>> before, Map<String, List<Long>> now) {
    List<Long> earlier = before.get(place.topic());
    return earlier != null
        && earlier.get(place.partition())
            < requireNonNull(now.get(place.topic())).get(place.partition());
  }

  private static SetAside parse(TopicReader.Entry entry) {
    return Format.SET_ASIDE.parse(
        requireNonNull(entry.value()).toByteArray(), SetAside.parser(), SetAside::getVersion);
  }

  private static Optional<EncryptedReading> readingIn(SetAside record) {
    try {
      return Optional.of(Envelope.parseFrom(record.getRecord()))
          .filter(Envelope::hasReading)
          .map(Envelope::getReading);
    } catch (InvalidProtocolBufferException e) {
      return Optional.empty();
    }
  }

  private static ByteString digestOf(SetAside record) {
    try {
      return ByteString.copyFrom(
          MessageDigest.getInstance("SHA-256").digest(record.getRecord().toByteArray()));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}

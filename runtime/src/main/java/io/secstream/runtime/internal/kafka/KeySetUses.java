package io.secstream.runtime.internal.kafka;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.LogPosition;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds what in Kafka cannot be read without a key set. Every ciphertext names its key set, and ids
 * are random, so looking for the id's bytes finds it in state and records of any shape.
 *
 * <p>Topics are read in the order in which records flow, so one that moves on meanwhile is still
 * met.
 */
public final class KeySetUses {
  private final KafkaAccess kafka;
  private final Plan plan;
  private final long keySet;
  private final List<LogPosition> limits;
  private final Set<String> found = new LinkedHashSet<>();

  /**
   * Readings that follow a mark of {@code limits} are left out, so no sender can keep a key set in
   * use.
   */
  public KeySetUses(KafkaAccess kafka, Plan plan, long keySet, List<LogPosition> limits) {
    this.limits = limits;
    this.kafka = kafka;
    this.plan = plan;
    this.keySet = keySet;
  }

  /** Describes the unprocessed records and the state that need it. */
  public List<String> inStages() {
    try (StageOffsets offsets = new StageOffsets(kafka, plan)) {
      for (Stage stage : offsets.inOrderOfFlow()) {
        scanInput(stage, offsets);
        if (stage.tier() == Tier.CLOUD) {
          scanState(stage, offsets);
        }
      }
    }
    return List.copyOf(found);
  }

  /**
   * Counts the readings under it that are on the side topic for being late, and that no replay has
   * seen.
   */
  public long lateReadings() {
    AtomicLong count = new AtomicLong();
    try (StageOffsets offsets = new StageOffsets(kafka, plan)) {
      read(
          plan.sideTopic(),
          0,
          Replay.bookmark(kafka, plan),
          offsets.ends(plan.sideTopic()).get(0),
          (key, value) -> {
            if (value != null && names(value)) {
              SetAside.Reason reason =
                  Format.SET_ASIDE
                      .parse(value, SetAside.parser(), SetAside::getVersion)
                      .getReason();
              count.addAndGet(
                  reason == SetAside.Reason.LATE || reason == SetAside.Reason.NO_TABLE ? 1 : 0);
            }
          });
    }
    return count.get();
  }

  private void scanInput(Stage stage, StageOffsets offsets) {
    TagKey marks = new AppTopics(kafka, plan).ingressKey().forMarks(stage.input());
    List<Long> from = offsets.committed(stage);
    List<Long> ends = offsets.ends(stage.input());
    for (int partition = 0; partition < ends.size(); partition++) {
      if (from.get(partition) >= ends.get(partition)) {
        continue;
      }
      long limit = limitOf(stage.input(), partition);
      try (TopicReader reader =
          new TopicReader(kafka, stage.input(), partition, from.get(partition))) {
        reader.readUpTo(
            ends.get(partition),
            (key, value) -> {
              if (value != null
                  && names(value)
                  && (stage.tier() == Tier.CLOUD
                      ? isNeededInStream(value, marks, reader.offset() < limit)
                      : !isProgress(value))) {
                found.add(
                    "records in %s that stage %s has not processed; the app must run until it has"
                        .formatted(stage.input().name(), stage.name()));
              }
            });
      }
    }
  }

  private long limitOf(Topic topic, int partition) {
    return limits.stream()
        .filter(limit -> limit.getTopic().equals(topic.name()) && limit.getPartition() == partition)
        .mapToLong(LogPosition::getOffset)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private boolean isNeededInStream(byte[] record, TagKey marks, boolean beforeLimit) {
    Envelope envelope;
    try {
      envelope = Envelope.parseFrom(record);
    } catch (InvalidProtocolBufferException e) {
      return false;
    }
    if (!envelope.hasMark()) {
      return beforeLimit;
    }
    Mark mark = envelope.getMark();
    if (!marks.verifies(record) || mark.hasReadmit()) {
      return false;
    }
    return !(mark.hasClose() || mark.hasRetire())
        || (mark.hasClose() ? mark.getClose() : mark.getRetire()).getSuccessor() == keySet;
  }

  private static boolean isProgress(byte[] record) {
    return Format.STAGE_RECORD
        .parse(record, StageRecord.parser(), StageRecord::getVersion)
        .hasProgress();
  }

  private void scanState(Stage stage, StageOffsets offsets) {
    Topic topic = plan.stateTopic(stage);
    List<Long> ends = offsets.ends(topic);
    for (int partition = 0; partition < ends.size(); partition++) {
      Map<ByteKey, String> owners = new HashMap<>();
      read(
          topic,
          partition,
          0,
          ends.get(partition),
          (key, value) ->
              owners.compute(
                  ByteKey.of(requireNonNull(key)),
                  (same, old) -> value != null && names(value) ? ownerOf(value) : null));
      new TreeSet<>(owners.values())
          .forEach(
              owner -> found.add("the state of '%s' in stage %s".formatted(owner, stage.name())));
    }
  }

  /** Null for an entry of the stage itself, which only remembers the id. */
  private static @Nullable String ownerOf(byte[] entry) {
    String operator =
        Format.STATE.parse(entry, StateEntry.parser(), StateEntry::getVersion).getOperator();
    return operator.isEmpty() ? null : operator;
  }

  private void read(Topic topic, int partition, long from, long end, TopicReader.Visitor visitor) {
    if (from < end) {
      try (TopicReader reader = new TopicReader(kafka, topic, partition, from)) {
        reader.readUpTo(end, visitor);
      }
    }
  }

  private boolean names(byte[] record) {
    ByteBuffer bytes = ByteBuffer.wrap(record).order(ByteOrder.LITTLE_ENDIAN);
    for (int start = 0; start + Long.BYTES <= record.length; start++) {
      if (bytes.getLong(start) == keySet) {
        return true;
      }
    }
    return false;
  }
}

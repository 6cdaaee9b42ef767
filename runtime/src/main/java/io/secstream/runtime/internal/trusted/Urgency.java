package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.StageRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Whether the records since the last commit call for another. It goes only by what the cloud knows,
 * or the time of a commit would show which reading passed a condition.
 *
 * <p>The partitions of a stream report a watermark at about the same time, and nothing is due until
 * the last has. A commit for the first would only keep that one waiting.
 */
final class Urgency {
  /** The windows of the cloud's operators whose partials count only when the watermark moves. */
  private final Map<String, Windowing> paced = new HashMap<>();

  private boolean tookRecords;
  private boolean urgent;

  Urgency(Stream<Operator> inCloud) {
    inCloud.forEach(
        operator -> {
          if (operator instanceof Operator.PartialSums sums
              && !sums.cadence().followsEachChange()) {
            paced.put(sums.name(), sums.windows());
          }
        });
  }

  /**
   * {@code senders} has the progress of each partition of the record's stream, before the record.
   */
  void note(StageRecord record, List<Progress> senders) {
    tookRecords = true;
    urgent =
        urgent
            || !(record.hasPartial()
                ? isNotYetDue(record.getPartial(), senders)
                : runsAhead(record, senders));
  }

  boolean isUrgent() {
    return urgent;
  }

  /** Whether records have come, and all of them wait for another partition's. */
  boolean isWaiting() {
    return tookRecords && !urgent;
  }

  void clear() {
    tookRecords = false;
    urgent = false;
  }

  private boolean isNotYetDue(Partial partial, List<Progress> senders) {
    Windowing windows = paced.get(partial.getOperator());
    if (windows == null) {
      return false;
    }
    long endMillis = windows.sliceOf(partial.getWindowStartMillis()).endMillis();
    return senders.stream().anyMatch(sender -> sender.getWatermarkMillis() < endMillis);
  }

  /**
   * Whether all that it tells, beside counts, is a later watermark that leaves the least as it is.
   */
  private static boolean runsAhead(StageRecord record, List<Progress> senders) {
    if (!record.hasProgress()
        || record.getPartition() < 0
        || record.getPartition() >= senders.size()) {
      return false;
    }
    Progress before = senders.get(record.getPartition());
    Progress now = record.getProgress();
    return now.getWatermarkMillis() > before.getWatermarkMillis()
        && senders.stream()
                .filter(sender -> sender.getWatermarkMillis() <= before.getWatermarkMillis())
                .count()
            > 1
        && now.equals(
            before.toBuilder()
                .setWatermarkMillis(now.getWatermarkMillis())
                .setTally(now.getTally())
                .build());
  }
}

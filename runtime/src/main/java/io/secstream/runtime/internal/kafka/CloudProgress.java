package io.secstream.runtime.internal.kafka;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.IngestProgress;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Watermarks;
import java.util.ArrayList;
import java.util.List;

/**
 * What the cloud's stages have stored of their own progress. Their state topics are compacted, so
 * it outlasts the readings and the results. Reading it takes as long as a restart.
 *
 * @param version the earliest that any partition is at
 * @param unsentSinceMillis no reading that they have taken is of this time or later
 */
public record CloudProgress(
    int version, boolean catchingUp, long watermarkMillis, long unsentSinceMillis) {

  public static CloudProgress of(KafkaAccess kafka, Plan plan) {
    List<IngestProgress> partitions = new ArrayList<>();
    for (Stage stage : plan.stagesIn(Tier.CLOUD)) {
      for (int partition = 0; partition < stage.input().partitions(); partition++) {
        partitions.add(storedIn(kafka, plan.stateTopic(stage), partition));
      }
    }
    List<Progress> progress = partitions.stream().map(IngestProgress::getProgress).toList();
    return new CloudProgress(
        Lineage.versionOf(progress.stream().mapToInt(Progress::getUpgrades).min().orElseThrow()),
        progress.stream().anyMatch(Progress::getCatchingUp),
        progress.stream().mapToLong(Progress::getWatermarkMillis).min().orElseThrow(),
        partitions.stream()
            .flatMap(each -> each.getPaneEndsMillisList().stream())
            .reduce(Watermarks.NONE, Math::max));
  }

  private static IngestProgress storedIn(KafkaAccess kafka, Topic state, int partition) {
    return TopicReader.latestValues(kafka, state, partition).values().stream()
        .map(bytes -> Format.STATE.parse(bytes, StateEntry.parser(), StateEntry::getVersion))
        .filter(StateEntry::hasIngest)
        .map(StateEntry::getIngest)
        .findAny()
        .orElse(
            IngestProgress.newBuilder()
                .setProgress(Progress.newBuilder().setWatermarkMillis(Watermarks.NONE))
                .build());
  }
}

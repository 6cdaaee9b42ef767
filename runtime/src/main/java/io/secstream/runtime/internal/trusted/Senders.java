package io.secstream.runtime.internal.trusted;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Life;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.SenderProgress;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** How far each partition of each cloud stage has got. */
final class Senders {
  private final Map<String, Progress[]> byStream = new HashMap<>();
  private final Map<ByteKey, SenderProgress> changed = new HashMap<>();

  private final Set<String> reencrypted = new HashSet<>();

  /** All key sets under which readings came. The cloud stops naming one when it is closed. */
  private final Set<Long> counted = new HashSet<>();

  private final List<Long> unstored = new ArrayList<>();

  private final int upgrades;

  /** Follows the stages of these sources. */
  Senders(Plan plan, List<Source> sources) {
    upgrades = plan.lineage().upgrades();
    for (Source source : sources) {
      if (plan.isReencrypted(source.contract().stream())) {
        reencrypted.add(source.contract().stream());
      }
      Progress[] partitions = new Progress[source.contract().topic().partitions()];
      Arrays.fill(partitions, Progress.newBuilder().setWatermarkMillis(Watermarks.NONE).build());
      byStream.put(source.contract().stream(), partitions);
    }
  }

  boolean follows(String stream) {
    return byStream.containsKey(stream);
  }

  /** That of each of a stream's partitions; none if it is not followed. */
  List<Progress> progressOf(String stream) {
    return Arrays.asList(byStream.getOrDefault(stream, new Progress[0]));
  }

  void update(String stream, int partition, Progress progress) {
    SenderProgress entry =
        SenderProgress.newBuilder()
            .setStream(stream)
            .setPartition(partition)
            .setProgress(progress)
            .build();
    restore(entry);
    for (long keySet : progress.getTally().getKeySetsList()) {
      if (counted.add(keySet)) {
        unstored.add(keySet);
      }
    }
    changed.put(new ByteKey.Builder().add("sender").add(stream).add(partition).build(), entry);
  }

  /**
   * The least of the stream's partitions, so that one far behind holds its windows open. A cloud
   * vertex that waits for a broadcast or for a device's state has a watermark of its own, as has a
   * query that is catching up.
   */
  long watermark(String stream, Life reader) {
    return Arrays.stream(requireNonNull(byStream.get(stream)))
        .mapToLong(
            part ->
                Lineage.versionOf(part.getUpgrades()) < reader.born()
                    ? Watermarks.NONE
                    : part.getHeldMillisOrDefault(reader.name(), part.getWatermarkMillis()))
        .min()
        .orElseThrow();
  }

  /** Notes that a sender has stopped, until its next progress. */
  void fail(String stream, int partition, String reason) {
    Progress last = partitionsWith(stream, partition)[partition];
    update(stream, partition, last.toBuilder().setFailure(reason).build());
  }

  Optional<String> failure() {
    return byStream.values().stream()
        .flatMap(Arrays::stream)
        .filter(Progress::hasFailure)
        .map(Progress::getFailure)
        .findFirst();
  }

  /** The least watermark and the summed counts of all streams. A re-encrypted row is no reading. */
  Progress overall(long decryptions) {
    Tally.Builder tally = Tally.newBuilder().setTrustedDecryptions(decryptions);
    Set<Long> keySets = new TreeSet<>();
    long watermark = Watermarks.END;
    int fewestUpgrades = upgrades;
    boolean catchingUp = false;
    for (Map.Entry<String, Progress[]> stream : byStream.entrySet()) {
      boolean counts = !reencrypted.contains(stream.getKey());
      for (Progress progress : stream.getValue()) {
        watermark =
            progress.getHeldMillisMap().values().stream()
                .reduce(Math.min(watermark, progress.getWatermarkMillis()), Math::min);
        fewestUpgrades = Math.min(fewestUpgrades, progress.getUpgrades());
        catchingUp |= progress.getCatchingUp();
        Tally part = progress.getTally();
        tally
            .setReadings(tally.getReadings() + (counts ? part.getReadings() : 0))
            .setDuplicates(tally.getDuplicates() + part.getDuplicates())
            .setLate(tally.getLate() + part.getLate())
            .setUnusable(tally.getUnusable() + part.getUnusable());
        keySets.addAll(part.getKeySetsList());
      }
    }
    return Progress.newBuilder()
        .setUpgrades(fewestUpgrades)
        .setCatchingUp(catchingUp)
        .setWatermarkMillis(watermark)
        .setTally(
            tally
                .addAllKeySets(keySets)
                .setClosedKeySets(Math.max(0, counted.size() - keySets.size())))
        .build();
  }

  void drain(StateWriter state) {
    changed.forEach((key, entry) -> state.put(key, StateEntry.newBuilder().setSender(entry)));
    changed.clear();
    for (long keySet : unstored) {
      state.put(
          new ByteKey.Builder().add("key set").add(keySet).build(),
          StateEntry.newBuilder().setCountedKeySet(keySet));
    }
    unstored.clear();
  }

  void restoreCounted(long keySet) {
    counted.add(keySet);
  }

  void restore(SenderProgress entry) {
    int partition = entry.getPartition();
    partitionsWith(entry.getStream(), partition)[partition] = entry.getProgress();
  }

  private Progress[] partitionsWith(String stream, int partition) {
    Progress[] partitions = byStream.get(stream);
    if (partitions == null || partition < 0 || partition >= partitions.length) {
      throw Format.STAGE_RECORD.malformed("it comes from a partition that the plan does not have");
    }
    return partitions;
  }
}

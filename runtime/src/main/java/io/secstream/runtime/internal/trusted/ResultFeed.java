package io.secstream.runtime.internal.trusted;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.ResultBatch;
import io.secstream.protocol.internal.wire.ResultRow;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.Watermarks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Opens the records of an app's results topic, in order, and follows how far the app has got. */
public final class ResultFeed {
  private final Sealer sealer;

  /** Those of all trusted stages. The first stage's hear from every stream. */
  private final Progress[] partitions;

  private final int ofFirstStage;
  private final BitSet heard = new BitSet();

  /** A partition's failure holds until it commits without one. */
  private final Map<Integer, String> failures = new TreeMap<>();

  private @Nullable String pastFailure;

  public ResultFeed(Plan plan, SecretBytes sealingKey) {
    sealer = new Sealer(sealingKey);
    List<Stage> stages = plan.stagesIn(Tier.TRUSTED);
    ofFirstStage = stages.get(0).input().partitions();
    partitions = new Progress[stages.stream().mapToInt(stage -> stage.input().partitions()).sum()];
    Arrays.fill(partitions, Progress.newBuilder().setWatermarkMillis(Watermarks.NONE).build());
  }

  /**
   * Hands on the results in one record.
   *
   * @throws StageException after that, if the record says that a stage cannot go on
   */
  public void accept(byte[] record, Consumer<Result> results) {
    ResultBatch batch = take(record, results);
    if (batch.hasFailure()) {
      throw new StageException(batch.getFailure());
    }
  }

  /** As {@link #accept}, but leaves it to {@link #failure} to say that a stage cannot go on. */
  public void read(byte[] record, Consumer<Result> results) {
    take(record, results);
  }

  /** Why a stage cannot go on, if that still holds. */
  public Optional<String> failure() {
    return failures.values().stream().findFirst();
  }

  /** The last failure that has stopped holding. */
  public Optional<String> pastFailure() {
    return Optional.ofNullable(pastFailure);
  }

  /** Those whose progress has been in no record so far. */
  public List<Integer> silentPartitions() {
    return IntStream.range(0, partitions.length)
        .filter(partition -> !heard.get(partition))
        .boxed()
        .toList();
  }

  private ResultBatch take(byte[] record, Consumer<Result> results) {
    ResultBatch batch =
        Format.RESULT_BATCH.parse(
            sealer.open(record, ResultOutput.PURPOSE.getBytes(UTF_8)),
            ResultBatch.parser(),
            ResultBatch::getVersion);
    for (ResultRow row : batch.getRowsList()) {
      results.accept(
          new Result(
              row.getNode(),
              row.getWindowStartMillis(),
              Literals.fromWire(row.getKeyList()),
              row.getRevision(),
              Literals.fromWire(row.getValuesList()),
              row.hasFailure() ? row.getFailure() : null));
    }
    if (batch.hasProgress()) {
      partitions[batch.getPartition()] = batch.getProgress();
      heard.set(batch.getPartition());
    }
    if (batch.hasFailure()) {
      failures.put(batch.getPartition(), batch.getFailure());
    } else if (batch.hasProgress() && failures.containsKey(batch.getPartition())) {
      pastFailure = failures.remove(batch.getPartition());
    }
    return batch;
  }

  /** Whether every stream has ended and all results are out. */
  public boolean hasEnded() {
    return Arrays.stream(partitions).allMatch(part -> part.getWatermarkMillis() == Watermarks.END);
  }

  /** Every window that ends at or before this has its results out. */
  public long watermarkMillis() {
    return Arrays.stream(partitions).mapToLong(Progress::getWatermarkMillis).min().orElseThrow();
  }

  /** Every partition reports the cloud's counts in full, but only its own work. */
  public Tally tally() {
    long decryptions =
        Arrays.stream(partitions).mapToLong(part -> part.getTally().getTrustedDecryptions()).sum();
    long reencryptions =
        Arrays.stream(partitions).mapToLong(part -> part.getTally().getReencryptions()).sum();
    return furthestBehind().getTally().toBuilder()
        .setTrustedDecryptions(decryptions)
        .setReencryptions(reencryptions)
        .build();
  }

  private Progress furthestBehind() {
    return Collections.min(
        Arrays.asList(partitions).subList(0, ofFirstStage),
        Comparator.comparingLong(Progress::getWatermarkMillis));
  }
}

package io.secstream.runtime.internal.trusted;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Opens the records of an app's results topic, in order, and follows how far the app has got. */
public final class ResultFeed {
  private record Definition(String node, int born) {}

  private final Sealer sealer;
  private final int upgrades;

  /** For each of a node's columns, its place in one definition's rows, or -1. */
  private final Map<Definition, List<Integer>> places = new HashMap<>();

  /** Those of all trusted stages. The first stage's hear from every stream. */
  private final Progress[] partitions;

  private final int ofFirstStage;
  private final BitSet heard = new BitSet();

  /** A partition's failure holds until it commits without one. */
  private final Map<Integer, String> failures = new TreeMap<>();

  private @Nullable String pastFailure;

  public ResultFeed(Plan plan, SecretBytes sealingKey) {
    sealer = new Sealer(sealingKey);
    upgrades = plan.lineage().upgrades();
    Map<String, List<String>> columns = plan.resultColumns();
    for (Lineage.Shape shape : plan.shapes()) {
      List<String> all = requireNonNull(columns.get(shape.result()));
      if (!all.equals(shape.columns())) {
        places.put(
            new Definition(shape.result(), shape.born()),
            all.stream().map(shape.columns()::indexOf).toList());
      }
    }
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
    if (batch.getUpgrades() > upgrades) {
      throw StageException.upgraded();
    }
    for (ResultRow row : batch.getRowsList()) {
      results.accept(
          new Result(
              row.getNode(),
              row.getWindowStartMillis(),
              Literals.fromWire(row.getKeyList()),
              row.getRevision(),
              valuesOf(row),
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

  /** A column that the row's definition lacks is NULL. */
  private List<Value> valuesOf(ResultRow row) {
    List<Value> values = Literals.fromWire(row.getValuesList());
    List<Integer> own =
        places.isEmpty()
            ? null
            : places.get(new Definition(row.getNode(), Lineage.versionOf(row.getUpgrades())));
    return own == null || values.isEmpty()
        ? values
        : own.stream().map(place -> place < 0 ? Value.ofNull() : values.get(place)).toList();
  }

  /** The latest version of the plan that every stage has taken up. */
  public int versionInForce() {
    return Lineage.versionOf(
        Arrays.stream(partitions).mapToInt(Progress::getUpgrades).min().orElseThrow());
  }

  /** Whether the last upgrade has yet to reach a stage, or its queries to catch up. */
  public boolean isUpgrading() {
    return Arrays.stream(partitions)
        .anyMatch(part -> part.getUpgrades() < upgrades || part.getCatchingUp());
  }

  /** Whether every stream has ended and all results are out. */
  public boolean hasEnded() {
    return !isUpgrading()
        && Arrays.stream(partitions).allMatch(part -> part.getWatermarkMillis() == Watermarks.END);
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
        .setPoolDepth(
            Arrays.stream(partitions)
                .skip(ofFirstStage)
                .mapToInt(part -> part.getTally().getPoolDepth())
                .min()
                .orElse(0))
        .build();
  }

  private Progress furthestBehind() {
    return Collections.min(
        Arrays.asList(partitions).subList(0, ofFirstStage),
        Comparator.comparingLong(Progress::getWatermarkMillis));
  }
}

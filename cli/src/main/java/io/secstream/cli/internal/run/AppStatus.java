package io.secstream.cli.internal.run;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.kafka.Catalogue;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.StageOffsets;
import io.secstream.runtime.internal.stage.Watermarks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} shows of one app.
 *
 * @param upgrading whether a stage has yet to take up the version, or its new queries to catch up
 * @param watermark in ISO 8601, or "end"; null before the first
 * @param lag the offsets that each stage has yet to commit
 * @param failure why a stage cannot go on
 * @param pastFailure a recent one, from which the stage has gone on
 */
public record AppStatus(
    String name,
    int version,
    boolean upgrading,
    boolean live,
    List<TierStatus> tiers,
    @Nullable String watermark,
    Map<String, Long> lag,
    long readings,
    long late,
    long duplicates,
    long unusable,
    long decryptions,
    long reencryptions,
    int poolDepth,
    @Nullable String failure,
    @Nullable String pastFailure) {
  public static final String ENDED = "end";

  public static AppStatus of(Site site, String name) {
    AppReply stored = Deployment.describe(site, name);
    KafkaAccess kafka = site.kafka().impatient();
    try (ResultReader reader = new ResultReader(kafka, stored);
        StageOffsets offsets = new StageOffsets(kafka, reader.plan())) {
      Map<String, Long> lag = offsets.lags(reader.plan().stages());
      reader.skipToEnd();
      Tally tally = reader.tally();
      return new AppStatus(
          name,
          reader.plan().version(),
          reader.isUpgrading(),
          stored.getLive(),
          tiersOf(site, name),
          timeOf(reader.watermarkMillis()),
          lag,
          tally.getReadings(),
          tally.getLate(),
          tally.getDuplicates(),
          tally.getUnusable(),
          tally.getTrustedDecryptions(),
          tally.getReencryptions(),
          tally.getPoolDepth(),
          reader.failure().orElse(null),
          reader.pastFailure().orElse(null));
    }
  }

  /** The cloud, then the trusted tier. */
  public static List<TierStatus> tiersOf(Site site, String app) {
    KafkaAccess kafka = site.kafka().impatient();
    TierStatus cloud = TierStatus.inStorm(site, app, Tier.CLOUD);
    if (!Arrangement.of(kafka, app).trustedApart()) {
      return List.of(cloud, TierStatus.inStorm(site, app, Tier.TRUSTED));
    }
    try (Catalogue catalogue = new Catalogue(kafka)) {
      return List.of(
          cloud,
          TierStatus.apart(
              catalogue.trustedCopiesOf(app), !cloud.status().equals(TierStatus.STOPPED)));
    }
  }

  public static String toJson(List<AppStatus> apps) {
    return new ObjectMapper()
        .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
        .valueToTree(Map.of("apps", apps))
        .toPrettyString();
  }

  /** Whether it should be running, and something keeps it from that. */
  public boolean needsAttention() {
    return !tiers.stream()
            .allMatch(
                tier ->
                    tier.status().equals(TierStatus.STOPPED)
                        || tier.status().equals(TierStatus.APART))
        && (failure != null
            || tiers.stream()
                .anyMatch(
                    tier ->
                        tier.waiting() != null
                            || !tier.errors().isEmpty()
                            || tier.status().equals(TierStatus.STOPPED)));
  }

  public String toText() {
    List<List<String>> rows = new ArrayList<>();
    tiers.forEach(tier -> rows.addAll(tier.toRows()));
    rows.add(
        List.of(
            "watermark",
            Objects.requireNonNullElse(watermark, "none yet")
                + (live ? ", by Kafka's clock" : ", by published files")));
    rows.add(
        List.of(
            "lag",
            lag.entrySet().stream()
                .map(stage -> stage.getKey() + " " + stage.getValue())
                .collect(joining(", "))));
    rows.add(
        List.of(
            "counted",
            String.format(
                Locale.ROOT,
                "%s, of which %,d late; %,d repeated; %,d unusable",
                Counted.of(readings, "reading"),
                late,
                duplicates,
                unusable)));
    if (version > Lineage.FIRST_VERSION) {
      rows.add(List.of("version", version + (upgrading ? ", not yet wholly in force" : "")));
    }
    if (failure != null) {
      rows.add(List.of("held up", failure));
    } else if (pastFailure != null) {
      rows.add(List.of("recovered", "from: " + pastFailure));
    }
    return TextTable.titled("App " + name, rows);
  }

  private static @Nullable String timeOf(long watermark) {
    if (watermark == Watermarks.NONE) {
      return null;
    }
    return watermark == Watermarks.END ? ENDED : Instant.ofEpochMilli(watermark).toString();
  }
}

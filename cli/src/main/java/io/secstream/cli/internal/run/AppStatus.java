package io.secstream.cli.internal.run;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.cli.internal.console.Counted;
import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.StageOffsets;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.storm.TierTopology;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} shows of one app.
 *
 * @param watermark in ISO 8601, or "end"; null before the first
 * @param lag the offsets that each stage has yet to commit
 */
public record AppStatus(
    String name,
    boolean live,
    List<TierStatus> tiers,
    @Nullable String watermark,
    Map<String, Long> lag,
    long readings,
    long late,
    long duplicates,
    long unusable,
    @Nullable String failure) {
  /** {@code status} is Storm's in lower case, "stopped", or "unknown" while Nimbus is away. */
  public record TierStatus(
      String tier, String status, String scheduling, List<String> workers, List<String> errors) {}

  public static AppStatus of(Site site, String name) {
    AppReply stored = Deployment.describe(site, name);
    Plan plan = PlanJson.read(stored.getDefinition().getPlan());
    KafkaAccess kafka = site.kafka().impatient();
    try (ResultReader reader = new ResultReader(kafka, stored);
        StageOffsets offsets = new StageOffsets(kafka, plan)) {
      Map<String, Long> lag = new LinkedHashMap<>();
      plan.stages().forEach(stage -> lag.put(stage.name(), offsets.lag(stage)));
      Optional<String> failure = reader.readAll(result -> {});
      Tally tally = reader.tally();
      return new AppStatus(
          name,
          stored.getLive(),
          Stream.of(Tier.CLOUD, Tier.TRUSTED).map(tier -> of(site, name, tier)).toList(),
          timeOf(reader.watermarkMillis()),
          lag,
          tally.getReadings(),
          tally.getLate(),
          tally.getDuplicates(),
          tally.getUnusable(),
          failure.orElse(null));
    }
  }

  public static String toJson(List<AppStatus> apps) {
    return new ObjectMapper().valueToTree(Map.of("apps", apps)).toPrettyString();
  }

  public String toText() {
    List<List<String>> rows = new ArrayList<>();
    for (TierStatus tier : tiers) {
      rows.add(
          List.of(
              tier.tier(),
              tier.status()
                  + (tier.workers().isEmpty() ? "" : " on " + String.join(", ", tier.workers()))
                  + (tier.scheduling().isEmpty() ? "" : " (" + tier.scheduling() + ")")));
      tier.errors().forEach(error -> rows.add(List.of("", "last error " + error)));
    }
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
    if (failure != null) {
      rows.add(List.of("held up", failure));
    }
    return TextTable.titled("App " + name, rows);
  }

  private static TierStatus of(Site site, String app, Tier tier) {
    try {
      return site.storm()
          .state(TierTopology.nameOf(app, tier))
          .map(
              state ->
                  new TierStatus(
                      tier.label(),
                      state.status().toLowerCase(Locale.ROOT),
                      state.scheduling(),
                      state.workers(),
                      state.errors().stream()
                          .map(
                              error ->
                                  "of %s at %s: %s"
                                      .formatted(error.component(), error.time(), error.message()))
                          .toList()))
          .orElse(new TierStatus(tier.label(), "stopped", "", List.of(), List.of()));
    } catch (ClusterException e) {
      return new TierStatus(
          tier.label(), "unknown", String.valueOf(e.getMessage()), List.of(), List.of());
    }
  }

  private static @Nullable String timeOf(long watermark) {
    if (watermark == Watermarks.NONE) {
      return null;
    }
    return watermark == Watermarks.END ? "end" : Instant.ofEpochMilli(watermark).toString();
  }
}

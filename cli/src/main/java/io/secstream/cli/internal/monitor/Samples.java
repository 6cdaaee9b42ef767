package io.secstream.cli.internal.monitor;

import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.run.AppStatus;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.run.TierStatus;
import io.secstream.cli.internal.run.TrustedCopy;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.gateway.internal.Fate;
import io.secstream.gateway.internal.Journal;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.runtime.internal.kafka.Catalogue;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.stage.StageException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.KafkaException;

/** Takes samples. A failure's reason is left out of them, since it may quote plaintext. */
public final class Samples {
  private static final String KAFKA = "kafka";
  private static final String KEY_MANAGER = "key-manager";

  /** Within the ten seconds that Prometheus waits, so that an outage can be scraped. */
  private static final String PROBE_MILLIS = "5000";

  private Samples() {}

  /** Of all apps, from the key manager, Kafka and Nimbus. */
  public static Sample ofSite(Site site) {
    Sample sample = new Sample();
    boolean kafka = answers(site.kafka());
    sample.putReachable(KAFKA, kafka);
    sample.putReachable("nimbus", nimbusAnswers(site));
    List<KeyStatus.AppKeyStatus> apps;
    try {
      apps = site.keyStatus().apps();
    } catch (KeyServiceException e) {
      sample.putReachable(KEY_MANAGER, false);
      return sample;
    }
    sample.putReachable(KEY_MANAGER, true);
    for (KeyStatus.AppKeyStatus app : apps) {
      addKeys(app, sample);
      try {
        if (kafka) {
          addProgress(AppStatus.of(site, app.name()), sample);
        }
      } catch (StageException | FormatException | KafkaException | KeyServiceException e) {
        sample.addProblem("the results of app " + app.name() + " cannot be read");
      }
    }
    return sample;
  }

  public static Sample ofCopy(String app, TrustedCopy copy) {
    Sample sample = new Sample();
    long heldUp = copy.partitions().heldUp();
    sample.put(Metric.COPY_PARTITIONS, copy.partitions().held(), app);
    sample.put(Metric.COPY_PARTITIONS_HELD_UP, (double) heldUp, app);
    if (heldUp > 0) {
      sample.addProblem("a partition is held up; this copy's standard error says why");
    }
    try {
      copy.lag()
          .forEach((stage, lag) -> sample.put(Metric.LAG_OFFSETS, lag.doubleValue(), app, stage));
      sample.putReachable(KAFKA, true);
    } catch (KafkaException e) {
      sample.putReachable(KAFKA, false);
    }
    return sample;
  }

  public static Sample ofGateway(Journal journal) {
    Sample sample = new Sample();
    for (Fate fate : Fate.values()) {
      sample.put(Metric.GATEWAY_MESSAGES_TOTAL, (double) journal.count(fate), fate.label());
    }
    journal.reachable().forEach((peer, answers) -> sample.putReachable(peer.label(), answers));
    return sample;
  }

  private static boolean answers(KafkaAccess kafka) {
    Map<String, String> settings = new HashMap<>(kafka.settings());
    // Kafka refuses a call's timeout that is shorter than a request's.
    String millis =
        settings.computeIfAbsent(
            CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, key -> PROBE_MILLIS);
    settings.put(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, millis);
    try (Catalogue catalogue = new Catalogue(new KafkaAccess(settings))) {
      catalogue.clusterId();
      return true;
    } catch (KafkaException e) {
      return false;
    }
  }

  private static boolean nimbusAnswers(Site site) {
    try {
      site.storm().state("any");
      return true;
    } catch (ClusterException | UsageException e) {
      return false;
    }
  }

  private static void addKeys(KeyStatus.AppKeyStatus app, Sample sample) {
    for (KeyStatus.Group group : app.groups()) {
      group.epochs().stream()
          .max(Comparator.comparingInt(KeyStatus.Epoch::epoch))
          .ifPresent(
              newest ->
                  sample.put(
                      Metric.KEY_AGE_SECONDS,
                      (double) newest.ageSeconds(),
                      app.name(),
                      group.name()));
      sample.put(Metric.KEY_ROTATION_DUE, group.rotationDue() ? 1 : 0, app.name(), group.name());
      sample.put(Metric.KEY_STRAGGLERS, (double) group.stragglerCount(), app.name(), group.name());
    }
  }

  private static void addProgress(AppStatus app, Sample sample) {
    String name = app.name();
    Map.of(
            Metric.READINGS_TOTAL,
            app.readings(),
            Metric.LATE_TOTAL,
            app.late(),
            Metric.DUPLICATES_TOTAL,
            app.duplicates(),
            Metric.UNUSABLE_TOTAL,
            app.unusable(),
            Metric.DECRYPTIONS_TOTAL,
            app.decryptions(),
            Metric.REENCRYPTIONS_TOTAL,
            app.reencryptions(),
            Metric.POOL_DEPTH,
            (long) app.poolDepth())
        .forEach((metric, count) -> sample.put(metric, count.doubleValue(), name));
    sample.put(Metric.HELD_UP, app.failure() == null ? 0 : 1, name);
    app.lag()
        .forEach((stage, lag) -> sample.put(Metric.LAG_OFFSETS, lag.doubleValue(), name, stage));
    String watermark = app.watermark();
    if (watermark != null) {
      sample.put(
          Metric.WATERMARK_SECONDS,
          watermark.equals(AppStatus.ENDED)
              ? Double.POSITIVE_INFINITY
              : (double) Instant.parse(watermark).getEpochSecond(),
          name);
    }

    for (TierStatus tier : app.tiers()) {
      if (!tier.status().equals(TierStatus.UNKNOWN)) {
        sample.put(Metric.WORKERS, tier.workers().size(), name, tier.tier());
      }
    }
    if (app.needsAttention()) {
      sample.addProblem("app " + name + " needs attention; 'secstream status' says why");
    }
  }
}

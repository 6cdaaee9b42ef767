package io.secstream.cli.internal.run;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.console.RunFailedException;
import io.secstream.compiler.internal.upgrade.Situation;
import io.secstream.compiler.internal.upgrade.Upgrade;
import io.secstream.compiler.internal.upgrade.UpgradePlanner;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.AppDefinition;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.StageOffsets;
import io.secstream.runtime.internal.kafka.StreamLogs;
import io.secstream.runtime.internal.stage.Watermarks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Takes a submitted app to its next version. */
public final class Upgrader {
  /** The running version's workers may outlive the planning by this long. */
  private static final Duration LAST_WORK = Duration.ofSeconds(30);

  private static final Duration DEVICES_SWITCH = Duration.ofMinutes(1);
  private static final Duration STANDSTILL = Duration.ofSeconds(20);

  private final Site site;
  private final LoadedApp app;
  private final Plan running;
  private final Upgrade upgrade;

  /**
   * Plans the step, and changes nothing. {@code fromMillis} is as for {@link UpgradePlanner#plan}.
   */
  public Upgrader(LoadedApp app, Site site, OptionalLong fromMillis) {
    this.site = site;
    this.app = app;
    AppReply stored = Deployment.describe(site, app.plan().app());
    running = PlanJson.read(stored.getDefinition().getPlan());
    upgrade =
        UpgradePlanner.plan(
            running,
            StoredOptions.read(stored.getDefinition().getOptions()),
            app.topology(),
            survey(stored),
            fromMillis);
  }

  public Upgrade upgrade() {
    return upgrade;
  }

  /** Whether the plan stays. An app's jar may still have other code. */
  public boolean keepsThePlan() {
    return upgrade.plan().version() == running.version();
  }

  /** Returns whether the app ran, and so runs again. If this breaks off, {@code submit} goes on. */
  public boolean apply() throws InterruptedException {
    String name = running.app();
    site.requireStorm();
    Arrangement arrangement = Arrangement.of(site.kafka().impatient(), name);
    boolean ran = Deployment.stop(site, name, Tier.CLOUD);
    if (ran) {
      // Rows that are on their way from a vertex that ends have no taker afterwards.
      try (StageOffsets offsets = new StageOffsets(site.kafka().impatient(), running)) {
        var unused = offsets.awaitProcessed(running.stagesIn(Tier.TRUSTED), STANDSTILL);
      }
    }
    ran |= Deployment.stop(site, name, Tier.TRUSTED);
    try {
      site.keys()
          .call(
              Route.UPGRADE,
              AppDefinition.newBuilder()
                  .setPlan(PlanJson.write(upgrade.plan()))
                  .setOptions(StoredOptions.write(upgrade.options()))
                  .build());
    } catch (KeyServiceException e) {
      throw new RunFailedException(
          e.getMessage()
              + ". App "
              + name
              + " is stopped; run 'secstream upgrade' again, and then 'secstream submit'",
          e);
    }
    if (ran) {
      Deployment next = Deployment.find(app, site).orElseThrow();
      next.start(arrangement);
      next.requirePlaced(arrangement);
    }
    return ran;
  }

  private Situation survey(AppReply stored) {
    KafkaAccess kafka = site.kafka().impatient();
    StreamLogs logs = new StreamLogs(kafka, running, IngressKey.fromWire(stored.getIngressKey()));
    Map<String, List<Long>> oldest = logs.oldestOffsets();
    try (ResultReader results = new ResultReader(kafka, stored)) {
      results.skipToEnd();
      long open = logs.unsentSinceMillis();
      long watermark = results.watermarkMillis();
      if (stored.getLive()) {
        open = Math.max(open, System.currentTimeMillis()) + LAST_WORK.toMillis();
      } else if (open == Watermarks.NONE && watermark != Watermarks.NONE) {
        // Kafka has deleted the last file's watermarks, which lay within its last pane.
        long pane =
            running.sources().stream()
                .mapToLong(source -> source.contract().pane().toMillis())
                .max()
                .orElseThrow();
        open = Math.min(watermark, ValueType.Temporal.YEAR_10000_MILLIS) + pane;
      }
      return new Situation(
          open,
          stored.getLive() ? DEVICES_SWITCH.toMillis() : 0,
          watermark,
          results.versionInForce(),
          results.isUpgrading(),
          Set.copyOf(stored.getGenerationsList()),
          Math.min(open, logs.wholeSinceMillis(oldest)),
          oldest);
    }
  }
}

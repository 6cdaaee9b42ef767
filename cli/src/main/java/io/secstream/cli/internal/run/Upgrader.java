package io.secstream.cli.internal.run;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.compiler.internal.Inheritance;
import io.secstream.compiler.internal.upgrade.Situation;
import io.secstream.compiler.internal.upgrade.Upgrade;
import io.secstream.compiler.internal.upgrade.UpgradePlanner;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.wire.AppDefinition;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.runtime.internal.kafka.CloudProgress;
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
  private final OptionalLong fromMillis;
  private final AppReply stored;
  private final Plan running;
  private final Situation planned;
  private Upgrade upgrade;

  /**
   * Plans the step, and changes nothing. {@code fromMillis} is as for {@link UpgradePlanner#plan}.
   */
  public Upgrader(LoadedApp app, Site site, OptionalLong fromMillis) {
    this.site = site;
    this.app = app;
    this.fromMillis = fromMillis;
    stored = Deployment.describe(site, app.plan().app());
    running = PlanJson.read(stored.getDefinition().getPlan());
    planned = survey();
    upgrade = plan(planned);
  }

  /** After {@link #apply} it has later times, if the app had moved past those that were planned. */
  public Upgrade upgrade() {
    return upgrade;
  }

  /** Whether the plan stays. An app's jar may still have other code. */
  public boolean keepsThePlan() {
    return upgrade.plan().version() == running.version();
  }

  /**
   * Returns whether the app ran, and so runs again. If this breaks off, {@code submit} goes on.
   *
   * @param mayDiscard whether rows that a vertex which ends has sent may be dropped
   */
  public boolean apply(boolean mayDiscard) throws InterruptedException {
    String name = running.app();
    String explanation =
        app.compiledWith(upgrade.options().with(Inheritance.NONE))
            .compilation()
            .explanation()
            .toJson();
    site.requireStorm();
    Arrangement arrangement = Arrangement.of(site.kafka().impatient(), name);
    boolean ran = Deployment.stop(site, name, Tier.CLOUD);
    boolean drained = !endsAVertex() || hasTrustedTierTakenAll(ran ? STANDSTILL : Duration.ZERO);
    ran |= Deployment.stop(site, name, Tier.TRUSTED);
    if (!drained && !mayDiscard) {
      throw new RunFailedException(
          "app "
              + name
              + " is stopped and unchanged, since a vertex that ends may have rows that the trusted tier has not taken; submit it as it was and upgrade it while it runs, or add --discard-state");
    }
    Situation now = survey();
    if (stored.getLive()
        ? now.watermarkMillis() >= planned.openMillis()
        : now.openMillis() != planned.openMillis()) {
      upgrade = plan(now);
    }
    store(explanation);
    if (ran) {
      Deployment next = Deployment.find(app, site).orElseThrow();
      next.start(arrangement);
      next.requirePlaced(arrangement);
    }
    return ran;
  }

  private Upgrade plan(Situation situation) {
    return UpgradePlanner.plan(
        running,
        StoredOptions.read(stored.getDefinition().getOptions()),
        app.topology(),
        situation,
        fromMillis);
  }

  private boolean endsAVertex() {
    return !keepsThePlan()
        && running.lives().stream()
            .filter(life -> running.node(life.name()).vertexCode().isPresent())
            .anyMatch(life -> upgrade.plan().lineage().heirOf(life).isEmpty());
  }

  private boolean hasTrustedTierTakenAll(Duration standstill) throws InterruptedException {
    try (StageOffsets offsets = new StageOffsets(site.kafka().impatient(), running)) {
      return offsets.awaitProcessed(running.stagesIn(Tier.TRUSTED), standstill);
    }
  }

  private void store(String explanation) {
    try {
      site.keys()
          .call(
              Route.UPGRADE,
              AppDefinition.newBuilder()
                  .setPlan(PlanJson.write(upgrade.plan()))
                  .setOptions(StoredOptions.write(upgrade.options()))
                  .setExplanation(explanation)
                  .build());
    } catch (KeyServiceException e) {
      throw new RunFailedException(
          e.getMessage()
              + ". App "
              + running.app()
              + " is stopped; run 'secstream upgrade' again, and then 'secstream submit'",
          e);
    }
  }

  private Situation survey() {
    KafkaAccess kafka = site.kafka().impatient();
    StreamLogs logs = new StreamLogs(kafka, running, IngressKey.fromWire(stored.getIngressKey()));
    Map<String, List<Long>> oldest = logs.oldestOffsets();
    long open = logs.unsentSinceMillis();
    CloudProgress reached;
    try (ResultReader results = new ResultReader(kafka, stored)) {
      results.skipToEnd();
      boolean expired =
          (results.oldest() > 0 && results.watermarkMillis() == Watermarks.NONE)
              || (open == Watermarks.NONE
                  && oldest.values().stream().flatMap(List::stream).anyMatch(offset -> offset > 0));
      reached =
          expired
              ? CloudProgress.of(kafka, running)
              : new CloudProgress(
                  results.versionInForce(), results.isUpgrading(), results.watermarkMillis(), open);
    }
    open =
        stored.getLive()
            ? Math.max(open, System.currentTimeMillis()) + LAST_WORK.toMillis()
            : Math.max(open, reached.unsentSinceMillis());
    return new Situation(
        open,
        stored.getLive() ? DEVICES_SWITCH.toMillis() : 0,
        reached.watermarkMillis(),
        reached.version(),
        reached.catchingUp(),
        Set.copyOf(stored.getGenerationsList()),
        Math.min(open, logs.wholeSinceMillis(oldest)),
        oldest);
  }
}

package io.secstream.cli.internal.run;

import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.runtime.internal.kafka.StageOffsets;
import java.time.Duration;

/** What has been published to an app, and has yet to pass its stages. */
public record PendingWork(Site site, Plan plan) {
  /** For a wait that has ended without success. */
  public static final String WARNING =
      "the app has not processed all that was published; 'secstream status' says why";

  /** Longer than a worker takes to start. */
  private static final Duration STANDSTILL = Duration.ofSeconds(60);

  /** Waits until it has reached the results, and returns false if the app stands still first. */
  public boolean awaitResults() throws InterruptedException {
    try (StageOffsets offsets = new StageOffsets(site.kafka().impatient(), plan)) {
      return offsets.awaitProcessed(standstill());
    }
  }

  /** The same, as far as the cloud's stages go. */
  public boolean awaitCloud() throws InterruptedException {
    try (StageOffsets offsets = new StageOffsets(site.kafka().impatient(), plan)) {
      return offsets.awaitProcessed(plan.stagesIn(Tier.CLOUD), standstill());
    }
  }

  /** Workers go on without Nimbus, so a tier whose state is unknown is waited for. */
  private Duration standstill() {
    boolean running =
        AppStatus.tiersOf(site, plan.app()).stream()
            .noneMatch(tier -> tier.status().equals(TierStatus.STOPPED));
    return running ? STANDSTILL : Duration.ZERO;
  }
}

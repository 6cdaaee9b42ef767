package io.secstream.cli.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.embedded.TopologyState;
import io.secstream.protocol.internal.plan.Tier;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class TierStatusTest {
  private static final Instant NOW = Instant.parse("2026-03-02T06:00:00Z");
  private static final List<String> SLOT = List.of("vault:6700");

  @Test
  void aTierWithoutASlotGivesTheSchedulersReason() {
    TopologyState state =
        new TopologyState(
            "ACTIVE", "Waiting for a trusted slot", Duration.ZERO, List.of(), false, List.of());
    assertThat(TierStatus.of(Tier.TRUSTED, state, NOW).waiting())
        .isEqualTo("Waiting for a trusted slot");
  }

  @Test
  void aSlotThatStaysSilentPointsToTheGuard() {
    assertThat(status(Duration.ofMinutes(5), /* reporting= */ false).waiting()).contains("guard");
    assertThat(status(Duration.ofSeconds(5), /* reporting= */ false).waiting()).isNull();
    assertThat(status(Duration.ofMinutes(5), /* reporting= */ true).waiting()).isNull();
  }

  @Test
  void anErrorThatIsNotRepeatedHasPassed() {
    List<TopologyState.LastError> errors =
        List.of(
            new TopologyState.LastError("a", NOW.minusSeconds(5), "now"),
            new TopologyState.LastError("b", NOW.minusSeconds(600), "then"));
    TierStatus status =
        TierStatus.of(
            Tier.CLOUD,
            new TopologyState("ACTIVE", "", Duration.ofDays(1), SLOT, true, errors),
            NOW);
    assertThat(status.errors()).singleElement().asString().endsWith("now");
    assertThat(status.pastErrors()).singleElement().asString().endsWith("then");
  }

  private static TierStatus status(Duration uptime, boolean reporting) {
    return TierStatus.of(
        Tier.TRUSTED, new TopologyState("ACTIVE", "", uptime, SLOT, reporting, List.of()), NOW);
  }
}

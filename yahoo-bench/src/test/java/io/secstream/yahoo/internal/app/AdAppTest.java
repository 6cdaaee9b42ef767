package io.secstream.yahoo.internal.app;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.schema.Sensitivity;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AdAppTest {
  @Test
  void aPlanThatLeavesTheJoinToTheTrustedTierIsRefused() {
    assertThatThrownBy(() -> AdApp.requireCloudWorksOnCiphertexts(planWith(Sensitivity.HIGH)))
        .hasMessageContaining("does not filter and join in the cloud");
  }

  @Test
  void aPlanThatComparesPlaintextIsRefused() {
    assertThatThrownBy(() -> AdApp.requireCloudWorksOnCiphertexts(planWith(Sensitivity.NONE)))
        .hasMessageContaining("in the clear");
  }

  private static Plan planWith(Sensitivity compared) {
    return LoadedApp.of(
            AdApp.named("yahoo", Duration.ofSeconds(10), compared), CompileOptions.defaults())
        .plan();
  }
}

package io.secstream.topologies.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.SecApp;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class ReferenceAppTest {
  @Test
  void eachIsFoundByNameAndItsFileFollowsFromTheSeed() {
    assertThat(ServiceLoader.load(SecApp.class))
        .allSatisfy(
            app -> {
              ReferenceApp reference = (ReferenceApp) app;
              assertThat(reference.generateFile(1))
                  .isEqualTo(reference.generateFile(1))
                  .isNotEqualTo(reference.generateFile(2));
            })
        .extracting(app -> app.topology().name())
        .containsExactlyInAnyOrder("smart-meter", "heartbeat", "taxi", "smoothing");
  }
}

package io.secstream.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DeviceOptionsTest {
  @Test
  void eachSettingOutlastsTheLaterOnesAndLeavesTheOriginalAlone() {
    DeviceOptions defaults = DeviceOptions.defaults();

    DeviceOptions options =
        defaults
            .withoutBackgroundPrecomputation()
            .withBufferIn(Path.of("spool"))
            .withBufferInMemory()
            .withSyncEvery(Duration.ofSeconds(5))
            .withClock(() -> Optional.of(Instant.EPOCH))
            .withHeldBytes(1)
            .withPoolBytes(2)
            .withCacheBytes(3)
            .withSpeculationBytes(4)
            .withBufferBytes(5)
            .withHeldBytes(6);

    assertThat(budgetsOf(options)).containsExactly(6L, 2L, 3L, 4L, 5L);
    assertThat(options.precomputesInBackground).isFalse();
    assertThat(options.bufferFolder).isEqualTo(Path.of("spool"));
    assertThat(options.bufferInMemory).isTrue();
    assertThat(options.withBufferIn(Path.of("other")).bufferInMemory).isFalse();
    assertThat(options.syncEvery).hasSeconds(5);
    assertThat(options.clock.get()).contains(Instant.EPOCH);
    assertThat(budgetsOf(defaults)).containsExactly(1L << 20, 256L << 10, 64L << 10, 0L, 64L << 20);
  }

  private static List<Long> budgetsOf(DeviceOptions options) {
    return List.of(
        options.heldBytes,
        options.poolBytes,
        options.cacheBytes,
        options.speculationBytes,
        options.bufferBytes);
  }
}

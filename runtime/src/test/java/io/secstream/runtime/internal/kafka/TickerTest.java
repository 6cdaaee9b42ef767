package io.secstream.runtime.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TickerTest {
  @ParameterizedTest
  @CsvSource({
    "7000, 0, 1000",
    "7008, 0, 992",
    "7999, 0, 1",
    "7008, 300000, 992",
    "7008, 250, 242",
    "7258, 250, 992",
    "100, 60000, 900"
  })
  void theNextTickTakesTheWatermarkToAWholeSecond(long tick, long lateness, long pause) {
    assertThat(Ticker.pauseAfter(tick, List.of(Duration.ofMillis(lateness)))).isEqualTo(pause);
  }

  @Test
  void streamsWhoseSecondsDifferEachGetTheirTick() {
    List<Duration> latenesses = List.of(Duration.ofMinutes(5), Duration.ofMillis(1500));

    assertThat(Ticker.pauseAfter(7008, latenesses)).isEqualTo(492);
    assertThat(Ticker.pauseAfter(7508, latenesses)).isEqualTo(492);
  }
}

package io.secstream.cli.internal.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TimeLeftTest {
  private static final long SECOND = 1_000_000_000;

  private final TimeLeft timeLeft = new TimeLeft();

  @Test
  void slowStartDoesNotCount() {
    for (int second = 0; second < 4; second++) {
      assertThat(timeLeft.secondsAfter((50 + second) * SECOND, 10L * second, 10_030)).isEmpty();
    }
    timeLeft.secondsAfter(54 * SECOND, 1030, 10_030);
    timeLeft.secondsAfter(55 * SECOND, 2030, 10_030);
    assertThat(timeLeft.secondsAfter(56 * SECOND, 3030, 10_030)).hasValue(7);
  }

  @Test
  void stalledOrFinishedStepHasNoEstimate() {
    timeLeft.secondsAfter(0, 5, 10);
    assertThat(timeLeft.secondsAfter(60 * SECOND, 5, 10)).isEmpty();
    assertThat(timeLeft.secondsAfter(61 * SECOND, 10, 10)).isEmpty();
  }
}

package io.secstream.cli.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.topologies.internal.smartmeter.MeterReading;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LiveCheckTest {
  private final LiveCheck check = new LiveCheck();

  @BeforeEach
  void sendOneWindowAndLoseAReading() {
    check.sent(new MeterReading("a", Instant.ofEpochSecond(0), new BigDecimal("1.000")));
    check.sent(new MeterReading("a", Instant.ofEpochSecond(1), new BigDecimal("2.000")));
    check.sent(new MeterReading("a", Instant.ofEpochSecond(2), new BigDecimal("4.000")));
    give("1.000");
  }

  @Test
  void aWindowCountsOnceItsCorrectionHasCome() {
    assertThat(check.confirm(Set.of(), 0)).isZero();
    give("3.000");

    assertThat(check.confirm(Set.of(), 1)).isOne();
  }

  @Test
  void aFinalWindowThatLacksAReadingFailsUnlessItsHomeWasRevoked() {
    assertThatThrownBy(() -> check.confirm(Set.of(), 1)).hasMessageContaining("differs");
    assertThat(check.confirm(Set.of("a"), 1)).isOne();
  }

  private void give(String total) {
    Value start = new Value.Time(0);
    Value sum = Value.from(new BigDecimal(total));
    check.given(
        new Result(LiveCheck.BY_HOME, 0, List.of(), 0, List.of(start, Value.from("a"), sum), null));
    check.given(new Result(LiveCheck.TOTAL, 0, List.of(), 0, List.of(start, sum), null));
  }
}

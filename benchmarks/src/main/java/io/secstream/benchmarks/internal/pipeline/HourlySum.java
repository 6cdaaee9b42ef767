package io.secstream.benchmarks.internal.pipeline;

import io.secstream.cli.internal.console.RunFailedException;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.math.BigDecimal;

/** One result: an hour's load of one meter, or of {@link #ALL_METERS}. */
public record HourlySum(long hourStartMillis, String meter, long watts) {
  static final String ALL_METERS = "";

  public static HourlySum of(Result result) {
    if (result.failure() != null) {
      throw new RunFailedException("a result failed: " + result.failure());
    }
    BigDecimal kw = ((Value.Decimal) result.values().get(0)).value();
    return new HourlySum(
        result.windowStartMillis(),
        result.key().isEmpty() ? ALL_METERS : ((Value.Text) result.key().get(0)).value(),
        kw.movePointRight(MeterLoad.KW_SCALE).longValueExact());
  }
}

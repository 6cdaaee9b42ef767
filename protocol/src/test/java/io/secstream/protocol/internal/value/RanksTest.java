package io.secstream.protocol.internal.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RanksTest {
  /** Order-revealing encryption shows the first bit in which two offsets differ. */
  @ParameterizedTest
  @CsvSource({"0, 0", "0, 255", "0, 256", "-5, 1000"})
  void nullDiffersFromEveryValueInTheHighestBit(long min, long max) {
    Ranks ranks =
        Ranks.of(new ValueType.Numeric(0, BigInteger.valueOf(min), BigInteger.valueOf(max)));
    BigInteger none = ranks.rankOf(Value.ofNull());

    assertThat(
            LongStream.rangeClosed(min, max)
                .map(value -> ranks.rankOf(Value.of(value)).subtract(none).bitLength()))
        .containsOnly((long) ranks.range().bits());
    assertThat(ranks.valueAt(none)).isEqualTo(Value.ofNull());
  }
}

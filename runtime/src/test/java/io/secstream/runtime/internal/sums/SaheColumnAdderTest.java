package io.secstream.runtime.internal.sums;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.Series;
import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.evaluate.SaheSum;
import io.secstream.runtime.internal.stage.StageException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SaheColumnAdderTest {
  private static final SaheParameters PARAMETERS = SaheParameters.of(1, 63);

  @Test
  void aSumOfTooManyRunsIsRefusedWithItsMendBeforeItOutgrowsARecord() {
    Adder adder = new SaheColumnAdder(PARAMETERS);
    assertThat(adder.read(List.of(adder.resume(ofDevices(32_768)))).get(0))
        .hasSizeLessThan(2 << 20);
    assertThatThrownBy(() -> adder.read(List.of(adder.resume(ofDevices(32_769)))))
        .isInstanceOf(StageException.class)
        .hasMessageContaining("use --additive paillier");
  }

  @Test
  void runsWhoseGapsHaveBeenFilledCountAsOne() {
    Adder adder = new SaheColumnAdder(PARAMETERS);
    Adder.Total total = adder.newTotal();
    LongStream.range(0, 20_000).forEach(run -> total.add(new Numbered(2 * run), 0));
    LongStream.range(0, 13_000).forEach(gap -> total.add(new Numbered(2 * gap + 1), 0));

    byte[] sum = adder.read(List.of(total)).get(0);

    assertThat(SaheSum.parse(PARAMETERS, sum).maskCount()).isEqualTo(2 * 7_000);
  }

  private record Numbered(long sequence) implements ReadingColumns {
    @Override
    public byte[] buffer() {
      return new byte[PARAMETERS.valueBytes()];
    }

    @Override
    public int columnStart(int column) {
      return 0;
    }

    @Override
    public int columnLength(int column) {
      return PARAMETERS.valueBytes();
    }

    @Override
    public Series series(int column) {
      return new Series(new byte[16], new byte[18]);
    }
  }

  private static byte[] ofDevices(int devices) {
    SaheSum sum = new SaheSum(PARAMETERS);
    for (int device = 0; device < devices; device++) {
      Series series = new Series(ByteBuffer.allocate(16).putInt(device).array(), new byte[18]);
      sum.add(series, 1L << 30, new byte[PARAMETERS.valueBytes()], 0);
    }
    return sum.read();
  }
}

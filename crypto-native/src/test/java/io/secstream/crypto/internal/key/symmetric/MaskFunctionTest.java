package io.secstream.crypto.internal.key.symmetric;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskFunctionTest {
  /** With three blocks for each id, the last of these carries into the counter's upper word. */
  @ParameterizedTest
  @ValueSource(longs = {0, 1L << 40, 0x5555_5555_5555_5550L})
  void aMaskIsTheSameAloneAndInALongRun(long firstId) {
    MaskFunction function = new MaskFunction(new byte[MaskFunction.KEY_BYTES], 40);
    ByteBuffer oneByOne = ByteBuffer.allocate(20 * function.strideBytes());
    LongStream.range(firstId, firstId + 20).forEach(id -> oneByOne.put(function.masks(id, 1)));

    assertThat(function.masks(firstId, 20)).isEqualTo(oneByOne.array());
  }
}

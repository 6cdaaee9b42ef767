package io.secstream.crypto.evaluate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.MultiplicativePacking.Packed;
import io.secstream.crypto.testing.MultiplicativeScheme;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MultiplicativePackingTest {
  private static final String ALL = "io.secstream.crypto.testing.MultiplicativeScheme#all";
  private static final String BOTH = "io.secstream.crypto.testing.MultiplicativeScheme#both";
  private static final MultiplicativePacking PACKING = MultiplicativePacking.of(32, 7, 1918);
  private static final long LARGEST = 0xFFFF_FFFFL;

  @Test
  void itemsLeaveRoomForTheMiddleBinomial() {
    assertThat(
            IntStream.rangeClosed(1, 7)
                .map(r -> MultiplicativePacking.of(32, r, 1918).itemBits() - 32 * r))
        .containsExactly(0, 1, 2, 3, 4, 5, 6);
    assertThat(MultiplicativePacking.of(8, 9, 1918).itemBits()).isEqualTo(72 + 7);
  }

  @Test
  void packingThatCannotFitIsRefused() {
    for (int[] bad :
        new int[][] {{32, 8}, {960, 1}, {0, 1}, {1, 0}, {Integer.MAX_VALUE, Integer.MAX_VALUE}}) {
      assertThatThrownBy(() -> MultiplicativePacking.of(bad[0], bad[1], 1918))
          .isInstanceOf(PlaintextRangeException.class);
    }
  }

  @Test
  void negativeOrWideNumberIsRefused() {
    for (long bad : new long[] {-1, LARGEST + 1}) {
      assertThatThrownBy(() -> PACKING.pack(BigInteger.valueOf(bad), BigInteger.ONE))
          .isInstanceOf(PlaintextRangeException.class);
      assertThatThrownBy(() -> PACKING.pack(BigInteger.ONE, BigInteger.valueOf(bad)))
          .isInstanceOf(PlaintextRangeException.class);
    }
  }

  @ParameterizedTest
  @MethodSource(ALL)
  <C extends MultiplicativeCiphertext<C>> void largestFactorsNeverCarryAndOneMoreIsRefused(
      MultiplicativeScheme<C> scheme) {
    Packed<C> factor = pair(scheme, LARGEST, LARGEST);
    List<Packed<C>> products = Stream.iterate(factor, factor::multiply).limit(7).toList();

    for (int i = 0; i < 7; i++) {
      BigInteger expected = BigInteger.valueOf(LARGEST).pow(i + 1);
      assertThat(products.get(i).unpack(scheme::decrypt)).containsExactly(expected, expected);
    }
    assertThatThrownBy(() -> products.get(6).multiply(factor))
        .isInstanceOf(PlaintextRangeException.class);
  }

  @ParameterizedTest
  @MethodSource(BOTH)
  <C extends MultiplicativeCiphertext<C>> void productOfTwoProductsAddsTheirCountersAndOne(
      MultiplicativeScheme<C> scheme) {
    Packed<C> left = pair(scheme, 2, 3).multiply(pair(scheme, 5, 7));
    Packed<C> product =
        PACKING.parse(left.multiply(left.multiply(pair(scheme, 1, 2))).toBytes(), scheme::parse);

    assertThat(product.counter()).isEqualTo(4);
    assertThat(product.unpack(scheme::decrypt)).hasToString("[100, 882]");
  }

  @ParameterizedTest
  @MethodSource(BOTH)
  <C extends MultiplicativeCiphertext<C>> void zeroInOneSlotLeavesTheOtherAlone(
      MultiplicativeScheme<C> scheme) {
    Packed<C> factor = pair(scheme, 2, 3);

    assertThat(factor.multiply(pair(scheme, 0, 5)).unpack(scheme::decrypt)).hasToString("[0, 15]");
    assertThat(factor.multiply(pair(scheme, 5, 0)).unpack(scheme::decrypt)).hasToString("[10, 0]");
    assertThat(factor.multiply(pair(scheme, 0, 0)).unpack(scheme::decrypt)).hasToString("[0, 0]");
  }

  @ParameterizedTest
  @MethodSource(BOTH)
  <C extends MultiplicativeCiphertext<C>> void quotientsNegativesAndOtherPackingsAreRefused(
      MultiplicativeScheme<C> scheme) {
    byte[] quotient = scheme.encrypt(4).invert().toBytes();
    Packed<C> negative = PACKING.parse(scheme.encrypt(-4).toBytes(), scheme::parse);
    Packed<C> other =
        MultiplicativePacking.of(8, 2, 1918).parse(scheme.encrypt(4).toBytes(), scheme::parse);

    assertThatThrownBy(() -> PACKING.parse(quotient, scheme::parse))
        .isInstanceOf(InvalidCiphertextException.class);
    assertThatThrownBy(() -> negative.unpack(scheme::decrypt))
        .isInstanceOf(InvalidCiphertextException.class);
    assertThatThrownBy(() -> pair(scheme, 1, 1).multiply(other))
        .isInstanceOf(KeyMismatchException.class);
  }

  private static <C extends MultiplicativeCiphertext<C>> Packed<C> pair(
      MultiplicativeScheme<C> scheme, long first, long second) {
    return PACKING.parse(
        scheme.bytesOf(PACKING.pack(BigInteger.valueOf(first), BigInteger.valueOf(second))),
        scheme::parse);
  }
}

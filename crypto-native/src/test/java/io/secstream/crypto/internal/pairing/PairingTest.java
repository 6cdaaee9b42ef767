package io.secstream.crypto.internal.pairing;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.crypto.internal.format.FixedWidth;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PairingTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final BigInteger ORDER =
      new BigInteger("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001", 16);
  private static final BigInteger FIELD =
      new BigInteger(
          "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab",
          16);

  private final Random random = new Random(1);

  @Test
  void thePairingIsBilinearAndBothWaysOfRaisingAgree() {
    for (int round = 0; round < 5; round++) {
      Scalar a = scalar(new BigInteger(300, random));
      Scalar b = scalar(new BigInteger(300, random));

      assertThat(Gt.pairing(G1.GENERATOR.times(a), G2.GENERATOR.times(b)))
          .isNotEqualTo(Gt.ONE)
          .isEqualTo(Powers.ofGenerator(a.times(b)))
          .isEqualTo(Powers.of(Powers.ofGenerator(a), b));
    }
  }

  @Test
  void scalarsAreNumbersModuloTheOrder() {
    for (int signed : new int[] {0, 1, -1, 32_760, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
      assertThat(new BigInteger(1, Scalar.of(signed).encode()))
          .isEqualTo(BigInteger.valueOf(signed).mod(ORDER));
    }
    assertThat(new BigInteger(1, Scalar.of(7).inverse().encode()))
        .isEqualTo(BigInteger.valueOf(7).modInverse(ORDER));
    assertThat(Scalar.decode(FixedWidth.encode(ORDER.add(BigInteger.ONE), Scalar.BYTES))).isEmpty();
    assertThat(Scalar.decode(new byte[Scalar.BYTES])).isEmpty();
  }

  @Test
  void everyElementComesBackFromHalfItsBytes() {
    for (int exponent : new int[] {0, 1, -1, 2, 123_456_789}) {
      Gt element = Powers.ofGenerator(Scalar.of(exponent));

      assertThat(element.encode()).hasSize(288);
      assertThat(Gt.decode(element.encode(), 0)).contains(element);
    }
  }

  @Test
  void anElementOfNormOneOutsideTheGroupOrInASecondFormIsRefused() {
    byte[] other = Gt.GENERATOR.encode();
    other[Gt.BYTES - 1] ^= 1;
    assertThat(Gt.decode(other, 0)).isEmpty();

    byte[] unreduced = Gt.GENERATOR.encode();
    byte[] first = FixedWidth.encode(new BigInteger(1, unreduced, 0, 48).add(FIELD), 48);
    System.arraycopy(first, 0, unreduced, 0, first.length);
    assertThat(Gt.decode(unreduced, 0)).isEmpty();
  }

  @Test
  void aPointOfTheCurveOutsideItsGroupIsRefused() {
    int onTheCurve = 0;
    for (int x = 1; x < 20; x++) {
      byte[] first = HEX.parseHex("80" + "00".repeat(46) + HEX.toHexDigits((byte) x));
      byte[] second = HEX.parseHex("80" + "00".repeat(94) + HEX.toHexDigits((byte) x));
      onTheCurve +=
          Blst.blst_p1_uncompress(new long[12], first) == 0
                  && Blst.blst_p2_uncompress(new long[24], second) == 0
              ? 1
              : 0;

      assertThat(G1.decode(first, 0)).isEmpty();
      assertThat(G2.decode(second, 0)).isEmpty();
    }
    assertThat(onTheCurve).isPositive();
  }

  private static Scalar scalar(BigInteger number) {
    return Scalar.reduced(number.toByteArray());
  }
}

package io.secstream.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.evaluate.AdditiveCiphertext;
import io.secstream.crypto.testing.AdditiveScheme;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every additive scheme on every back end. */
@ParameterizedClass
@MethodSource("io.secstream.crypto.testing.AdditiveScheme#all")
class AdditiveContractTest<C extends AdditiveCiphertext<C>> {
  @Parameter AdditiveScheme<C> scheme;

  @Test
  void negativesAdd() {
    assertThat(scheme.decrypt(scheme.encrypt(-99).add(scheme.encrypt(9)))).isEqualTo(-90);
  }

  @Test
  void aConstantSurvivesTheCancellingOfAllElse() {
    C x = scheme.encrypt(12);
    BigInteger five = BigInteger.valueOf(5);
    assertThat(scheme.decrypt(x.subtract(x).add(five))).isEqualTo(5);
    assertThat(scheme.decrypt(x.multiply(BigInteger.ZERO).add(five).negate())).isEqualTo(-5);
  }

  @Test
  void packedSlotsSubtractSideBySide() {
    SlotLayout layout = SlotLayout.of(16, 16);
    C left = scheme.encrypt(layout.pack(BigInteger.valueOf(5), BigInteger.ONE));
    C right = scheme.encrypt(layout.pack(BigInteger.TWO, BigInteger.valueOf(3)));
    assertThat(layout.unpack(scheme.decrypt(left.subtract(right))))
        .containsExactly(BigInteger.valueOf(3), BigInteger.valueOf(-2));
  }

  @Test
  void anyChainOfOperationsAgreesWithPlainArithmetic() {
    Random random = new Random(scheme.name().hashCode());
    BigInteger expected = BigInteger.ONE.shiftLeft(AdditiveScheme.BITS).subtract(BigInteger.ONE);
    C total = scheme.encrypt(expected);
    for (int step = 0; step < 10; step++) {
      BigInteger number = new BigInteger(random.nextInt(AdditiveScheme.BITS), random);
      number = random.nextBoolean() ? number : number.negate();
      BigInteger factor = BigInteger.valueOf(random.nextInt(2, 10) * (step < 5 ? -1L : 1L));
      total =
          switch (step % 5) {
            case 0 -> total.add(scheme.encrypt(number));
            case 1 -> total.subtract(scheme.encrypt(number));
            case 2 -> total.negate();
            case 3 -> total.add(number);
            default -> total.multiply(factor);
          };
      expected =
          switch (step % 5) {
            case 0, 3 -> expected.add(number);
            case 1 -> expected.subtract(number);
            case 2 -> expected.negate();
            default -> expected.multiply(factor);
          };
      assertThat(total.bound()).isGreaterThanOrEqualTo(expected.abs());
    }
    assertThat(scheme.decrypt(total)).isEqualTo(expected);
  }

  @Test
  void repeatedScalingIsExactUntilItIsRefused() {
    BigInteger nine = BigInteger.valueOf(9);
    List<C> powers = new ArrayList<>(List.of(scheme.encrypt(1)));
    assertThatThrownBy(
            () -> {
              while (powers.size() < 2000) {
                powers.add(powers.get(powers.size() - 1).multiply(nine));
              }
            })
        .isInstanceOf(PlaintextRangeException.class);
    int last = powers.size() - 1;
    assertThat(last).isGreaterThan(5);
    assertThat(scheme.decryption().apply(powers.get(last))).isEqualTo(nine.pow(last));
  }

  @Test
  void equalNumbersLookUnrelated() {
    assertThat(scheme.encrypt(7).toBytes()).isNotEqualTo(scheme.encrypt(7).toBytes());
  }

  @Test
  void aNumberTooLargeIsRefused() {
    assertThatThrownBy(() -> scheme.encryption().apply(BigInteger.ONE.shiftLeft(4000).negate()))
        .isInstanceOf(PlaintextRangeException.class);
  }

  @Test
  void aValueBeyondItsBoundIsAnErrorAndNeverAResult() {
    C understated = scheme.parser().apply(scheme.encrypt(-1000).toBytes(), BigInteger.valueOf(999));
    assertThatThrownBy(() -> scheme.decrypt(understated))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  @Test
  void bytesOfTheWrongLengthAreRefused() {
    byte[] whole = scheme.encrypt(1).toBytes();
    for (int length : new int[] {0, 1, whole.length - 1, whole.length + 1}) {
      assertThatThrownBy(() -> scheme.parser().apply(Arrays.copyOf(whole, length), BigInteger.ONE))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @Test
  void anotherKeysCiphertextNeitherAddsNorDecrypts() {
    C own = scheme.encrypt(1);
    C foreign = scheme.otherKey().get().encrypt(1);
    assertThatThrownBy(() -> own.add(foreign))
        .isInstanceOf(KeyMismatchException.class)
        .hasMessageFindingMatch(":(\\p{XDigit}{16}).*:(?!\\1)\\p{XDigit}{16}");
    assertThatThrownBy(() -> scheme.decryption().apply(foreign))
        .isInstanceOf(KeyMismatchException.class);
    assertThatThrownBy(() -> scheme.decrypt(foreign))
        .isInstanceOf(InvalidCiphertextException.class);
  }
}

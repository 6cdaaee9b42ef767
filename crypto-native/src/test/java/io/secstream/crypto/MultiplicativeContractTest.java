package io.secstream.crypto;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TEN;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.evaluate.MultiplicativeCiphertext;
import io.secstream.crypto.internal.multiplicative.FractionFormat;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import io.secstream.crypto.testing.MultiplicativeScheme;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every multiplicative scheme on every back end. */
class MultiplicativeContractTest {
  private static final String ALL = "io.secstream.crypto.testing.MultiplicativeScheme#all";
  private static final String BOTH = "io.secstream.crypto.testing.MultiplicativeScheme#both";

  @ParameterizedTest
  @MethodSource(ALL)
  <C extends MultiplicativeCiphertext<C>> void quotientsAreExactAndSignsAndZerosRight(
      MultiplicativeScheme<C> scheme) {
    C seven = scheme.encrypt(7);
    C minusTwo = scheme.encrypt(-2);
    C zero = scheme.encrypt(0);

    assertThat(
            Stream.of(
                    seven.divide(scheme.encrypt(2)),
                    seven.divide(minusTwo),
                    minusTwo.multiply(minusTwo),
                    minusTwo.power(-3),
                    seven.multiply(zero),
                    zero.divide(minusTwo),
                    zero.power(0),
                    minusTwo.multiply(ZERO),
                    minusTwo.multiply(TEN.negate()),
                    seven.divide(seven).multiply(TEN),
                    seven.invert().invert())
                .map(scheme::decrypt)
                .map(Fraction::toString))
        .containsExactly("7/2", "-7/2", "4", "-1/8", "0", "0", "1", "0", "20", "10", "7");
  }

  @ParameterizedTest
  @MethodSource(ALL)
  <C extends MultiplicativeCiphertext<C>> void divisionByZeroIsAnErrorWhateverFollowsIt(
      MultiplicativeScheme<C> scheme) {
    C five = scheme.encrypt(5);
    C zero = scheme.encrypt(0);
    C undefined = scheme.overTheWire(five.divide(zero));

    for (C result :
        List.of(
            undefined,
            zero.divide(zero),
            zero.power(-2),
            five.multiply(ZERO).invert(),
            undefined.invert(),
            five.divide(undefined),
            undefined.multiply(ZERO),
            undefined.power(0),
            undefined.power(0).invert())) {
      assertThatThrownBy(() -> scheme.decrypt(result)).isInstanceOf(DivisionByZeroException.class);
    }
  }

  @ParameterizedTest
  @MethodSource(ALL)
  <C extends MultiplicativeCiphertext<C>> void randomExpressionsAgreeWithPlainFractions(
      MultiplicativeScheme<C> scheme) {
    Random random = new Random(3);
    List<BigInteger> values = random.longs(11).mapToObj(BigInteger::valueOf).toList();
    List<byte[]> batch = scheme.encryptor().apply(values);
    for (int round = 0; round < 8; round++) {
      C result = scheme.encrypt(1);
      BigInteger above = ONE;
      BigInteger below = ONE;
      for (int step = 0; step < 6; step++) {
        int index = random.nextInt(values.size());
        BigInteger value = values.get(index);
        int exponent = random.nextInt(4);
        C operand = scheme.parse(batch.get(index), TWO.pow(63)).power(exponent);
        if (random.nextBoolean()) {
          result = result.multiply(operand).multiply(value);
          above = above.multiply(value.pow(exponent + 1));
        } else {
          result = scheme.overTheWire(operand.divide(result));
          BigInteger oldAbove = above;
          above = below.multiply(value.pow(exponent));
          below = oldAbove;
        }
      }
      assertThat(scheme.decrypt(result)).isEqualTo(new Fraction(above, below));
    }
  }

  @ParameterizedTest
  @MethodSource("io.secstream.crypto.Backend#available")
  void largestNumbersOfBothGroupsDecryptAndLargerOnesAreRefused(Backend backend) {
    for (int bits : new int[] {2048, 3072}) {
      checkTheEnds(MultiplicativeScheme.elGamal(TestKeys.SEED, bits, backend), bits);
      checkTheEnds(MultiplicativeScheme.smhe(TestKeys.SEED, bits, backend), bits);
    }
  }

  private static <C extends MultiplicativeCiphertext<C>> void checkTheEnds(
      MultiplicativeScheme<C> scheme, int groupBits) {
    BigInteger tooLarge = TWO.pow(groupBits - 130);
    BigInteger largest = tooLarge.subtract(ONE);
    C lowest = scheme.encrypt(largest.negate());
    BigInteger wrapsWhenSquared = TWO.pow(groupBits / 2).subtract(ONE);

    assertThat(scheme.decrypt(lowest.divide(scheme.encrypt(wrapsWhenSquared))))
        .isEqualTo(new Fraction(largest.negate(), wrapsWhenSquared));
    assertThatThrownBy(() -> scheme.bytesOf(tooLarge.negate()))
        .isInstanceOf(PlaintextRangeException.class);
    assertThatThrownBy(() -> lowest.multiply(TWO)).isInstanceOf(PlaintextRangeException.class);
    assertThatThrownBy(() -> lowest.invert().divide(lowest))
        .isInstanceOf(PlaintextRangeException.class);
  }

  @ParameterizedTest
  @MethodSource(ALL)
  <C extends MultiplicativeCiphertext<C>> void scalingByNineTenthsIsExactUntilItIsRefused(
      MultiplicativeScheme<C> scheme) {
    C factor = scheme.encrypt(9).divide(scheme.encrypt(10));
    C hundredTimes = Collections.nCopies(100, factor).stream().reduce(C::multiply).orElseThrow();

    assertThat(scheme.decrypt(hundredTimes))
        .isEqualTo(new Fraction(BigInteger.valueOf(9).pow(100), TEN.pow(100)));
    for (int exponent : new int[] {6, -6, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
      assertThatThrownBy(() -> hundredTimes.power(exponent))
          .isInstanceOf(PlaintextRangeException.class);
    }
  }

  @ParameterizedTest
  @MethodSource(BOTH)
  <C extends MultiplicativeCiphertext<C>> void negativeFactorsAreNeverSoManyThatTheyReadAsAZero(
      MultiplicativeScheme<C> scheme) {
    C minusOne = scheme.encrypt(-1);
    C zero = scheme.encrypt(0);
    C negatives = minusOne;
    C zeros = zero;
    for (int factors = 1; factors < 8191; factors = 2 * factors + 1) {
      negatives = negatives.multiply(negatives).multiply(minusOne);
      zeros = zeros.multiply(zeros).multiply(zero);
    }
    C full = scheme.overTheWire(negatives);

    assertThat(scheme.decrypt(full)).hasToString("-1");
    assertThat(scheme.decrypt(zeros)).hasToString("0");
    assertThat(scheme.decrypt(minusOne.power(Integer.MIN_VALUE))).hasToString("1");
    assertThatThrownBy(() -> full.multiply(minusOne)).isInstanceOf(PlaintextRangeException.class);
    assertThatThrownBy(() -> full.multiply(ONE.negate()))
        .isInstanceOf(PlaintextRangeException.class);
    assertThatThrownBy(() -> full.power(2)).isInstanceOf(PlaintextRangeException.class);
  }

  @ParameterizedTest
  @MethodSource(ALL)
  void ciphertextsShowNeitherZeroNorSignNorLegendreSymbol(MultiplicativeScheme<?> scheme) {
    BigInteger prime = SafePrimeGroup.ofBits(2048).prime();
    Predicate<BigInteger> isSquare =
        number -> number.modPow(prime.shiftRight(1), prime).equals(ONE);
    BigInteger noSquare =
        Stream.iterate(TWO, ONE::add).filter(isSquare.negate()).findFirst().orElseThrow();
    List<FractionFormat> ciphertexts =
        scheme.encryptor().apply(List.of(ZERO, ZERO, ONE, ONE.negate(), noSquare)).stream()
            .map(FractionFormat::parse)
            .toList();
    List<BigInteger> elements = new ArrayList<>();
    for (FractionFormat ciphertext : ciphertexts) {
      for (int at = 0; at + 256 <= ciphertext.numerator().length; at += 256) {
        elements.add(new BigInteger(1, ciphertext.numerator(), at, 256));
      }
    }

    assertThat(elements)
        .allMatch(isSquare)
        .allMatch(element -> element.bitLength() > 2000)
        .doesNotHaveDuplicates();
    assertThat(ciphertexts.stream().map(ciphertext -> new BigInteger(1, ciphertext.tally(), 0, 16)))
        .doesNotHaveDuplicates();
    assertThat(ciphertexts.stream().map(ciphertext -> ciphertext.toBytes().length).distinct())
        .hasSize(1);
  }

  @ParameterizedTest
  @MethodSource(ALL)
  <C extends MultiplicativeCiphertext<C>> void anotherKeyIsAnErrorNotANumber(
      MultiplicativeScheme<C> scheme) {
    MultiplicativeScheme<C> other = scheme.underAnotherKey().get();
    C own = scheme.encrypt(3);
    C foreign = other.encrypt(3);

    assertThatThrownBy(() -> own.divide(foreign))
        .isInstanceOf(KeyMismatchException.class)
        .hasMessageContainingAll(
            scheme.name().replaceFirst(" .*", ""), other.name().replaceFirst(" .*", ""));
    assertThatThrownBy(() -> scheme.decrypt(foreign)).isInstanceOf(KeyMismatchException.class);
    assertThatThrownBy(() -> scheme.decrypt(scheme.parse(foreign.toBytes(), TEN)))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  @ParameterizedTest
  @MethodSource(ALL)
  <C extends MultiplicativeCiphertext<C>> void valueBeyondItsBoundsIsRefused(
      MultiplicativeScheme<C> scheme) {
    C eleven = scheme.encrypt(-11);

    for (byte[] bytes : List.of(eleven.toBytes(), eleven.invert().toBytes())) {
      assertThatThrownBy(() -> scheme.decrypt(scheme.parser().parse(bytes, TEN, TEN)))
          .isInstanceOf(InvalidCiphertextException.class);
    }
    assertThatThrownBy(() -> scheme.parse(eleven.toBytes(), TEN.negate()))
        .isInstanceOf(PlaintextRangeException.class);
  }

  @ParameterizedTest
  @MethodSource(BOTH)
  <C extends MultiplicativeCiphertext<C>> void cutOffOrGarbledBytesGiveATypedError(
      MultiplicativeScheme<C> scheme) {
    byte[] good = scheme.bytesOf(TEN.negate());
    for (int length = 0; length <= good.length + 5; length++) {
      byte[] resized = Arrays.copyOf(good, length);
      if (length != good.length) {
        assertThatThrownBy(() -> scheme.parse(resized, TEN))
            .isInstanceOf(InvalidCiphertextException.class);
      }
    }
    for (int at = 0; at < good.length; at += at < 8 ? 1 : 7) {
      byte[] damaged = good.clone();
      damaged[at] ^= (byte) (at == 2 ? 1 : 0x40);
      assertThatThrownBy(() -> scheme.decrypt(scheme.parse(damaged, TEN)), "byte %d", at)
          .isInstanceOf(InvalidCiphertextException.class);
    }
    for (byte fill : new byte[] {0, -1}) {
      byte[] outOfRange = good.clone();
      Arrays.fill(outOfRange, 7, 7 + 256, fill);
      assertThatThrownBy(() -> scheme.parse(outOfRange, TEN))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }
}

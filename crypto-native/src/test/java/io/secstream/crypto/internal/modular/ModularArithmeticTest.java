package io.secstream.crypto.internal.modular;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.secstream.crypto.Backend;
import io.secstream.crypto.testing.OnEveryBackend;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

class ModularArithmeticTest {
  @OnEveryBackend
  void productsAndPowersAreThoseOfTheTextbook(Backend backend) {
    Random random = new Random(1);
    for (int bits : new int[] {512, 2048, 3072}) {
      BigInteger modulus = new BigInteger(bits, random).setBit(bits - 1).setBit(0);
      ModularArithmetic arithmetic = ModularArithmetic.of(modulus, backend);
      List<BigInteger> numbers =
          new ArrayList<>(
              List.of(BigInteger.ZERO, BigInteger.ONE, modulus.subtract(BigInteger.ONE)));
      List<byte[]> exponents = new ArrayList<>(List.of(new byte[3], new byte[] {-1, -1, -1}));
      while (numbers.size() < 11) {
        numbers.add(new BigInteger(bits, random).mod(modulus));
        exponents.add(new BigInteger(22, random).setBit(22).toByteArray());
      }
      BigInteger base = numbers.get(10);

      assertThat(arithmetic.products(numbers, numbers))
          .isEqualTo(numbers.stream().map(n -> n.pow(2).mod(modulus)).toList());
      assertThat(arithmetic.powers(numbers, new byte[] {-128, 5}))
          .isEqualTo(
              numbers.stream().map(n -> n.modPow(BigInteger.valueOf(0x8005), modulus)).toList());
      assertThat(arithmetic.fixedBase(base, 3).powers(exponents))
          .isEqualTo(
              exponents.stream().map(e -> base.modPow(new BigInteger(1, e), modulus)).toList());
    }
  }

  @OnEveryBackend
  void aModulusNeedNotFillItsLimbs(Backend backend) {
    for (int bits : new int[] {2, 63, 65, 521, 2047}) {
      BigInteger modulus = BigInteger.ONE.shiftLeft(bits - 1).setBit(0);
      ModularArithmetic arithmetic = ModularArithmetic.of(modulus, backend);
      List<BigInteger> minusOne = List.of(modulus.subtract(BigInteger.ONE));
      assertThat(arithmetic.products(minusOne, minusOne)).containsExactly(BigInteger.ONE);
      assertThat(arithmetic.powers(minusOne, new byte[] {3})).isEqualTo(minusOne);
      assertThat(arithmetic.powers(minusOne, new byte[0])).containsExactly(BigInteger.ONE);
      assertThat(arithmetic.powers(List.of(), new byte[1])).isEmpty();
      assertThat(arithmetic.fixedBase(minusOne.get(0), 1).powers(List.of(new byte[] {3})))
          .isEqualTo(minusOne);
    }
  }

  @OnEveryBackend
  void operandsOutOfRangeAreRefused(Backend backend) {
    BigInteger modulus = BigInteger.ONE.shiftLeft(511).setBit(0);
    ModularArithmetic arithmetic = ModularArithmetic.of(modulus, backend);
    List<BigInteger> one = List.of(BigInteger.ONE);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> arithmetic.products(one, List.of(modulus)));
    assertThatIllegalArgumentException().isThrownBy(() -> arithmetic.products(one, List.of()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> arithmetic.powers(List.of(BigInteger.ONE.negate()), new byte[1]));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> arithmetic.fixedBase(BigInteger.TWO, 2).powers(List.of(new byte[3])));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ModularArithmetic.of(BigInteger.TEN, backend));
  }
}

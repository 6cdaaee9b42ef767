package io.secstream.crypto.evaluate;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.PaillierAdder.Sum;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.testing.AwkwardNumbers;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PaillierAdderModelTest {
  @Property(tries = 60, seed = "1")
  void anySequenceOfOperationsGivesTheBytesOfPlainModularArithmetic(
      @ForAll @IntRange(min = 1, max = 20) int sumCount, @ForAll long seed) {
    for (Backend backend : Backend.available()) {
      new Model(512, backend, sumCount, seed).run(300);
    }
  }

  @Property(tries = 2, seed = "1")
  void theSameHoldsAtFullKeySizes(@ForAll long seed) {
    for (Backend backend : Backend.available()) {
      new Model(2048, backend, 9, seed).run(150);
      new Model(3072, backend, 9, seed).run(150);
    }
  }

  /** Does each operation on real sums and on numbers modulo N². */
  private static final class Model {
    private final PaillierPublicKey key;
    private final BigInteger square;
    private final PaillierAdder adder;
    private final List<Sum> sums;
    private final List<BigInteger> expected;
    private final Random random;

    Model(int bits, Backend backend, int sumCount, long seed) {
      key = TestKeys.ofBits(bits).publicKey();
      square = key.modulus().pow(2);
      adder = new PaillierAdder(key, backend);
      sums = new ArrayList<>(Stream.generate(adder::newSum).limit(sumCount).toList());
      expected = new ArrayList<>(Collections.nCopies(sumCount, ONE));
      random = new Random(seed);
    }

    void run(int steps) {
      for (int i = 0; i < steps; i++) {
        step(random.nextInt(sums.size()), random.nextInt(sums.size()));
      }
      check(IntStream.range(0, sums.size()).boxed().toList());
    }

    private void step(int target, int other) {
      Sum sum = sums.get(target);
      BigInteger number = AwkwardNumbers.below(square, random).max(ONE);
      byte[] bytes = FixedWidth.encode(number, key.ciphertextBytes());
      switch (random.nextInt(16)) {
        case 0 -> adder.flush();
        case 1 -> check(List.of(target, other, target));
        case 2 -> {
          sums.set(target, adder.newSum());
          expected.set(target, ONE);
        }
        case 3, 4 -> {
          sum.add(sums.get(other));
          expectTimes(target, expected.get(other));
        }
        case 5, 6 -> {
          sum.subtract(sums.get(other));
          expectTimes(target, expected.get(other).modInverse(square));
        }
        case 7, 8 -> {
          sum.subtract(bytes, 0);
          expectTimes(target, number.modInverse(square));
        }
        default -> {
          sum.add(bytes, 0);
          expectTimes(target, number);
        }
      }
    }

    private void expectTimes(int target, BigInteger factor) {
      expected.set(target, expected.get(target).multiply(factor).mod(square));
    }

    private void check(List<Integer> indexes) {
      assertThat(adder.read(indexes.stream().map(sums::get).toList()))
          .allSatisfy(bytes -> assertThat(bytes).hasSize(key.ciphertextBytes()))
          .map(FixedWidth::decode)
          .containsExactlyElementsOf(indexes.stream().map(expected::get).toList());
    }
  }
}

package io.secstream.crypto.internal.evaluate;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.Backend;
import io.secstream.crypto.CryptoException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.testing.AwkwardNumbers;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class KernelMultiplierTest {
  private static final List<Backend> NATIVE =
      Backend.available().stream().filter(backend -> backend != Backend.BIG_INTEGER).toList();

  @Provide
  Arbitrary<Integer> modulusBits() {
    return Arbitraries.of(512, 1024, 2048, 3072);
  }

  @Property(tries = 250, seed = "1")
  void raggedBatchesOfAnyBytesMatchBigIntegerUnderAnyModulus(
      @ForAll("modulusBits") int bits,
      @ForAll @Size(max = 20) List<@IntRange(min = 1, max = 26) Integer> lengths,
      @ForAll long seed) {
    Random random = new Random(seed);
    BigInteger modulus = AwkwardNumbers.below(ONE.shiftLeft(bits), random).setBit(bits - 1).or(ONE);
    BigInteger square = modulus.pow(2);
    List<List<byte[]>> factorLists =
        lengths.stream()
            .map(length -> Stream.generate(() -> factor(modulus, random)).limit(length).toList())
            .toList();
    List<byte[]> expected = new BigIntegerMultiplier(square).multiply(factorLists);

    for (Backend backend : NATIVE) {
      Multiplier multiplier = new KernelMultiplier(modulus, backend);
      List<byte[]> products = multiplier.multiply(factorLists);
      assertThat(products).hasSameSizeAs(expected);
      for (int i = 0; i < products.size(); i++) {
        BigInteger product = FixedWidth.decode(products.get(i));
        int drift = multiplier.driftBits() * (int) multiplier.drift(lengths.get(i));
        assertThat(product).isLessThan(square);
        assertThat(product.shiftLeft(drift).mod(square))
            .as("%s, product %d", backend, i)
            .isEqualTo(FixedWidth.decode(expected.get(i)));
      }
    }
  }

  @Example
  void theKernelRefusesEvenOrOversizedModuliAndEmptyProducts() {
    for (Backend backend : NATIVE) {
      assertThatThrownBy(() -> new KernelMultiplier(ONE.shiftLeft(511), backend))
          .isInstanceOf(CryptoException.class);
      assertThatThrownBy(() -> new KernelMultiplier(ONE.setBit(4095), backend))
          .isInstanceOf(CryptoException.class);
      Multiplier multiplier = new KernelMultiplier(ONE.setBit(511), backend);
      assertThatThrownBy(() -> multiplier.multiply(List.of(List.of())))
          .isInstanceOf(CryptoException.class);
    }
  }

  /** Below N², or any bytes at all, or with awkward digits in base N. */
  private static byte[] factor(BigInteger modulus, Random random) {
    int bits = 2 * modulus.bitLength();
    BigInteger factor =
        switch (random.nextInt(3)) {
          case 0 -> AwkwardNumbers.below(modulus.pow(2), random);
          case 1 -> AwkwardNumbers.below(ONE.shiftLeft(bits), random);
          default ->
              AwkwardNumbers.below(modulus, random)
                  .multiply(modulus)
                  .add(AwkwardNumbers.below(modulus, random));
        };
    // Multiples of N soon make a product zero, which would hide mistakes in the other factors.
    boolean rare = random.nextInt(20) == 0;
    return factor.mod(modulus).signum() == 0 && !rare
        ? factor(modulus, random)
        : FixedWidth.encode(factor, bits / Byte.SIZE);
  }
}

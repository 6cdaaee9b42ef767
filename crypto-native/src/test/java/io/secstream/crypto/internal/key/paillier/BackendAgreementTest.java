package io.secstream.crypto.internal.key.paillier;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.testing.AwkwardNumbers;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackendAgreementTest {
  private static final List<Integer> BATCH_SIZES = List.of(0, 1, 3, 4, 5, 8, 9, 17);

  private final Random random = new Random(1);

  @ParameterizedTest
  @ValueSource(ints = {512, 1024, 2048, 3072})
  void theSameRandomnessGivesTheSameCiphertextBytes(int bits) {
    PaillierPublicKey key = TestKeys.ofBits(bits).publicKey();
    List<Masking> maskings = Backend.available().stream().map(b -> Masking.of(key, b)).toList();
    for (int size : BATCH_SIZES) {
      List<byte[]> exponents = encode(numbers(ONE.shiftLeft(bits / 2)).limit(size), bits / 16);
      List<BigInteger> plaintexts = numbers(key.modulus()).limit(size).toList();
      List<List<byte[]>> results =
          maskings.stream().map(m -> m.encrypt(plaintexts, m.masks(exponents))).toList();
      assertThat(results)
          .allSatisfy(
              result -> assertThat(result).hasSize(size).containsExactlyElementsOf(results.get(0)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {512, 1024, 2048, 3072})
  void anyInvertibleNumberDecryptsAsInTheTextbook(int bits) {
    PrivateNumbers key = TestKeys.numbersOf(TestKeys.ofBits(bits));
    BigInteger modulus = key.modulus();
    for (int size : BATCH_SIZES) {
      List<BigInteger> ciphertexts =
          numbers(modulus.pow(2)).filter(c -> c.gcd(modulus).equals(ONE)).limit(size).toList();
      List<BigInteger> expected = ciphertexts.stream().map(c -> textbook(key, c)).toList();
      for (Backend backend : Backend.available()) {
        assertThat(Unmasking.of(key, backend).decrypt(encode(ciphertexts.stream(), bits / 4)))
            .as(backend.id())
            .isEqualTo(expected);
      }
    }
  }

  private static BigInteger textbook(PrivateNumbers key, BigInteger ciphertext) {
    BigInteger modulus = key.modulus();
    BigInteger order = key.p().subtract(ONE).multiply(key.q().subtract(ONE));
    BigInteger logarithm = ciphertext.modPow(order, modulus.pow(2)).divide(modulus);
    return logarithm.multiply(order.modInverse(modulus)).mod(modulus);
  }

  private Stream<BigInteger> numbers(BigInteger bound) {
    return Stream.generate(() -> AwkwardNumbers.below(bound, random));
  }

  private static List<byte[]> encode(Stream<BigInteger> numbers, int widthBytes) {
    return numbers.map(number -> FixedWidth.encode(number, widthBytes)).toList();
  }
}

package io.secstream.crypto.key;

import static io.secstream.crypto.testing.TestKeys.SEED;
import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.OreCiphertext;
import io.secstream.crypto.internal.format.OreFormat;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What order-revealing and order-preserving encryption both promise. */
class OrderSchemesTest {
  private static final IntegerRange LONGS = IntegerRange.of(Long.MIN_VALUE, Long.MAX_VALUE);
  private static final IntegerRange WIDEST = new IntegerRange(ONE, ONE.shiftLeft(128));
  private static final IntegerRange SMALL = IntegerRange.of(-150, 150);

  record Key(Function<BigInteger, byte[]> encrypt, Function<byte[], BigInteger> decrypt) {
    byte[] encrypt(long number) {
      return encrypt.apply(BigInteger.valueOf(number));
    }
  }

  enum Scheme {
    ORE,
    OPE;

    Key key(SecretBytes seed, IntegerRange range) {
      if (this == ORE) {
        Ore ore = new Ore(seed, range);
        return new Key(ore::encrypt, ore::decrypt);
      }
      Ope ope = new Ope(seed, range);
      return new Key(ope::encrypt, ope::decrypt);
    }

    int compare(byte[] left, byte[] right) {
      return Integer.signum(
          this == ORE
              ? OreCiphertext.parse(left).compareTo(OreCiphertext.parse(right))
              : Arrays.compareUnsigned(left, right));
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyValueOfASmallRangeRisesStrictlyAndDecrypts(Scheme scheme) {
    for (IntegerRange range :
        List.of(SMALL, IntegerRange.of(7, 7), IntegerRange.of(-1, 0), IntegerRange.of(0, 255))) {
      assertOrdered(scheme, range, Stream.iterate(range.min(), range::contains, ONE::add).toList());
    }
  }

  @ParameterizedTest
  @EnumSource
  void bothEndsOfALargeRangeRiseStrictlyAndDecrypt(Scheme scheme) {
    for (IntegerRange range : List.of(LONGS, WIDEST, IntegerRange.of(-1_000_000_007, 5))) {
      assertOrdered(scheme, range, RangeSamples.of(range, 20));
    }
  }

  @ParameterizedTest
  @EnumSource
  void negativeZeroEqualsZero(Scheme scheme) {
    Key key = scheme.key(SEED, SMALL);
    List<byte[]> values =
        Stream.of("-1.1", "-0.0", "0.0", "0.5")
            .map(text -> new BigDecimal(text).unscaledValue())
            .map(key.encrypt())
            .toList();
    assertThat(IntStream.range(0, 3).map(i -> scheme.compare(values.get(i), values.get(i + 1))))
        .containsExactly(-1, 0, -1);
  }

  @ParameterizedTest
  @EnumSource
  void aNumberOutsideTheRangeIsRefused(Scheme scheme) {
    for (BigInteger outside : RangeSamples.justOutside(SMALL)) {
      assertThatThrownBy(() -> scheme.key(SEED, SMALL).encrypt().apply(outside))
          .isInstanceOf(PlaintextRangeException.class)
          .hasMessageNotContaining("151");
    }
  }

  @ParameterizedTest
  @EnumSource
  void decryptionRefusesWhatIsNoCiphertext(Scheme scheme) {
    Key key = scheme.key(SEED, SMALL);
    byte[] good = key.encrypt(42);
    byte[] ones = new byte[good.length];
    Arrays.fill(ones, (byte) -1);
    List<byte[]> bad = new ArrayList<>(List.of(ones, new byte[good.length]));
    bad.add(Arrays.copyOf(good, good.length + 1));
    bad.add(scheme.key(SEED.derive(32), SMALL).encrypt(42));
    bad.add(scheme.key(SEED, IntegerRange.of(-150, 151)).encrypt(42));
    for (int bit = 0; bit < good.length * 8; bit++) {
      byte[] flipped = good.clone();
      flipped[bit / 8] ^= (byte) (1 << (bit % 8));
      bad.add(flipped);
      bad.add(Arrays.copyOf(good, bit / 8));
    }
    for (byte[] bytes : bad) {
      assertThatThrownBy(() -> key.decrypt().apply(bytes))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aShortSeedIsRefused(Scheme scheme) {
    assertThatThrownBy(() -> scheme.key(SecretBytes.random(15), SMALL))
        .isInstanceOf(InvalidKeyMaterialException.class);
  }

  @Test
  void anEmptyOrTooWideRangeIsRefused() {
    assertThatThrownBy(() -> IntegerRange.of(1, 0)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> new IntegerRange(BigInteger.ZERO, WIDEST.max()))
        .isInstanceOf(IllegalArgumentException.class);
  }

  /** Stored ciphertexts depend on these. The hash covers some 20,000 draws of the OPE sampler. */
  @ParameterizedTest
  @CsvSource({
    "ORE, d950a8c8022840f8215066, 1c99cdce6a0a6a89649562999115262092aa4416da275b6e,"
        + " 975832152f292442",
    "OPE, 2a25aea86f79363dad9f, 8000011fa3c7c80b05bfcf36e9e66e18, 2e77a6c182b1a35a"
  })
  void ciphertextsArePinned(Scheme scheme, String small, String large, String hashOfMany)
      throws NoSuchAlgorithmException {
    MessageDigest hash = MessageDigest.getInstance("SHA-256");
    for (IntegerRange range : List.of(SMALL, LONGS, WIDEST)) {
      RangeSamples.of(range, 50).stream()
          .map(scheme.key(SEED, range).encrypt())
          .forEach(hash::update);
    }
    assertThat(
            Stream.of(
                    scheme.key(SEED, SMALL).encrypt(-99),
                    scheme.key(SEED, LONGS).encrypt(1_234_567_890_123L),
                    Arrays.copyOf(hash.digest(), 8))
                .map(HexFormat.of()::formatHex))
        .containsExactly(small, large, hashOfMany);
  }

  @Test
  void comparingAcrossKeysNamesBoth() {
    Ore one = new Ore(SEED, SMALL);
    Ore other = new Ore(SEED.derive(32), SMALL);
    assertThat(one.toString()).matches("ore:[0-9a-f]{8}");
    assertThatThrownBy(() -> Scheme.ORE.compare(one.encrypt(ONE), other.encrypt(ONE)))
        .isInstanceOf(KeyMismatchException.class)
        .hasMessageContainingAll(one.toString(), other.toString());
  }

  @Test
  void comparingRefusesMalformedBytes() {
    byte[] good = new Ore(SEED, SMALL).encrypt(ONE);
    byte[] digitThree = good.clone();
    digitThree[4] |= 0b1100;
    byte[] otherCheck = good.clone();
    otherCheck[good.length - 1] ^= 1;
    List<byte[]> bad = new ArrayList<>(List.of(digitThree, otherCheck, new byte[41]));
    IntStream.range(0, good.length).forEach(length -> bad.add(Arrays.copyOf(good, length)));
    for (byte[] bytes : bad) {
      assertThatThrownBy(() -> Scheme.ORE.compare(good, bytes))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @Test
  void orderRevealingDigitsAfterTheFirstDifferenceAreUnrelated() {
    Key key = Scheme.ORE.key(SEED, LONGS);
    long equal = 0;
    for (long number : new Random(1).longs(100).toArray()) {
      byte[] one = key.encrypt(number);
      byte[] other = key.encrypt(number ^ Long.MIN_VALUE);
      equal +=
          IntStream.range(1, 64)
              .filter(i -> OreFormat.digit(one, i) == OreFormat.digit(other, i))
              .count();
    }
    assertThat(equal).as("a third of 6300").isBetween(1950L, 2250L);
  }

  private static void assertOrdered(Scheme scheme, IntegerRange range, List<BigInteger> rising) {
    Key key = scheme.key(SEED, range);
    List<byte[]> ciphertexts = rising.stream().map(key.encrypt()).toList();
    assertThat(ciphertexts.stream().map(key.decrypt())).containsExactlyElementsOf(rising);
    for (int i = 0; i < rising.size(); i++) {
      byte[] left = ciphertexts.get(i);
      assertThat(ciphertexts.stream().map(right -> scheme.compare(left, right)).toList())
          .isEqualTo(rising.stream().map(rising.get(i)::compareTo).toList());
    }
  }
}

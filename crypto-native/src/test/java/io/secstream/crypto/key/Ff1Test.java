package io.secstream.crypto.key;

import static io.secstream.crypto.testing.TestKeys.SEED;
import static io.secstream.crypto.testing.TestKeys.secret;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.PlaintextRangeException;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Ff1Test {
  private static final String DIGITS = "0123456789";
  private static final byte[] NO_TWEAK = {};

  /** Samples 1, 2 and 3 of NIST's example values for SP 800-38G. */
  @ParameterizedTest
  @CsvSource({
    "0123456789, '', 0123456789, 2433477484",
    "0123456789, 39383736353433323130, 0123456789, 6124200773",
    "0123456789abcdefghijklmnopqrstuvwxyz, 3737373770717273373737,"
        + "0123456789abcdefghi, a9tv40mll9kdu509eum"
  })
  void matchesPublishedVectors(String alphabet, String tweak, String plain, String cipher) {
    Ff1Text ff1 = new Ff1Text(secret("2b7e151628aed2a6abf7158809cf4f3c"), alphabet);
    assertThat(ff1.encrypt(plain, HexFormat.of().parseHex(tweak))).isEqualTo(cipher);
    assertThat(ff1.decrypt(cipher, HexFormat.of().parseHex(tweak))).isEqualTo(plain);
  }

  @ParameterizedTest
  @CsvSource({"2, 20", "10, 6", "99, 4", "100, 3", "255, 3", "256, 3"})
  void textKeepsItsAlphabetAndLengthFromAMillionValuesUp(int radix, int minLength) {
    int first = 0x1F300; // Each of these takes two chars.
    Ff1Text ff1 =
        new Ff1Text(SEED, new String(IntStream.range(first, first + radix).toArray(), 0, radix));
    Random random = new Random(radix);
    assertThat(ff1.minLength()).isEqualTo(minLength);
    for (int length : List.of(minLength, minLength + 1, Ff1Text.MAX_LENGTH)) {
      String plain = new String(random.ints(length, first, first + radix).toArray(), 0, length);
      String cipher = ff1.encrypt(plain, NO_TWEAK);
      assertThat(cipher).isNotEqualTo(plain).hasSameSizeAs(plain);
      assertThat(ff1.decrypt(cipher, NO_TWEAK)).isEqualTo(plain);
    }
    assertThatThrownBy(() -> ff1.encrypt(Character.toString(first).repeat(minLength - 1), NO_TWEAK))
        .isInstanceOf(PlaintextRangeException.class);
  }

  @Test
  void textOutsideTheFormatIsRefusedWithoutBeingQuoted() {
    Ff1Text ff1 = new Ff1Text(SEED, DIGITS);
    for (String text : List.of("77777", "777-777", "7".repeat(Ff1Text.MAX_LENGTH + 1), "")) {
      assertThatThrownBy(() -> ff1.encrypt(text, NO_TWEAK))
          .isInstanceOf(PlaintextRangeException.class)
          .hasMessageNotContaining("777");
      assertThatThrownBy(() -> ff1.decrypt(text, NO_TWEAK))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @Test
  void badAlphabetsAndKeysAreRefused() {
    String tooMany = new String(IntStream.range(0, 257).toArray(), 0, 257);
    for (String alphabet : List.of("", "a", "aba", "a\ud83d", tooMany)) {
      assertThatThrownBy(() -> new Ff1Text(SEED, alphabet))
          .isInstanceOf(IllegalArgumentException.class);
    }
    assertThatThrownBy(() -> new Ff1Text(SecretBytes.random(20), DIGITS))
        .isInstanceOf(InvalidKeyMaterialException.class);
  }

  @Test
  void aRangeOfFewerThanAMillionNumbersIsRefused() {
    assertThatThrownBy(() -> new Ff1Integers(SEED, IntegerRange.of(1, 999_999)))
        .isInstanceOf(PlaintextRangeException.class)
        .hasMessageContaining("AES-SIV");
  }

  @ParameterizedTest
  @CsvSource({"0, 999999", "-524288, 524288", "-9223372036854775808, 9223372036854775807"})
  void numbersStayInTheirRangeAndNoneOutsideItIsTaken(long min, long max) {
    IntegerRange range = IntegerRange.of(min, max);
    Ff1Integers ff1 = new Ff1Integers(SEED, range);
    for (BigInteger number : RangeSamples.of(range, 50)) {
      BigInteger cipher = ff1.encrypt(number, NO_TWEAK);
      assertThat(cipher).isBetween(range.min(), range.max()).isNotEqualTo(number);
      assertThat(ff1.encrypt(number, new byte[1])).isNotEqualTo(cipher);
      assertThat(ff1.decrypt(cipher, NO_TWEAK)).isEqualTo(number);
    }
    for (BigInteger outside : RangeSamples.justOutside(range)) {
      assertThatThrownBy(() -> ff1.encrypt(outside, NO_TWEAK))
          .isInstanceOf(PlaintextRangeException.class);
      assertThatThrownBy(() -> ff1.decrypt(outside, NO_TWEAK))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @Test
  void aNumberIsEncryptedAsTheBitsOfItsOffset() {
    String bits = new Ff1Text(SEED, "01").encrypt("000000000000000000101", NO_TWEAK);
    Ff1Integers ff1 = new Ff1Integers(SEED, IntegerRange.of(-7, (1 << 21) - 8));
    assertThat(ff1.encrypt(BigInteger.valueOf(-2), NO_TWEAK))
        .isEqualTo(Long.parseLong(bits, 2) - 7);
  }
}

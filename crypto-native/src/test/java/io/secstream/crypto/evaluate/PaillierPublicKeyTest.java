package io.secstream.crypto.evaluate;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.format.PaillierKeyFormat;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PaillierPublicKeyTest {
  private final PaillierPublicKey key = TestKeys.ofBits(2048).publicKey();

  @Test
  void aLoadedKeyEqualsTheSavedOne() {
    assertThat(PaillierPublicKey.parse(key.toBytes()))
        .isEqualTo(key)
        .hasSameHashCodeAs(key)
        .hasToString("paillier-2048:518e156358954a87")
        .isNotEqualTo(TestKeys.ofBits(512).publicKey());
  }

  @Test
  void exactlyTheNumbersBetweenZeroAndTheSquaredModulusAreAccepted() {
    BigInteger square = key.modulus().pow(2);
    assertThat(List.of(ZERO, ONE, square.subtract(ONE), square))
        .map(number -> key.accepts(FixedWidth.encode(number, 512), 0, 512))
        .containsExactly(false, true, true, false);
  }

  @Test
  void aRangeOfTheWrongLengthOrOutsideTheBufferIsNotAccepted() {
    byte[] buffer = new byte[520];
    Arrays.fill(buffer, (byte) 1);
    assertThat(key.accepts(buffer, 8, 512)).isTrue();
    assertThat(key.accepts(buffer, 9, 512)).isFalse();
    assertThat(key.accepts(buffer, -1, 512)).isFalse();
    assertThat(key.accepts(buffer, 0, 511)).isFalse();
    assertThat(key.accepts(buffer, 0, 513)).isFalse();
  }

  @Test
  void aNewerFormatIsRefusedByVersion() {
    byte[] bytes = key.toBytes();
    bytes[0] = 2;
    assertRefused(bytes, "version 2");
  }

  @Test
  void aCutOffOrPaddedKeyIsRefused() {
    assertRefused(new byte[0], "cut off");
    assertRefused(Arrays.copyOf(key.toBytes(), 771), "771 bytes");
    assertRefused(Arrays.copyOf(key.toBytes(), 773), "773 bytes");
  }

  @Test
  void aPrivateKeyIsNotMistakenForAPublicOne() {
    assertRefused(TestKeys.ofBits(2048).toBytes().reveal(), "another kind");
  }

  @Test
  void anEvenOrShortModulusIsRefused() {
    for (BigInteger modulus : List.of(key.modulus().clearBit(0), key.modulus().clearBit(2047))) {
      assertRefused(PaillierKeyFormat.PUBLIC.encode(2048, false, modulus, key.base()), "modulus");
    }
  }

  @Test
  void aBaseThatWouldHideNothingIsRefused() {
    BigInteger modulus = key.modulus();
    for (BigInteger base : List.of(ZERO, ONE, modulus.add(ONE), modulus.pow(2).subtract(ONE))) {
      assertRefused(PaillierKeyFormat.PUBLIC.encode(2048, false, modulus, base), "base");
    }
  }

  private static void assertRefused(byte[] bytes, String reason) {
    assertThatThrownBy(() -> PaillierPublicKey.parse(bytes))
        .isInstanceOf(InvalidKeyMaterialException.class)
        .hasMessageContaining(reason);
  }
}

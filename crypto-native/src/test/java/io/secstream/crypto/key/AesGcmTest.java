package io.secstream.crypto.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.testing.TestKeys;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class AesGcmTest {
  private static final HexFormat HEX = HexFormat.of();

  // From NIST's gcmEncryptExtIV256.rsp.
  private final AesGcm gcm =
      new AesGcm(
          TestKeys.secret("92e11dcdaa866f5ce790fd24501f92509aacf4cb8b1339d50c9c1240935dd08b"));
  private final byte[] nonce = HEX.parseHex("ac93a1a6145299bde902f21a");
  private final byte[] plaintext = HEX.parseHex("2d71bcfa914e4ac045b2aa60955fad24");
  private final byte[] data = HEX.parseHex("1e0889016f67601c8ebea4943bc23ad6");
  private final byte[] ciphertext =
      HEX.parseHex("8995ae2e6df3dbf96fac7b7137bae67feca5aa77d51d4a0a14d9c51e1da474ab");

  @Test
  void matchesThePublishedVector() {
    assertThat(gcm.encrypt(nonce, plaintext, data)).isEqualTo(ciphertext);
    assertThat(gcm.decrypt(nonce, ciphertext, data)).isEqualTo(plaintext);
  }

  @Test
  void aRetryGivesTheSameBytes() {
    assertThat(gcm.encrypt(nonce, plaintext, data)).isEqualTo(gcm.encrypt(nonce, plaintext, data));
  }

  @Test
  void sealingTakesAFreshNonceEachTime() {
    byte[] sealed = gcm.seal(plaintext, data);
    assertThat(sealed)
        .hasSize(AesGcm.NONCE_BYTES + plaintext.length + AesGcm.TAG_BYTES)
        .isNotEqualTo(gcm.seal(plaintext, data));
    assertThat(gcm.open(sealed, data)).isEqualTo(plaintext);
  }

  @Test
  void anyCutOrFlippedBitFailsAuthenticationAndLeavesTheCipherUsable() {
    byte[] sealed = gcm.seal(plaintext, data);
    for (int i = 0; i < sealed.length; i++) {
      byte[] flipped = sealed.clone();
      flipped[i] ^= 1;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(sealed, i))) {
        assertThatThrownBy(() -> gcm.open(damaged, data))
            .isInstanceOf(InvalidCiphertextException.class);
      }
    }
    assertThat(gcm.open(sealed, data)).isEqualTo(plaintext);
  }

  @Test
  void keysAndNoncesOfOtherSizesAreRefused() {
    assertThatThrownBy(() -> new AesGcm(SecretBytes.random(16)))
        .isInstanceOf(InvalidKeyMaterialException.class);
    assertThatThrownBy(() -> gcm.encrypt(new byte[8], plaintext, data))
        .isInstanceOf(IllegalArgumentException.class);
  }
}

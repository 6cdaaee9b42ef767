package io.secstream.crypto.key;

import static io.secstream.crypto.testing.TestKeys.secret;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.InvalidKeyMaterialException;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AesSivTest {
  private static final HexFormat HEX = HexFormat.of();

  /** Cases 296 and 305 of Wycheproof's aes_siv_cmac_test.json. RFC 5297 has no 64-byte key. */
  @ParameterizedTest
  @CsvSource({
    "bc7635c1fd566aa8357fd103714bfaee1c9e5b3c578b3980401a981030254a54"
        + "b1756a8c96e600b7252fd0aab12f39d115d256b3f3e7c2c41a7fece72ba7c3c4,"
        + "'', '', 44b1c6fe8a8c07dee5377b161f283c31",
    "e2c5662bb18fbb411d0304e4241db073fe60a4704fee290073513038a22b4cd5"
        + "42580b2b4edbc37e3de01c0cb61abcad46986cdc491ce9e5ae5af223ff58b953,"
        + "fab912dec29a34aabfaef176, 0d, 1c6969ecb15741a9959b7a8492250e391a"
  })
  void matchesPublishedVectors(String key, String associated, String plain, String sealed) {
    AesSiv siv = new AesSiv(secret(key));
    byte[] data = HEX.parseHex(associated);
    assertThat(HEX.formatHex(siv.encrypt(HEX.parseHex(plain), data))).isEqualTo(sealed);
    assertThat(HEX.formatHex(siv.decrypt(HEX.parseHex(sealed), data))).isEqualTo(plain);
  }

  @Test
  void otherAssociatedDataOrACutFailsAuthentication() {
    AesSiv siv = new AesSiv(SecretBytes.random(AesSiv.KEY_BYTES));
    byte[] token = siv.encrypt(new byte[5], new byte[1]);
    assertThat(token).hasSize(5 + AesSiv.OVERHEAD_BYTES);
    assertThatThrownBy(() -> siv.decrypt(token, new byte[2]))
        .isInstanceOf(InvalidCiphertextException.class);
    for (int length = 0; length < token.length; length++) {
      byte[] cut = Arrays.copyOf(token, length);
      assertThatThrownBy(() -> siv.decrypt(cut, new byte[1]))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @Test
  void aKeyOfAnotherSizeIsRefused() {
    assertThatThrownBy(() -> new AesSiv(SecretBytes.random(32)))
        .isInstanceOf(InvalidKeyMaterialException.class);
  }
}

package io.secstream.crypto.key;

import static io.secstream.crypto.testing.TestKeys.SEED;
import static io.secstream.crypto.testing.TestKeys.secret;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SecretBytesTest {
  @Test
  void derivingWithoutContextMatchesRfc5869CaseA3() {
    assertThat(secret("0b".repeat(22)).derive(42))
        .isEqualTo(
            secret(
                "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d"
                    + "9d201395faa4b61a96c8"));
  }

  @Test
  void contextPartsAreLengthPrefixed() {
    assertThat(SEED.derive(16, "ab".getBytes(UTF_8), "c".getBytes(UTF_8)))
        .isEqualTo(secret("ea9f001ae260e3d7e022c85ca907fe16"))
        .isNotEqualTo(SEED.derive(16, "a".getBytes(UTF_8), "bc".getBytes(UTF_8)));
  }

  @Test
  void aSecretSharesNoArrayWithItsCaller() {
    byte[] bytes = {1, 2};
    SecretBytes secret = SecretBytes.copyOf(bytes);
    bytes[0] = 9;
    secret.reveal()[1] = 9;
    assertThat(secret.reveal()).containsExactly(1, 2);
  }

  @Test
  void differentSecretsPrintAndHashAlike() {
    SecretBytes other = SecretBytes.random(32);
    assertThat(SecretBytes.random(32))
        .isNotEqualTo(other)
        .hasToString(other.toString())
        .hasSameHashCodeAs(other);
  }
}

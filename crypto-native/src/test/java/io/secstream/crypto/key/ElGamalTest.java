package io.secstream.crypto.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.Fraction;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.evaluate.ElGamalCiphertext;
import io.secstream.crypto.evaluate.ElGamalPublicKey;
import io.secstream.crypto.internal.multiplicative.ElGamalPair;
import io.secstream.crypto.internal.multiplicative.FractionFormat;
import io.secstream.crypto.internal.multiplicative.SafePrimeGroup;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ElGamalTest {
  private static final ElGamalPrivateKey KEY = ElGamalPrivateKey.derive(TestKeys.SEED, 2048);
  private static final SafePrimeGroup GROUP = SafePrimeGroup.ofBits(2048);

  private final ElGamalEncryptor encryptor = new ElGamalEncryptor(KEY.publicKey());
  private final ElGamalDecryptor decryptor = new ElGamalDecryptor(KEY);

  @Test
  void keysAndCiphertextsArePinned() {
    // Computed outside Java from the description in docs/schemes.md.
    byte[] ciphertext =
        Base64.getMimeDecoder()
            .decode(
                """
        AQABAAACAGGQSVtWo8XBX7pAOT3u5EfB9q30c+GGP4QIEnjtpeMxauz7M8xvCzaaQrHO61Zjx87bNuNZMDUgdq9f
        9nSpnj1DMNGttUtXl5NHfWmpVe8dTg0Bi5gKztZHATMQbxXS9GvWcFiVLVGRfnl21QuLK0gI9t3NGabnuMAVzvxv
        h1/aR8i0MSsZyF8oRV0M/ZNFm4Dilkc2TKHziaJULTVYSaOF/LRzymWsJ1CG4XxlzES4R1ur6fxICXZW5XlnpPPW
        2RaslGCfGMHIDGFv+kPg34Rnf2VkY4Pz3ODusTjhx3Xvntxy+2uXj9/RGLsGcoqxQBC6Xup5AYnR8UxPrWttWm+n
        powTlwTEVK3WFYxMFslk8xKsjj4+KbU9KOzd6KhxgnPaoZEzQS+ih4tkGhcYgZu9wt//kSBtQk0hI2d4J5pL9hxB
        imfydopw7MCSYWAcI6wBNYeIvTkEvmRk6xJmtcactulNqhbJgcmQSqJzcteErjwcH36d+zhPsVbB1v+p8hscUezm
        eRSkLayVux4rQsYVLkyCYPRbEsNja6h1pp+oSb6Tal9GOOl/+Z3O1U5v8CAv3+eSGhUUL7OnVioUOphfzpzIK4DI
        zeLEeLMt9P9gJj6jD5eaULI6IdcoD+usmBYFwb1Q2CGfP81kVdKaPMo90mu/I02GtEYS5gpSW1DIAAAAQgJRWQt6
        UVFA0teEyFYIZo/f74yC/R9b5SQhVUoNw9Az7QLz7kmuIN9Te3BhIHOFHKlwcGPOG4E63K3WSjgMAkKAng==""");

    assertThat(KEY.toBytes())
        .isEqualTo(
            TestKeys.secret(
                "01670800aa5de74684feb4355e0af69ef43a2d6090d2472c22c9397fd81c5897dce8735e"
                    + "4aa09045467846b716d4cd0ec0605d16813904a34b93aa531eb892bc7ce64934"));
    assertThat(KEY).hasToString("private key of elgamal-2048:47e02b0c4f14daf3");
    assertThat(ElGamalPrivateKey.derive(TestKeys.SEED, 3072).publicKey())
        .hasToString("elgamal-3072:60c8f0d9ec7394d2");
    assertThat(decrypt(ciphertext, BigInteger.TEN)).hasToString("-7");
    assertThat(encryptor.encrypt(BigInteger.TEN)).hasSize(589);
  }

  @Test
  void precomputedValueIsUsedOnceAcrossThreadsAndAnEmptyPoolStillEncrypts() {
    assertThat(encryptor.precompute(20)).isEqualTo(20);
    assertThat(encryptor.pooled()).isEqualTo(20);

    List<byte[]> ciphertexts =
        IntStream.range(0, 40).parallel().mapToObj(i -> encryptor.encrypt(BigInteger.TEN)).toList();

    assertThat(
            ciphertexts.stream()
                .map(FractionFormat::parse)
                .flatMap(wire -> wire.parts().stream())
                .map(BigInteger::new))
        .hasSize(80)
        .doesNotHaveDuplicates();
    assertThat(ciphertexts)
        .allSatisfy(bytes -> assertThat(decrypt(bytes, BigInteger.TEN)).hasToString("10"));
    assertThat(encryptor.pooled()).isZero();
  }

  @Test
  void numberOutsideTheGroupNeitherChangesTheValueNorTestsABitOfTheKey() {
    FractionFormat wire = FractionFormat.parse(encryptor.encrypt(BigInteger.TEN));
    ElGamalPair pair = ElGamalPair.parse(GROUP, wire.numerator());
    byte[] oddHint =
        FractionFormat.fresh(
            new ElGamalPair(GROUP, GROUP.prime().subtract(pair.hint()), pair.masked()).toBytes(),
            wire.tally());
    byte[] oddValue =
        FractionFormat.fresh(
            new ElGamalPair(GROUP, pair.hint(), GROUP.prime().subtract(pair.masked())).toBytes(),
            wire.tally());

    for (BigInteger bound : List.of(BigInteger.TEN, BigInteger.TWO.pow(1900))) {
      assertThat(decrypt(oddHint, bound)).hasToString("10");
      assertThatThrownBy(() -> decrypt(oddValue, bound))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @Test
  void ciphertextOfTheOtherGroupIsRefused() {
    ElGamalPublicKey large = ElGamalPrivateKey.derive(TestKeys.SEED, 3072).publicKey();

    assertThatThrownBy(
            () -> ElGamalCiphertext.parse(large, encryptor.encrypt(BigInteger.ONE), BigInteger.ONE))
        .isInstanceOf(InvalidCiphertextException.class)
        .hasMessageContaining("3072");
  }

  @Test
  void keysSurviveStorageAndDamagedOnesAreRefused() {
    assertThat(ElGamalPrivateKey.parse(KEY.toBytes())).isEqualTo(KEY);
    assertThat(ElGamalPublicKey.parse(KEY.publicKey().toBytes())).isEqualTo(KEY.publicKey());
    BigInteger prime = GROUP.prime();
    for (BigInteger element :
        List.of(
            BigInteger.ZERO,
            BigInteger.ONE,
            prime.subtract(BigInteger.TWO),
            prime.subtract(BigInteger.ONE),
            prime.add(BigInteger.TWO))) {
      byte[] bytes = KEY.publicKey().toBytes();
      System.arraycopy(GROUP.encode(element), 0, bytes, 4, 256);
      assertThatThrownBy(() -> ElGamalPublicKey.parse(bytes))
          .isInstanceOf(InvalidKeyMaterialException.class);
    }
    for (String body :
        List.of(
            "",
            "00".repeat(32) + "02".repeat(32),
            "03".repeat(64),
            "02".repeat(32) + "00".repeat(32))) {
      assertThatThrownBy(() -> ElGamalPrivateKey.parse(TestKeys.secret("01670800" + body)))
          .isInstanceOf(InvalidKeyMaterialException.class);
    }
    assertThatThrownBy(() -> ElGamalPrivateKey.derive(TestKeys.SEED, 1024))
        .isInstanceOf(InvalidKeyMaterialException.class);
    assertThatThrownBy(() -> ElGamalPrivateKey.derive(SecretBytes.random(15), 2048))
        .isInstanceOf(InvalidKeyMaterialException.class);
  }

  private Fraction decrypt(byte[] bytes, BigInteger bound) {
    return decryptor.decrypt(ElGamalCiphertext.parse(KEY.publicKey(), bytes, bound));
  }
}

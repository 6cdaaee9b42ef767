package io.secstream.crypto.key;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.crypto.internal.key.paillier.PrivateNumbers;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaillierPrivateKeyTest {
  /** The hashes come from a separate implementation of docs/schemes.md, without a sieve. */
  @ParameterizedTest
  @CsvSource({
    "2048, 518e156358954a87c654e7317c60d4df94acade086e83c5d57477a5a886253c2,"
        + "7bc3e090cb84c95b8c36a9043f48437396de2842283a113621161563e1e177f5",
    "3072, 087ad0430ee4b6c933ba4d535603f03facf2492badf8784e011b7bcb860bf234,"
        + "e6c28a12d39cd0e9d266c8676f707e805221844c83951e95965f3db25e57d9e0"
  })
  void aSeedGivesTheSameKeyBytesForEver(int bits, String publicHash, String privateHash)
      throws NoSuchAlgorithmException {
    PaillierPrivateKey key = TestKeys.ofBits(bits);
    MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
    assertThat(sha256.digest(key.publicKey().toBytes()))
        .asHexString()
        .isEqualToIgnoringCase(publicHash);
    assertThat(sha256.digest(key.toBytes().reveal()))
        .asHexString()
        .isEqualToIgnoringCase(privateHash);
  }

  @Test
  void everyKeyHasTheFormThatItsRandomnessNeeds() {
    for (int number = 0; number < 50; number++) {
      PrivateNumbers key = TestKeys.numbersOf(TestKeys.numbered(number));
      assertThat(key.modulus().bitLength()).isEqualTo(512);
      assertThat(key.p().subtract(ONE).gcd(key.q().subtract(ONE))).isEqualTo(2);
      assertThat(key.base().subtract(ONE).gcd(key.modulus())).isOne();
      for (BigInteger prime : List.of(key.p(), key.q())) {
        assertThat(prime.mod(BigInteger.valueOf(4))).isEqualTo(3);
        assertThat(key.base().modPow(prime.shiftRight(1), prime))
            .as("the base is minus a square")
            .isEqualTo(prime.subtract(ONE));
      }
    }
  }

  @Test
  void usersGetNeitherShortKeysNorKeysFromShortSeeds() {
    assertThatThrownBy(() -> PaillierPrivateKey.derive(TestKeys.SEED, 1024))
        .isInstanceOf(InvalidKeyMaterialException.class)
        .hasMessageContaining("2048 or 3072");
    assertThatThrownBy(() -> PaillierPrivateKey.derive(SecretBytes.random(15), 2048))
        .isInstanceOf(InvalidKeyMaterialException.class);
    assertThatThrownBy(() -> ShortKeys.paillier(TestKeys.SEED, 256))
        .isInstanceOf(InvalidKeyMaterialException.class);
  }

  @Test
  void aLoadedKeyEqualsTheSavedOne() {
    PaillierPrivateKey key = TestKeys.ofBits(1024);
    assertThat(PaillierPrivateKey.parse(key.toBytes())).isEqualTo(key).hasSameHashCodeAs(key);
  }

  @Test
  void damageToAnyByteOfAStoredKeyIsNoticed() {
    SecretBytes stored = TestKeys.ofBits(512).toBytes();
    for (int i = 0; i < stored.size(); i++) {
      byte[] damaged = stored.reveal();
      damaged[i] ^= (byte) (1 << (i % 8));
      assertThatThrownBy(() -> PaillierPrivateKey.parse(SecretBytes.copyOf(damaged)))
          .isInstanceOf(InvalidKeyMaterialException.class);
    }
  }

  @Test
  void printingAKeyShowsOnlyItsFingerprint() {
    assertThat(TestKeys.ofBits(2048)).hasToString("private key of paillier-2048:518e156358954a87");
    assertThat(TestKeys.numbersOf(TestKeys.ofBits(512)).toString()).doesNotContainPattern("\\d");
  }
}

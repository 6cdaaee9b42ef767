package io.secstream.crypto.key;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.evaluate.PaillierAdder;
import io.secstream.crypto.evaluate.PaillierPacker;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.key.paillier.KeyDerivation;
import io.secstream.crypto.internal.key.paillier.PrivateNumbers;
import io.secstream.crypto.testing.OnEveryBackend;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaillierSubgroupTest {
  private static final Map<Integer, PaillierPrivateKey> KEYS =
      Map.of(
          2048, PaillierPrivateKey.deriveSubgroup(TestKeys.SEED, 2048),
          3072, PaillierPrivateKey.deriveSubgroup(TestKeys.SEED, 3072));

  /** The hashes come from a separate implementation of docs/schemes.md, without a sieve. */
  @ParameterizedTest
  @CsvSource({
    "2048, b4782f91562b7ed2daf928c7acc814a4b80b38f92f2bee5db69d43193028c255,"
        + "0f5e830eed5ea78c89e972cd4b96653005dbdb916ee2c787f37cfcd5d2dd9aaf",
    "3072, bdd0deac32a5176ab6166cf7a15a596e1891a2f889b779953146857e47484b42,"
        + "7dba563d82109bc3a27f55f1e830e705d98cbe6a4ce2c8c7eface9b2227a9e84"
  })
  void aSeedGivesTheSameKeyBytesForEver(int bits, String publicHash, String privateHash)
      throws Exception {
    PaillierPrivateKey key = Objects.requireNonNull(KEYS.get(bits));
    MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
    assertThat(sha256.digest(key.publicKey().toBytes()))
        .asHexString()
        .isEqualToIgnoringCase(publicHash);
    assertThat(sha256.digest(key.toBytes().reveal()))
        .asHexString()
        .isEqualToIgnoringCase(privateHash);
    assertThat(PaillierPrivateKey.parse(key.toBytes())).isEqualTo(key);
    assertThat(PaillierPublicKey.parse(key.publicKey().toBytes()).subgroup()).isTrue();
    assertThat(key.publicKey().randomnessBits()).isEqualTo(512);
    assertThat(TestKeys.numbersOf(key).pOrder().bitLength()).isEqualTo(256);
  }

  @OnEveryBackend
  void sumsAndPacksDecryptAtBothSizes(Backend backend) {
    for (PaillierPrivateKey key : KEYS.values()) {
      BigInteger largest = key.publicKey().modulus().shiftRight(1);
      List<BigInteger> values =
          List.of(BigInteger.valueOf(-1), BigInteger.valueOf(5), largest, largest.negate());
      List<byte[]> ciphertexts =
          new ArrayList<>(new PaillierEncryptor(key.publicKey(), backend).encrypt(values));
      PaillierAdder.Sum difference = new PaillierAdder(key.publicKey(), backend).newSum();
      difference.add(ciphertexts.get(0), 0);
      difference.subtract(ciphertexts.get(1), 0);
      List<byte[]> packed =
          new PaillierPacker(key.publicKey(), backend).pack(List.of(ciphertexts.subList(0, 2)), 8);
      PaillierDecryptor decryptor = new PaillierDecryptor(key, backend);
      assertThat(decryptor.decrypt(ciphertexts)).isEqualTo(values);
      assertThat(decryptor.decrypt(difference.read())).isEqualTo(-6);
      assertThat(decryptor.decrypt(packed.get(0))).isEqualTo(5 * 256 - 1);
    }
  }

  /** With an order that divides p − 1 alone, gcd(base − 1, N) would be q. */
  @Test
  void eachPrimeHasAnOrderOfItsOwnSoTheBaseGivesNoFactorAway() {
    for (int number = 0; number < 30; number++) {
      PrivateNumbers key = shortKey(number);
      assertThat(key.base().subtract(ONE).gcd(key.modulus())).isOne();
      assertThat(key.pOrder()).isNotEqualTo(key.qOrder());
      assertThat(List.of(key.pOrder(), key.qOrder())).allMatch(order -> order.isProbablePrime(64));
      assertThat(key.p().mod(key.pOrder())).isOne();
      assertThat(key.q().mod(key.qOrder())).isOne();
      assertThat(key.p().subtract(ONE).gcd(key.q().subtract(ONE))).isEqualTo(2);
      assertThat(List.of(key.p(), key.q())).allMatch(prime -> prime.testBit(1));
    }
  }

  @OnEveryBackend
  void aNumberOutsideTheSubgroupIsRefused(Backend backend) {
    PaillierPrivateKey key = PaillierPrivateKey.parse(SecretBytes.copyOf(shortKey(0).encode()));
    byte[] damaged = new PaillierEncryptor(key.publicKey(), backend).encrypt(ONE);
    damaged[100] ^= 1;
    assertThatThrownBy(() -> new PaillierDecryptor(key, backend).decrypt(damaged))
        .isInstanceOf(InvalidCiphertextException.class)
        .hasMessageContaining("subgroup");
  }

  @Test
  void damageToAnyByteOfAStoredKeyIsNoticed() {
    byte[] stored = shortKey(0).encode();
    for (int i = 0; i < stored.length; i++) {
      byte[] damaged = stored.clone();
      damaged[i] ^= (byte) (1 << (i % 8));
      assertThatThrownBy(() -> PaillierPrivateKey.parse(SecretBytes.copyOf(damaged)))
          .isInstanceOf(InvalidKeyMaterialException.class);
    }
  }

  @Test
  void usersGetNoShortKeys() {
    assertThatThrownBy(() -> PaillierPrivateKey.deriveSubgroup(TestKeys.SEED, 1024))
        .isInstanceOf(InvalidKeyMaterialException.class);
  }

  private static PrivateNumbers shortKey(int number) {
    return KeyDerivation.deriveSubgroup(
        TestKeys.SEED.derive(32, new byte[] {(byte) number}).reveal(), 512);
  }
}

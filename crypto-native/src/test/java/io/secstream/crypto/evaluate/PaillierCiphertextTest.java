package io.secstream.crypto.evaluate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.testing.OnEveryBackend;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;

class PaillierCiphertextTest {
  private final PaillierPrivateKey key = TestKeys.ofBits(512);
  private final PaillierEncryptor encryptor = new PaillierEncryptor(key.publicKey());
  private final PaillierDecryptor decryptor = new PaillierDecryptor(key);

  @OnEveryBackend
  void operationsCarryTheValueAndTheBound(Backend backend) {
    PaillierCiphertext a = encrypt(-7, BigInteger.TEN, backend);
    PaillierCiphertext b = encrypt(5, BigInteger.valueOf(5), backend);
    List<PaillierCiphertext> results =
        List.of(
            a.add(b),
            a.subtract(b),
            a.subtract(a),
            a.negate(),
            a.add(BigInteger.valueOf(-3)),
            a.multiply(BigInteger.valueOf(-3)),
            a.multiply(BigInteger.ZERO));
    assertThat(results)
        .map(result -> decryptor.decrypt(result).intValueExact())
        .containsExactly(-2, -12, 0, 7, -10, 21, 0);
    assertThat(results)
        .map(result -> result.bound().intValueExact())
        .containsExactly(15, 15, 20, 10, 13, 30, 0);
  }

  @Test
  void aBoundThatReachesTheSpareBitsIsRefused() {
    PaillierCiphertext large = encrypt(1, BigInteger.ONE.shiftLeft(381), Backend.active());
    assertThatThrownBy(() -> large.add(large)).isInstanceOf(PlaintextRangeException.class);
    assertThatThrownBy(() -> large.add(large.bound())).isInstanceOf(PlaintextRangeException.class);
    assertThatThrownBy(() -> large.multiply(BigInteger.TWO))
        .isInstanceOf(PlaintextRangeException.class);
    assertThatThrownBy(() -> encrypt(0, BigInteger.valueOf(-1), Backend.active()))
        .isInstanceOf(PlaintextRangeException.class);
  }

  @Test
  void decryptionRefusesAValueBeyondTheBound() {
    assertThatThrownBy(() -> decryptor.decrypt(encrypt(-11, BigInteger.TEN, Backend.active())))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  @Test
  void keysDoNotMix() {
    PaillierPublicKey otherKey = TestKeys.numbered(1).publicKey();
    PaillierCiphertext other =
        PaillierCiphertext.parse(
            otherKey, new PaillierEncryptor(otherKey).encrypt(BigInteger.ONE), BigInteger.ONE);
    PaillierCiphertext own = encrypt(1, BigInteger.ONE, Backend.active());
    assertThatThrownBy(() -> own.add(other)).isInstanceOf(KeyMismatchException.class);
    assertThatThrownBy(() -> own.subtract(other)).isInstanceOf(KeyMismatchException.class);
    assertThatThrownBy(() -> decryptor.decrypt(other)).isInstanceOf(KeyMismatchException.class);
  }

  @OnEveryBackend
  void aMultipleOfTheModulusGetsATypedError(Backend backend) {
    byte[] modulus = FixedWidth.encode(key.publicKey().modulus(), 128);
    PaillierCiphertext fake =
        PaillierCiphertext.parse(key.publicKey(), modulus, BigInteger.ONE, backend);
    assertThatThrownBy(fake::negate).isInstanceOf(InvalidCiphertextException.class);
    assertThatThrownBy(() -> fake.add(fake)).isInstanceOf(InvalidCiphertextException.class);
  }

  private PaillierCiphertext encrypt(int value, BigInteger bound, Backend backend) {
    return PaillierCiphertext.parse(
        key.publicKey(), encryptor.encrypt(BigInteger.valueOf(value)), bound, backend);
  }
}

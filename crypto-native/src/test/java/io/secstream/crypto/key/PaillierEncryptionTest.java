package io.secstream.crypto.key;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.internal.key.paillier.PrivateNumbers;
import io.secstream.crypto.testing.OnEveryBackend;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class PaillierEncryptionTest {
  private final PaillierPrivateKey privateKey = TestKeys.ofBits(512);
  private final PaillierPublicKey key = privateKey.publicKey();
  private final BigInteger largest = key.modulus().shiftRight(1);

  @OnEveryBackend
  void bothEndsOfTheSignedRangeComeBack(Backend backend) {
    List<BigInteger> values = List.of(largest.negate(), ONE.negate(), ZERO, ONE, largest);
    List<byte[]> ciphertexts = new PaillierEncryptor(key, backend).encrypt(values);
    assertThat(new PaillierDecryptor(privateKey, backend).decrypt(ciphertexts)).isEqualTo(values);
  }

  @Test
  void aNumberThatWouldWrapIsRefused() {
    PaillierEncryptor encryptor = new PaillierEncryptor(key);
    for (BigInteger value : List.of(largest.add(ONE), largest.add(ONE).negate())) {
      assertThatThrownBy(() -> encryptor.encrypt(value))
          .isInstanceOf(PlaintextRangeException.class);
    }
  }

  /** Two ciphertexts agree modulo N exactly when they share their randomness. */
  @OnEveryBackend
  void noRandomnessIsUsedTwiceAcrossThreadsPoolsAndEncryptors(Backend backend) throws Exception {
    PaillierEncryptor shared = new PaillierEncryptor(key, backend);
    PaillierDecryptor decryptor = new PaillierDecryptor(privateKey, backend);
    Callable<List<byte[]>> device =
        () -> {
          List<byte[]> made = new ArrayList<>();
          for (int round = 0; round < 100; round++) {
            shared.precompute(round % 4);
            made.add(shared.encrypt(ONE));
            made.addAll(shared.encrypt(Collections.nCopies(round % 11, ONE)));
          }
          made.add(new PaillierEncryptor(key, backend).encrypt(ONE));
          assertThat(decryptor.decrypt(made)).containsOnly(ONE);
          return made;
        };
    List<BigInteger> residues = new ArrayList<>();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<List<byte[]>> made : threads.invokeAll(Collections.nCopies(4, device))) {
        made.get().forEach(c -> residues.add(FixedWidth.decode(c).mod(key.modulus())));
      }
    } finally {
      threads.shutdown();
    }
    assertThat(new HashSet<>(residues)).hasSameSizeAs(residues).hasSizeGreaterThan(2000);
  }

  @OnEveryBackend
  void eachEncryptionTakesOneValueFromThePoolAndGoesOnWithoutIt(Backend backend) {
    PaillierEncryptor encryptor = new PaillierEncryptor(key, backend);
    assertThat(encryptor.precompute(3)).isEqualTo(3);
    encryptor.encrypt(ONE);
    assertThat(encryptor.pooled()).isEqualTo(2);
    List<byte[]> ciphertexts = encryptor.encrypt(Collections.nCopies(5, ONE));
    assertThat(encryptor.pooled()).isZero();
    assertThat(new PaillierDecryptor(privateKey).decrypt(ciphertexts)).hasSize(5).containsOnly(ONE);
  }

  @Test
  void thePoolIsBounded() {
    PaillierEncryptor encryptor = new PaillierEncryptor(key);
    assertThat(encryptor.precompute(Integer.MAX_VALUE)).isEqualTo(encryptor.pooled()).isPositive();
    assertThat(encryptor.precompute(1)).isZero();
  }

  @OnEveryBackend
  void whatIsNoCiphertextIsRefusedWhereverItStandsInABatch(Backend backend) {
    PrivateNumbers numbers = TestKeys.numbersOf(privateKey);
    List<byte[]> invalid = new ArrayList<>(List.of(new byte[0], new byte[129]));
    for (BigInteger number :
        List.of(ZERO, numbers.p(), numbers.q().pow(2), key.modulus(), key.modulus().pow(2))) {
      invalid.add(FixedWidth.encode(number, key.ciphertextBytes()));
    }
    List<byte[]> valid = new PaillierEncryptor(key).encrypt(Collections.nCopies(8, ONE));
    PaillierDecryptor decryptor = new PaillierDecryptor(privateKey, backend);
    for (byte[] bytes : invalid) {
      for (int position = 0; position <= valid.size(); position++) {
        List<byte[]> batch = new ArrayList<>(valid);
        batch.add(position, bytes);
        assertThatThrownBy(() -> decryptor.decrypt(batch))
            .isInstanceOf(InvalidCiphertextException.class);
      }
    }
  }
}

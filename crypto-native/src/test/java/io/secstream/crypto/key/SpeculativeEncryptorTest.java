package io.secstream.crypto.key;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TEN;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpeculativeEncryptorTest {
  private final PaillierPrivateKey key = TestKeys.ofBits(512);
  private final PaillierEncryptor paillier = new PaillierEncryptor(key.publicKey());
  private final PaillierDecryptor decryptor = new PaillierDecryptor(key);
  private final List<List<BigInteger>> batches = new ArrayList<>();
  private final SpeculativeEncryptor<BigInteger, byte[]> encryptor =
      new SpeculativeEncryptor<>(
          3,
          batch -> {
            batches.add(batch);
            return paillier.encrypt(batch);
          });

  @Test
  void aReadyCiphertextIsUsedOnceAndTheRestAreOneFreshBatch() {
    encryptor.speculate(List.of(ZERO, ZERO), 9);
    List<BigInteger> values = List.of(TEN, ZERO, ZERO, ZERO);
    List<byte[]> ciphertexts = encryptor.encryptAll(values);
    assertThat(decryptor.decrypt(ciphertexts)).isEqualTo(values);
    assertThat(ciphertexts.stream().map(FixedWidth::decode)).doesNotHaveDuplicates();
    assertThat(batches).containsExactly(List.of(ZERO, ZERO), List.of(TEN, ZERO));
    assertThat(encryptor.size()).isZero();
  }

  @Test
  void speculationGoesInSlicesAndEndsAtTheCapacity() {
    List<BigInteger> likely = List.of(ZERO, ONE, ZERO, TWO);
    assertThat(IntStream.range(0, 3).map(slice -> encryptor.speculate(likely, 2)))
        .containsExactly(2, 1, 0);
    assertThat(batches).containsExactly(List.of(ZERO, ONE), List.of(ZERO));
  }

  @Test
  void newGuessesDisplaceOnlyWhatIsNoLongerWanted() {
    encryptor.speculate(List.of(ZERO, ONE, ONE), 9);
    List<BigInteger> likely = List.of(ZERO, ONE, TWO);
    assertThat(encryptor.speculate(likely, 9)).isOne();
    assertThat(encryptor.size()).isEqualTo(3);
    assertThat(decryptor.decrypt(encryptor.encryptAll(likely))).isEqualTo(likely);
    assertThat(batches).hasSize(2);
  }

  @Test
  void aValueThatTheSchemeRefusesLeavesTheStockAsItWas() {
    encryptor.speculate(List.of(ONE), 1);
    assertThatThrownBy(() -> encryptor.speculate(List.of(ONE.shiftLeft(600)), 1))
        .isInstanceOf(PlaintextRangeException.class);
    assertThat(encryptor.size()).isOne();
  }

  @Test
  void noTwoThreadsGetTheSameRandomness() {
    SpeculativeEncryptor<BigInteger, byte[]> shared =
        new SpeculativeEncryptor<>(16, paillier::encrypt);
    Supplier<byte[]> step =
        () -> {
          shared.speculate(Collections.nCopies(16, TEN), 2);
          assertThat(shared.size()).isBetween(0, 16);
          return shared.encrypt(TEN);
        };
    List<CompletableFuture<List<byte[]>>> threads = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      threads.add(
          CompletableFuture.supplyAsync(
              () -> Stream.generate(step).limit(300).toList(), task -> new Thread(task).start()));
    }
    List<byte[]> all = threads.stream().flatMap(thread -> thread.join().stream()).toList();
    assertThat(
            all.stream()
                .map(bytes -> FixedWidth.decode(bytes).mod(key.publicKey().modulus()))
                .distinct())
        .hasSize(1200);
    assertThat(decryptor.decrypt(all)).containsOnly(TEN);
  }
}

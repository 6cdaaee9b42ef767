package io.secstream.crypto.key;

import static io.secstream.crypto.testing.TestKeys.SEED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.InvalidCiphertextException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeterministicCacheTest {
  private static final byte[] NO_DATA = {};

  private final AesSiv siv = new AesSiv(SEED.derive(AesSiv.KEY_BYTES));
  private final List<String> work = new ArrayList<>();
  private final DeterministicCache<String, byte[]> cache =
      new DeterministicCache<>(
          3,
          text -> {
            work.add(text);
            return encrypt(text);
          },
          bytes -> {
            String text = new String(siv.decrypt(bytes, NO_DATA), UTF_8);
            work.add("open " + text);
            return text;
          });

  @Test
  void aPairServesBothDirections() {
    assertThat(cache.encrypt("a")).isEqualTo(encrypt("a")).isEqualTo(cache.encrypt("a"));
    assertThat(cache.decrypt(encrypt("a"))).isEqualTo("a");
    assertThat(cache.decrypt(encrypt("b"))).isEqualTo("b");
    assertThat(cache.encrypt("b")).isEqualTo(encrypt("b"));
    assertThat(work).containsExactly("a", "open b");
  }

  @Test
  void thePairLeastRecentlyUsedInEitherDirectionLeavesBoth() {
    List.of("a", "b", "c", "a").forEach(cache::encrypt);
    cache.decrypt(encrypt("b"));
    List.of("d", "a", "b").forEach(cache::encrypt);
    cache.decrypt(encrypt("c"));
    assertThat(work).containsExactly("a", "b", "c", "d", "open c");
    assertThat(cache.size()).isEqualTo(3);
  }

  @Test
  void aRefusalPassesThroughAndIsNotKept() {
    assertThatThrownBy(() -> cache.decrypt(new byte[20]))
        .isInstanceOf(InvalidCiphertextException.class);
    assertThat(cache.size()).isZero();
  }

  @Test
  void changingAnArrayAfterwardsCannotSpoilIt() {
    DeterministicCache<byte[], byte[]> bytes =
        new DeterministicCache<>(
            2, plain -> siv.encrypt(plain, NO_DATA), cipher -> siv.decrypt(cipher, NO_DATA));
    for (int round = 0; round < 3; round++) {
      byte[] plain = {'a'};
      byte[] cipher = bytes.encrypt(plain);
      byte[] opened = bytes.decrypt(cipher);
      assertThat(cipher).isEqualTo(encrypt("a"));
      assertThat(opened).containsExactly('a');
      List.of(plain, cipher, opened).forEach(array -> array[0]++);
    }
    assertThat(bytes.size()).isOne();
  }

  @Test
  void speculationGoesInSlicesAndEndsAtTheCapacity() {
    List.of("c", "x", "y").forEach(cache::encrypt);
    List<String> likely = List.of("a", "a", "b", "c", "d");
    assertThat(IntStream.range(0, 3).map(slice -> cache.speculate(likely, 1)))
        .containsExactly(1, 1, 0);
    List.of("a", "b", "c").forEach(cache::encrypt);
    assertThat(work).containsExactly("c", "x", "y", "a", "b");
  }

  @Test
  void threadsGetTheSchemesOwnAnswers() {
    Ore ore = new Ore(SEED, IntegerRange.of(0, 15));
    DeterministicCache<BigInteger, byte[]> shared =
        new DeterministicCache<>(8, ore::encrypt, ore::decrypt);
    List<CompletableFuture<Boolean>> threads = new ArrayList<>();
    for (int seed = 0; seed < 4; seed++) {
      Stream<BigInteger> numbers =
          new Random(seed).longs(3000, 0, 16).mapToObj(BigInteger::valueOf);
      threads.add(
          CompletableFuture.supplyAsync(
              () ->
                  numbers.allMatch(
                      n ->
                          shared.decrypt(ore.encrypt(n)).equals(n)
                              && Arrays.equals(shared.encrypt(n), ore.encrypt(n))),
              task -> new Thread(task).start()));
    }
    assertThat(threads).allMatch(CompletableFuture::join);
    assertThat(shared.size()).isEqualTo(8);
  }

  private byte[] encrypt(String text) {
    return siv.encrypt(text.getBytes(UTF_8), NO_DATA);
  }
}

package io.secstream.crypto.evaluate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.evaluate.PaillierAdder.Sum;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.testing.OnEveryBackend;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PaillierAdderTest {
  private static final PaillierPrivateKey PRIVATE_KEY = TestKeys.ofBits(512);
  private static final PaillierPublicKey KEY = PRIVATE_KEY.publicKey();
  private static final PaillierEncryptor ENCRYPTOR = new PaillierEncryptor(KEY);
  private static final PaillierDecryptor DECRYPTOR = new PaillierDecryptor(PRIVATE_KEY);

  @OnEveryBackend
  void aNewSumIsZero(Backend backend) {
    assertThat(valueOf(new PaillierAdder(KEY, backend).newSum())).isZero();
  }

  @OnEveryBackend
  void negativesAddUp(Backend backend) {
    assertThat(valueOf(sumOf(new PaillierAdder(KEY, backend), -99, 9))).isEqualTo(-90);
  }

  @OnEveryBackend
  void packedSubtractionBorrowsNothingBetweenSlots(Backend backend) {
    SlotLayout layout = SlotLayout.of(62, 62);
    Sum sum = new PaillierAdder(KEY, backend).newSum();
    sum.add(ENCRYPTOR.encrypt(layout.pack(big(5), big(1))), 0);
    sum.subtract(ENCRYPTOR.encrypt(layout.pack(big(2), big(3))), 0);
    assertThat(layout.unpack(DECRYPTOR.decrypt(sum.read()))).containsExactly(big(3), big(-2));
  }

  @OnEveryBackend
  void callersMayOverwriteWhatTheyPassAndWhatTheyRead(Backend backend) {
    byte[] buffer = new byte[7 + KEY.ciphertextBytes()];
    System.arraycopy(encrypt(4), 0, buffer, 7, KEY.ciphertextBytes());
    Sum sum = new PaillierAdder(KEY, backend).newSum();
    sum.add(buffer, 7);
    Arrays.fill(buffer, (byte) 1);
    Arrays.fill(sum.read(), (byte) 1);
    assertThat(valueOf(sum)).isEqualTo(4);
  }

  @OnEveryBackend
  void aSumDoubledTwoHundredTimesIsExact(Backend backend) {
    Sum sum = sumOf(new PaillierAdder(KEY, backend), 1, 9);
    sum.subtract(encrypt(7), 0);
    for (int i = 0; i < 200; i++) {
      sum.add(sum);
    }
    assertThat(valueOf(sum)).isEqualTo(big(3).shiftLeft(200));
  }

  @OnEveryBackend
  void longStreamsAddUpHoweverTheyAreScattered(Backend backend) {
    int readings = 20_000;
    List<byte[]> digits = IntStream.range(0, 10).mapToObj(PaillierAdderTest::encrypt).toList();
    for (int sumCount : List.of(1, 3, 443, 13_001)) {
      PaillierAdder adder = new PaillierAdder(KEY, backend);
      List<Sum> sums = Stream.generate(adder::newSum).limit(sumCount).toList();
      long[] expected = new long[sumCount];
      for (int i = 0; i < readings; i++) {
        sums.get(i % sumCount).add(digits.get(i % 10), 0);
        expected[i % sumCount] += i % 10;
      }
      assertThat(DECRYPTOR.decrypt(adder.read(sums)))
          .isEqualTo(Arrays.stream(expected).mapToObj(BigInteger::valueOf).toList());
    }
  }

  @OnEveryBackend
  void runningTotalsBuiltFromOlderOnesKeepEveryStep(Backend backend) {
    PaillierAdder adder = new PaillierAdder(KEY, backend);
    byte[] one = encrypt(1);
    int keys = 50;
    List<Sum> steps = new ArrayList<>(Stream.generate(adder::newSum).limit(keys).toList());
    while (steps.size() < 3000) {
      Sum next = adder.newSum();
      next.add(steps.get(steps.size() - keys));
      next.add(one, 0);
      steps.add(next);
    }
    assertThat(DECRYPTOR.decrypt(adder.read(steps)))
        .isEqualTo(IntStream.range(0, 3000).mapToObj(i -> big(i / keys)).toList());
  }

  @OnEveryBackend
  void sumsOfAnotherKeyAreRefusedNamingBoth(Backend backend) {
    PaillierPublicKey otherKey = TestKeys.numbered(1).publicKey();
    PaillierAdder adder = new PaillierAdder(KEY, backend);
    Sum foreign = new PaillierAdder(otherKey, backend).newSum();
    for (Runnable mixing :
        List.<Runnable>of(
            () -> adder.newSum().add(foreign),
            () -> adder.newSum().subtract(foreign),
            () -> adder.read(List.of(foreign)))) {
      assertThatThrownBy(mixing::run)
          .isInstanceOf(KeyMismatchException.class)
          .hasMessageContainingAll(KEY.toString(), otherKey.toString());
    }
  }

  @OnEveryBackend
  void sumsCombineAfterTheKeyIsSavedAndLoadedOnAnyBackend(Backend backend) {
    Sum other = sumOf(new PaillierAdder(PaillierPublicKey.parse(KEY.toBytes())), 10, 20);
    other.subtract(encrypt(1), 0);
    Sum sum = sumOf(new PaillierAdder(KEY, backend), 1, 2);
    sum.add(other);
    assertThat(valueOf(sum)).isEqualTo(32);
    assertThat(valueOf(other)).isEqualTo(29);
  }

  @OnEveryBackend
  void aMalformedCiphertextIsRefusedAndChangesNothing(Backend backend) {
    Sum sum = sumOf(new PaillierAdder(KEY, backend), 5);
    byte[] tooLarge = FixedWidth.encode(KEY.modulus().pow(2), KEY.ciphertextBytes());
    for (byte[] bytes : List.of(new byte[3], new byte[KEY.ciphertextBytes()], tooLarge)) {
      assertThatThrownBy(() -> sum.add(bytes, 0)).isInstanceOf(InvalidCiphertextException.class);
      assertThatThrownBy(() -> sum.subtract(bytes, 0))
          .isInstanceOf(InvalidCiphertextException.class);
    }
    for (int offset : List.of(-1, 1, Integer.MAX_VALUE)) {
      assertThatThrownBy(() -> sum.add(encrypt(1), offset))
          .isInstanceOf(InvalidCiphertextException.class);
    }
    assertThat(valueOf(sum)).isEqualTo(5);
  }

  @OnEveryBackend
  void subtractingANumberWithoutInverseFailsOnlyItsOwnSum(Backend backend) {
    PaillierAdder adder = new PaillierAdder(KEY, backend);
    Sum good = sumOf(adder, 5);
    good.subtract(encrypt(2), 0);
    Sum bad = adder.newSum();
    bad.subtract(FixedWidth.encode(KEY.modulus(), KEY.ciphertextBytes()), 0);
    assertThatThrownBy(() -> adder.read(List.of(good, bad)))
        .isInstanceOf(InvalidCiphertextException.class);
    assertThat(valueOf(good)).isEqualTo(3);
  }

  @OnEveryBackend
  void aCiphertextOfAnotherKeyDisturbsTheSpareBits(Backend backend) {
    PaillierEncryptor stranger = new PaillierEncryptor(TestKeys.numbered(2).publicKey());
    byte[] foreign =
        Stream.generate(() -> stranger.encrypt(big(1)))
            .filter(c -> KEY.accepts(c, 0, c.length))
            .findFirst()
            .orElseThrow();
    Sum sum = sumOf(new PaillierAdder(KEY, backend), 5);
    sum.add(foreign, 0);
    SlotLayout widest = SlotLayout.of(SlotLayout.capacityBits(KEY.modulusBits()));
    assertThatThrownBy(() -> widest.unpack(valueOf(sum)))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  @Test
  void packedSumsAreExactUnderHundredsOfKeys() {
    SlotLayout layout = SlotLayout.of(64, 64, 64, 64, 64, 62);
    Random random = new Random(1);
    List<Backend> backends = Backend.available();
    for (int number = 0; number < 300; number++) {
      PaillierPrivateKey key = TestKeys.numbered(number);
      PaillierEncryptor encryptor =
          new PaillierEncryptor(key.publicKey(), backends.get(number % backends.size()));
      Sum sum = new PaillierAdder(key.publicKey()).newSum();
      BigInteger[] expected = new BigInteger[6];
      Arrays.fill(expected, BigInteger.ZERO);
      for (int reading = 0; reading < 4; reading++) {
        BigInteger[] values = random.longs(6).mapToObj(v -> big(v >> 4)).toArray(BigInteger[]::new);
        Arrays.setAll(expected, slot -> expected[slot].add(values[slot]));
        sum.add(encryptor.encrypt(layout.pack(values)), 0);
      }
      for (Backend backend : backends) {
        assertThat(layout.unpack(new PaillierDecryptor(key, backend).decrypt(sum.read())))
            .containsExactly(expected);
      }
    }
  }

  private static Sum sumOf(PaillierAdder adder, long... values) {
    Sum sum = adder.newSum();
    Arrays.stream(values).forEach(value -> sum.add(encrypt(value), 0));
    return sum;
  }

  private static BigInteger valueOf(Sum sum) {
    return DECRYPTOR.decrypt(sum.read());
  }

  private static byte[] encrypt(long value) {
    return ENCRYPTOR.encrypt(big(value));
  }

  private static BigInteger big(long value) {
    return BigInteger.valueOf(value);
  }
}

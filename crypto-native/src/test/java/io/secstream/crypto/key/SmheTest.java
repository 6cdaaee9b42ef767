package io.secstream.crypto.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.SmheCiphertext;
import io.secstream.crypto.evaluate.SmheParameters;
import io.secstream.crypto.internal.format.KeyFingerprint;
import io.secstream.crypto.internal.multiplicative.FractionFormat;
import io.secstream.crypto.testing.OnEveryBackend;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SmheTest {
  private static final MaskKey KEY = MaskKey.derive(TestKeys.SEED);
  private static final SenderKey SENDER = KEY.forSender(new byte[] {1});
  private static final SmheParameters PARAMETERS = SmheParameters.of(KEY.id(), 2048);
  private static final byte[] SESSION = {2};
  private static final BigInteger BOUND = BigInteger.TWO.pow(32);

  private final SmheEncryptor encryptor = new SmheEncryptor(SENDER, PARAMETERS);
  private final SmheDecryptor decryptor = new SmheDecryptor(KEY, PARAMETERS);

  @OnEveryBackend
  void ciphertextsArePinnedWithOrWithoutPrecomputation(Backend backend) {
    for (int ahead : new int[] {0, 1, 5}) {
      SmheEncryptor fixed = new SmheEncryptor(SENDER, PARAMETERS, SESSION, new byte[] {3}, backend);
      assertThat(fixed.precompute(ahead)).isEqualTo(ahead);

      byte[] second = fixed.encrypt(List.of(BigInteger.ONE, BigInteger.valueOf(-7))).get(1);

      // The start of its SHA-256 hash.
      assertThat(KeyFingerprint.of(second)).isEqualTo("19ad166f69f8f485");
      assertThat(fixed.pooled()).isEqualTo(Math.max(0, ahead - 2));
    }
  }

  @Test
  void unbrokenRunOfWideFactorsTelescopesToTheSizeOfOne() {
    BigInteger factor = BOUND.subtract(BigInteger.ONE).negate();
    List<byte[]> run = encryptor.encrypt(Collections.nCopies(59, factor));

    SmheCiphertext product = productOf(run);

    assertThat(product.toBytes()).hasSameSizeAs(run.get(0));
    assertThat(decryptor.decrypt(product).numerator()).isEqualTo(factor.pow(59));
  }

  @Test
  void productSpansSendersRebootsAndGaps() {
    List<byte[]> factors = new ArrayList<>();
    for (SenderKey sender : List.of(SENDER, SENDER, KEY.forSender(new byte[] {9}))) {
      List<byte[]> three =
          new SmheEncryptor(sender, PARAMETERS)
              .encrypt(Collections.nCopies(3, BigInteger.valueOf(-3)));
      factors.addAll(List.of(three.get(2), three.get(0)));
    }

    assertThat(factors.stream().map(bytes -> new BigInteger(bytes, 7, 256)))
        .doesNotHaveDuplicates();
    assertThat(decryptor.decrypt(productOf(factors))).hasToString("729");
  }

  @Test
  void ciphertextWithoutIdsDecryptsToItsValue() {
    SmheCiphertext constant =
        productOf(List.of(encryptor.encrypt(BigInteger.TWO)))
            .power(0)
            .multiply(BigInteger.valueOf(-5));

    assertThat(decryptor.decrypt(constant)).hasToString("-5");
  }

  @Test
  void heaviestWeightDecryptsAndAHeavierOneIsRefused() {
    SmheCiphertext heavy =
        SmheCiphertext.parse(PARAMETERS, encryptor.encrypt(BigInteger.ONE), BigInteger.ONE)
            .power(Integer.MIN_VALUE)
            .power(Integer.MIN_VALUE);

    assertThat(decryptor.decrypt(heavy)).hasToString("1");
    assertThatThrownBy(() -> heavy.power(3)).isInstanceOf(PlaintextRangeException.class);
  }

  @Test
  void threadsAndPrecomputationNeverShareAnId() {
    List<byte[]> factors =
        IntStream.range(0, 40)
            .parallel()
            .mapToObj(
                i -> {
                  encryptor.precompute(i % 3);
                  return encryptor.encrypt(BigInteger.TWO);
                })
            .toList();

    assertThat(productOf(factors).toBytes()).hasSameSizeAs(factors.get(0));
    assertThat(decryptor.decrypt(productOf(factors)).numerator()).isEqualTo(1L << 40);
  }

  @Test
  void refusedBatchTakesNoId() {
    assertThatThrownBy(() -> encryptor.encrypt(List.of(BigInteger.ONE, BigInteger.TWO.pow(1918))))
        .isInstanceOf(PlaintextRangeException.class);

    assertThat(encryptor.nextId()).isZero();
  }

  @Test
  void eachContextHasMasksOfItsOwnAndSaheSharesNone() {
    byte[] context = {3};
    FractionFormat first =
        FractionFormat.parse(
            new SmheEncryptor(SENDER, PARAMETERS, SESSION, context, Backend.active())
                .encrypt(BigInteger.ONE));
    FractionFormat second =
        FractionFormat.parse(
            new SmheEncryptor(SENDER, PARAMETERS, SESSION, new byte[] {4}, Backend.active())
                .encrypt(BigInteger.ONE));
    byte[] sahe =
        new SaheEncryptor(SENDER, PARAMETERS.tallyParameters(), SESSION, context)
            .encrypt(BigInteger.ZERO);

    assertThat(first.numerator()).isNotEqualTo(second.numerator());
    assertThat(first.tally()).isNotEqualTo(second.tally()).isNotEqualTo(sahe);
    assertThatThrownBy(() -> decryptor.decrypt(productOf(List.of(first.toBytes()))))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  @Test
  void keyOfAnotherIdAndCiphertextOfAnotherGroupAreRefused() {
    SmheParameters foreign = SmheParameters.of(KEY.id() + 1, 2048);
    SmheParameters large = SmheParameters.of(KEY.id(), 3072);

    assertThatThrownBy(() -> new SmheEncryptor(SENDER, foreign))
        .isInstanceOf(KeyMismatchException.class);
    assertThatThrownBy(() -> new SmheDecryptor(KEY, foreign))
        .isInstanceOf(KeyMismatchException.class);
    assertThatThrownBy(() -> SmheCiphertext.parse(large, encryptor.encrypt(BigInteger.ONE), BOUND))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  private static SmheCiphertext productOf(List<byte[]> factors) {
    return factors.stream()
        .map(bytes -> SmheCiphertext.parse(PARAMETERS, bytes, BOUND))
        .reduce(SmheCiphertext::multiply)
        .orElseThrow();
  }
}

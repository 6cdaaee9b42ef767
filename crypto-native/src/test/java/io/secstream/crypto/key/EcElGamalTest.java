package io.secstream.crypto.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.EcElGamalAdder;
import io.secstream.crypto.evaluate.EcElGamalCiphertext;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.EcElGamalPublicKey;
import io.secstream.crypto.internal.curve.P256;
import io.secstream.crypto.internal.key.curve.SmallLogarithms;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EcElGamalTest {
  private static final EcElGamalPrivateKey KEY = EcElGamalPrivateKey.derive(TestKeys.SEED);
  private static final EcElGamalPrivateKey OTHER_KEY =
      EcElGamalPrivateKey.derive(TestKeys.SEED.derive(32));
  private static final EcElGamalParameters PARAMETERS =
      EcElGamalParameters.of(24, EcElGamalParameters.MAX_TERMS);

  private final EcElGamalEncryptor encryptor = new EcElGamalEncryptor(KEY.publicKey(), PARAMETERS);
  private final EcElGamalDecryptor decryptor = new EcElGamalDecryptor(KEY, PARAMETERS);
  private final EcElGamalAdder adder = new EcElGamalAdder(KEY.publicKey(), PARAMETERS);

  @Test
  void keysAndCiphertextsArePinned() {
    // Computed outside Java from the description in docs/schemes.md.
    String ciphertext =
        "023ed113b7883b4c590638379db0c21cda16742ed0255048bf433391d374bc21d1"
            + "02961e5e12772638e3bf035e06c1cf8cb2831862f2af50064a9ca79bd2a70e2b57"
            + "03741dd5bda817d95e4626537320e5d55179983028b2f82c99d500c5ee8624e3c4"
            + "02167ccd65b066afc330b86a9c3f5929003da4b7ad60788c999c2f7cf3794f079c";

    assertThat(KEY.toBytes())
        .isEqualTo(
            TestKeys.secret(
                "0165010090ace77d13381ab993e1ea9fa1a805381eb479a53979d516067a04e5322790de"));
    assertThat(KEY.publicKey().toBytes())
        .asHexString()
        .isEqualToIgnoringCase(
            "01450100021f513267128c391c166875c67896ccf495669c1fe9f873b54b4e3c453f7b9bf1");
    assertThat(
            new EcElGamalDecryptor(KEY, EcElGamalParameters.of(16, 1))
                .decrypt(HexFormat.of().parseHex(ciphertext), 1))
        .isEqualTo(-40_000);
  }

  @Test
  void moduliArePinnedAndSizedForTheSum() {
    assertThat(EcElGamalParameters.of(14, 1).moduli()).containsExactly(65521);
    assertThat(EcElGamalParameters.of(15, 1).moduli()).containsExactly(65521, 65519);
    assertThat(EcElGamalParameters.of(32, 1000).ciphertextBytes()).isEqualTo(198);
    assertThat(EcElGamalParameters.of(64, 1 << 20).moduli())
        .containsExactly(65521, 65519, 65497, 65479, 65449, 65447);
  }

  @Test
  void parametersOutOfRangeAreRefused() {
    for (long[] bad :
        new long[][] {{0, 1}, {4097, 1}, {8, 0}, {8, EcElGamalParameters.MAX_TERMS + 1}}) {
      assertThatThrownBy(() -> EcElGamalParameters.of((int) bad[0], bad[1]))
          .isInstanceOf(PlaintextRangeException.class);
    }
  }

  @Test
  void bothEndsOfEveryWidthDecryptAndTheNextNumberIsRefused() {
    for (int bits : new int[] {1, 14, 15, 16, 31, 64, 2000}) {
      EcElGamalParameters parameters = EcElGamalParameters.of(bits, 1);
      EcElGamalEncryptor sized = new EcElGamalEncryptor(KEY.publicKey(), parameters);
      for (BigInteger end : List.of(parameters.maxValue(), parameters.maxValue().negate())) {
        assertThat(new EcElGamalDecryptor(KEY, parameters).decrypt(sized.encrypt(end), 1))
            .isEqualTo(end);
        assertThatThrownBy(() -> sized.encrypt(end.add(BigInteger.valueOf(end.signum()))))
            .isInstanceOf(PlaintextRangeException.class);
      }
    }
  }

  @Test
  void sumOfTheMostTermsIsExactAtTheLargestValueAndTheLargestResidue() {
    for (long value : new long[] {(1 << 24) - 1, -32_760}) {
      EcElGamalAdder.Sum sum = sumOf(value);
      for (long terms = 1; terms < EcElGamalParameters.MAX_TERMS; terms *= 2) {
        sum.add(sum);
      }
      assertThat(decryptor.decrypt(sum.read(), EcElGamalParameters.MAX_TERMS))
          .isEqualTo(value * EcElGamalParameters.MAX_TERMS);
    }
  }

  @Test
  void searchFindsBothSidesOfEverySeamAndNothingBeyondItsReach() {
    long stride = (1 << 18) + 1;
    for (long step : new long[] {0, 1, 4, 5, 24, 25, 124, 125, 380, 381}) {
      for (long offset : new long[] {0, 1, stride / 2, stride / 2 + 1}) {
        long magnitude = step * stride + offset;
        for (long m : new long[] {magnitude, -magnitude}) {
          assertThat(SmallLogarithms.find(P256.multiple(m), magnitude)).hasValue(m);
          assertThat(SmallLogarithms.find(P256.multiple(m), magnitude - 1)).isEmpty();
        }
      }
    }
  }

  @Test
  void emptyAndCancelledSumsAreZerosOnTheWireAndCanBeAdded() {
    EcElGamalAdder.Sum cancelled = sumOf(7);
    cancelled.subtract(cancelled);
    EcElGamalAdder.Sum sum = sumOf(-99, 9);
    sum.add(cancelled.read(), 0);

    assertThat(adder.read(List.of(cancelled, adder.newSum())))
        .allSatisfy(bytes -> assertThat(bytes).isEqualTo(new byte[PARAMETERS.ciphertextBytes()]));
    assertThat(decryptor.decrypt(cancelled.read(), 0)).isZero();
    assertThat(decryptor.decrypt(sum.read(), 2)).isEqualTo(-90);
  }

  @Test
  void badCiphertextLeavesTheSumUnchanged() {
    EcElGamalAdder.Sum sum = sumOf(5);
    byte[] before = sum.read();
    List<String> badPoints =
        List.of(
            "02" + "00".repeat(31) + "01", // No y has this x.
            "02" + "ff".repeat(32), // Not in the field.
            "00" + "00".repeat(31) + "05",
            "04" + "00".repeat(31) + "05",
            "06" + "00".repeat(31) + "05",
            "ff" + "00".repeat(31) + "05");
    for (String point : badPoints) {
      byte[] bad = encrypt(1);
      System.arraycopy(HexFormat.of().parseHex(point), 0, bad, bad.length - 33, 33);
      assertThatThrownBy(() -> sum.add(bad, 0)).isInstanceOf(InvalidCiphertextException.class);
      assertThatThrownBy(() -> sum.subtract(bad, 0)).isInstanceOf(InvalidCiphertextException.class);
      assertThatThrownBy(() -> PARAMETERS.check(bad, 0, bad.length))
          .isInstanceOf(InvalidCiphertextException.class);
      assertThatThrownBy(() -> decryptor.decrypt(bad, 1))
          .isInstanceOf(InvalidCiphertextException.class);
    }
    for (int offset : new int[] {-1, 1, Integer.MAX_VALUE}) {
      assertThatThrownBy(() -> sum.add(before, offset))
          .isInstanceOf(InvalidCiphertextException.class);
    }
    assertThat(sum.read()).isEqualTo(before);
  }

  @Test
  void ciphertextOfAnotherKeyFailsEvenAfterTheLongestSearch() {
    byte[] foreign =
        new EcElGamalEncryptor(OTHER_KEY.publicKey(), PARAMETERS).encrypt(BigInteger.ONE);

    assertThatThrownBy(() -> decryptor.decrypt(foreign, EcElGamalParameters.MAX_TERMS))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  @Test
  void sumWithMoreTermsThanDeclaredIsRefused() {
    byte[] two = sumOf(1 << 23, 1 << 23).read();

    assertThatThrownBy(() -> decryptor.decrypt(two, 1))
        .isInstanceOf(InvalidCiphertextException.class);
    for (long terms : new long[] {-1, EcElGamalParameters.MAX_TERMS + 1}) {
      assertThatThrownBy(() -> decryptor.decrypt(two, terms))
          .isInstanceOf(PlaintextRangeException.class);
    }
  }

  @Test
  void sumsOfAnotherKeyOrOtherParametersDoNotMix() {
    EcElGamalAdder.Sum foreign = new EcElGamalAdder(OTHER_KEY.publicKey(), PARAMETERS).newSum();
    EcElGamalAdder.Sum narrow =
        new EcElGamalAdder(KEY.publicKey(), EcElGamalParameters.of(8, 2)).newSum();

    assertThatThrownBy(() -> adder.newSum().add(foreign))
        .isInstanceOf(KeyMismatchException.class)
        .hasMessageContainingAll(KEY.publicKey().toString(), OTHER_KEY.publicKey().toString());
    assertThatThrownBy(() -> adder.newSum().subtract(narrow))
        .isInstanceOf(KeyMismatchException.class);
  }

  @Test
  void noPointRepeatsAcrossResiduesThreadsOrThePool() {
    assertThat(encryptor.precompute(20)).isEqualTo(20);

    List<String> points =
        IntStream.range(0, 40)
            .parallel()
            .mapToObj(i -> HexFormat.of().formatHex(encrypt(0)))
            .flatMap(
                hex ->
                    IntStream.range(0, hex.length() / 66)
                        .mapToObj(i -> hex.substring(66 * i, 66 * i + 66)))
            .toList();

    assertThat(points).hasSize(40 * 6).doesNotHaveDuplicates();
    assertThat(encryptor.pooled()).isZero();
  }

  @Test
  void largeFactorIsReducedButResiduesBeyondTheSearchAreRefused() {
    EcElGamalParameters wide = EcElGamalParameters.of(100, 1);
    byte[] bytes = new EcElGamalEncryptor(KEY.publicKey(), wide).encrypt(BigInteger.valueOf(-3));
    BigInteger factor = BigInteger.TEN.pow(12);
    EcElGamalCiphertext scaled =
        EcElGamalCiphertext.parse(KEY.publicKey(), wide, bytes, BigInteger.valueOf(1_000_000))
            .multiply(factor)
            .add(BigInteger.ONE);
    EcElGamalCiphertext reread =
        EcElGamalCiphertext.parse(KEY.publicKey(), wide, scaled.toBytes(), scaled.bound());

    assertThat(new EcElGamalDecryptor(KEY, wide).decrypt(reread)).isEqualTo(-2_999_999_999_999L);
    assertThatThrownBy(() -> scaled.multiply(BigInteger.valueOf(1000)))
        .isInstanceOf(PlaintextRangeException.class)
        .hasMessageContaining("residues");
  }

  @Test
  void keysSurviveStorageAndDamagedOnesAreRefused() {
    assertThat(EcElGamalPrivateKey.parse(KEY.toBytes())).isEqualTo(KEY).isNotEqualTo(OTHER_KEY);
    assertThat(EcElGamalPublicKey.parse(KEY.publicKey().toBytes())).isEqualTo(KEY.publicKey());
    assertThat(KEY.toString()).matches("private key of ec-elgamal:[0-9a-f]{16}");
    String point = "02" + "00".repeat(31) + "05";
    for (String bad :
        List.of(
            "",
            "01450100",
            "01450100" + "00".repeat(33),
            "01450100" + "02".repeat(34),
            "01450100" + "ff".repeat(33),
            "02450100" + point,
            "01470100" + point,
            "01450180" + point)) {
      assertThatThrownBy(() -> EcElGamalPublicKey.parse(HexFormat.of().parseHex(bad)))
          .isInstanceOf(InvalidKeyMaterialException.class);
    }
    for (String bad : List.of("00", "ff")) {
      assertThatThrownBy(
              () -> EcElGamalPrivateKey.parse(TestKeys.secret("01650100" + bad.repeat(32))))
          .isInstanceOf(InvalidKeyMaterialException.class);
    }
    assertThatThrownBy(() -> EcElGamalPrivateKey.derive(SecretBytes.random(15)))
        .isInstanceOf(InvalidKeyMaterialException.class);
  }

  private byte[] encrypt(long value) {
    return encryptor.encrypt(BigInteger.valueOf(value));
  }

  private EcElGamalAdder.Sum sumOf(long... values) {
    EcElGamalAdder.Sum sum = adder.newSum();
    Arrays.stream(values).forEach(value -> sum.add(encrypt(value), 0));
    return sum;
  }
}

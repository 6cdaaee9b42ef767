package io.secstream.crypto.internal.key.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.internal.pairing.G1;
import io.secstream.crypto.internal.pairing.G2;
import io.secstream.crypto.internal.pairing.Gt;
import io.secstream.crypto.internal.pairing.Powers;
import io.secstream.crypto.internal.pairing.Scalar;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.crypto.internal.share.AfghRekeyToken;
import io.secstream.crypto.internal.share.EcElGamalRekeyToken;
import io.secstream.crypto.internal.share.ShareToken;
import io.secstream.crypto.internal.share.SharedCiphertext;
import io.secstream.crypto.internal.share.SumRange;
import io.secstream.crypto.key.EcElGamalDecryptor;
import io.secstream.crypto.key.EcElGamalEncryptor;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AfghTest {
  private static final SumRange RANGE = new SumRange(32, 1000);
  private static final AfghPrivateKey OWNER = key(1);
  private static final AfghPrivateKey DOCTOR = key(2);
  private static final AfghPrivateKey ANALYST = key(3);
  private static final ShareToken TO_DOCTOR =
      ShareToken.parse(OWNER.shareWith(DOCTOR.publicKey()).toBytes());

  @ParameterizedTest
  @ValueSource(ints = {1, 32, 64})
  void ownerAndRecipientReadTheSameSignedSumFromStoredBytes(int bits) {
    SumRange range = new SumRange(bits, 20);
    Random random = new Random(bits);
    List<BigInteger> values =
        new ArrayList<>(List.of(range.boundOf(1), range.boundOf(1).negate(), BigInteger.ZERO));
    Stream.generate(() -> new BigInteger(bits, random).negate()).limit(17).forEach(values::add);
    AfghCiphertext sum =
        values.stream()
            .map(
                new AfghEncryptor(AfghPublicKey.parse(OWNER.publicKey().toBytes()), range)::encrypt)
            .map(one -> AfghCiphertext.parse(OWNER.publicKey(), range, one.toBytes()))
            .reduce(AfghCiphertext::plus)
            .orElseThrow();
    BigInteger expected = values.stream().reduce(BigInteger.ZERO, BigInteger::add);

    assertThat(AfghPrivateKey.parse(OWNER.toBytes()).decrypt(sum, 20)).isEqualTo(expected);
    assertThat(DOCTOR.decrypt(SharedCiphertext.parse(range, TO_DOCTOR.share(sum).toBytes()), 20))
        .isEqualTo(expected);
  }

  @Test
  void aDifferenceOfEqualsIsZeroAndCanBeStoredAndShared() {
    AfghCiphertext five = encrypt(OWNER, 5);
    AfghCiphertext zero =
        AfghCiphertext.parse(OWNER.publicKey(), RANGE, five.plus(five.negated()).toBytes());

    assertThat(OWNER.decrypt(zero, 2)).isZero();
    assertThat(DOCTOR.decrypt(TO_DOCTOR.share(zero), 2)).isZero();
    assertThat(OWNER.decrypt(encrypt(OWNER, -99).plus(encrypt(OWNER, 9)), 2)).isEqualTo(-90);
  }

  @Test
  void residuesAreFoundOnBothSidesOfEveryStride() {
    for (int logarithm : new int[] {65_535, 65_536, 65_537, 131_073, 196_609, 196_610, 5_000_000}) {
      for (int signed : new int[] {logarithm, -logarithm}) {
        Gt power = Powers.ofGenerator(Scalar.of(signed));

        assertThat(TargetLogarithms.find(power, logarithm)).hasValue(signed);
        assertThat(TargetLogarithms.find(power, logarithm - 1L)).isEmpty();
      }
    }
  }

  @Test
  void whatOutgrowsItsRangeIsAnErrorAndNeverAValue() {
    AfghCiphertext most = encrypt(OWNER, RANGE.boundOf(1).longValueExact());

    assertThatThrownBy(() -> encrypt(OWNER, 1L << 32)).isInstanceOf(PlaintextRangeException.class);
    assertThatThrownBy(() -> OWNER.decrypt(most.plus(most), 1))
        .hasMessageContaining("no value within its bound");
    assertThatThrownBy(() -> OWNER.decrypt(most, 1001)).isInstanceOf(PlaintextRangeException.class);
  }

  @Test
  void onlyTheRecipientOpensWhatWasShared() {
    SharedCiphertext shared = TO_DOCTOR.share(encrypt(OWNER, 72));

    assertThat(DOCTOR.decrypt(shared, 1)).isEqualTo(72);
    assertThatThrownBy(() -> ANALYST.decrypt(shared, 1))
        .hasMessageContaining("is not for " + ANALYST.publicKey());
  }

  @Test
  void aTokenOpensNoOtherKeysValuesNotEvenTheRecipientsOwn() {
    for (AfghPrivateKey other : List.of(ANALYST, DOCTOR)) {
      AfghCiphertext foreign = encrypt(other, 72);
      SharedCiphertext forced =
          TO_DOCTOR.share(AfghCiphertext.parse(OWNER.publicKey(), RANGE, foreign.toBytes()));

      assertThatThrownBy(() -> TO_DOCTOR.share(foreign))
          .hasMessageContainingAll(other.publicKey().toString(), OWNER.publicKey().toString());
      assertThatThrownBy(() -> DOCTOR.decrypt(forced, 1))
          .isInstanceOf(InvalidCiphertextException.class);
      assertThatThrownBy(() -> OWNER.decrypt(forced, 1))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @Test
  void whatWasSharedCannotBeSharedAgain() {
    AfghCiphertext stored = encrypt(OWNER, 72);
    SharedCiphertext shared = TO_DOCTOR.share(stored);
    byte[] bytes = shared.toBytes();
    ShareToken onward = DOCTOR.shareWith(ANALYST.publicKey());

    assertThat(DOCTOR.decrypt(shared, 1)).isEqualTo(72);
    assertThat(ANALYST.decrypt(onward.share(encrypt(DOCTOR, 72)), 1)).isEqualTo(72);
    assertThatThrownBy(() -> AfghCiphertext.parse(DOCTOR.publicKey(), RANGE, bytes))
        .hasMessageContaining("cannot be shared or re-keyed again");

    // Past that check, a token needs a point of G1. There is none in what was shared,
    assertThat(pointsIn(stored.toBytes())).hasSize(stored.parts().size());
    assertThat(pointsIn(bytes)).isEmpty();
    // and the stored ones, which the cloud has, are of no use with either half.
    List<AfghCiphertext.Part> spliced =
        IntStream.range(0, stored.parts().size())
            .mapToObj(
                i ->
                    new AfghCiphertext.Part(
                        shared.parts().get(i).masked(), stored.parts().get(i).hint()))
            .toList();
    for (List<AfghCiphertext.Part> parts : List.of(stored.parts(), spliced)) {
      SharedCiphertext forced = onward.share(new AfghCiphertext(DOCTOR.publicKey(), RANGE, parts));
      assertThatThrownBy(() -> ANALYST.decrypt(forced, 1))
          .hasMessageContaining("no value within its bound");
    }
  }

  @Test
  void noTwoResiduesOrCopiesShareTheirRandomness() {
    AfghCiphertext stored = encrypt(OWNER, 0);
    Stream<Gt> shared =
        Stream.of(TO_DOCTOR.share(stored), TO_DOCTOR.share(stored))
            .flatMap(copy -> copy.parts().stream())
            .map(SharedCiphertext.Part::masked);

    assertThat(Stream.concat(stored.parts().stream().map(AfghCiphertext.Part::masked), shared))
        .hasSize(9)
        .doesNotHaveDuplicates();
  }

  @Test
  void rekeyedValuesAddToFreshOnesAndTheOldKeyLosesThem() {
    AfghRekeyToken token = AfghRekeyToken.parse(OWNER.moveTo(ANALYST).toBytes());
    AfghCiphertext moved = token.rekey(encrypt(OWNER, -99));

    assertThat(ANALYST.decrypt(moved.plus(encrypt(ANALYST, 9)), 2)).isEqualTo(-90);
    assertThatThrownBy(
            () -> OWNER.decrypt(AfghCiphertext.parse(OWNER.publicKey(), RANGE, moved.toBytes()), 1))
        .isInstanceOf(InvalidCiphertextException.class);
    assertThatThrownBy(() -> token.rekey(moved)).isInstanceOf(KeyMismatchException.class);
  }

  /** This is why an unsharing must not re-key in place. */
  @Test
  void aRekeyingTokenRevivesAnOldShareToken() {
    byte[] token = OWNER.moveTo(ANALYST).toBytes();
    Scalar back =
        Scalar.decode(Arrays.copyOfRange(token, token.length - Scalar.BYTES, token.length))
            .orElseThrow()
            .inverse();
    List<AfghCiphertext.Part> movedBack =
        encrypt(ANALYST, 72).parts().stream()
            .map(part -> new AfghCiphertext.Part(part.masked(), part.hint().times(back)))
            .toList();

    assertThat(
            DOCTOR.decrypt(
                TO_DOCTOR.share(new AfghCiphertext(OWNER.publicKey(), RANGE, movedBack)), 1))
        .isEqualTo(72);
  }

  @Test
  void ecElGamalIsRekeyedByTheInverseToken() {
    EcElGamalParameters parameters = EcElGamalParameters.of(32, 2);
    EcElGamalPrivateKey old = EcElGamalPrivateKey.derive(seed(1));
    EcElGamalPrivateKey next = EcElGamalPrivateKey.derive(seed(2));
    byte[] token = EcElGamalRekeying.between(old, next).toBytes();
    byte[] moved =
        EcElGamalRekeyToken.parse(token)
            .rekey(
                parameters,
                new EcElGamalEncryptor(old.publicKey(), parameters)
                    .encrypt(BigInteger.valueOf(-123_456)));

    assertThat(new EcElGamalDecryptor(next, parameters).decrypt(moved, 1)).isEqualTo(-123_456);
    assertThatThrownBy(() -> new EcElGamalDecryptor(old, parameters).decrypt(moved, 1))
        .isInstanceOf(InvalidCiphertextException.class);
    token[token.length - 1] ^= 1;
    assertThatThrownBy(() -> EcElGamalRekeyToken.parse(token))
        .hasMessageContaining("does not lead from " + old.publicKey());
  }

  @Test
  void aTokenOrKeyMadeOfSoundPartsThatDoNotBelongTogetherIsRefusedByName() {
    assertThatThrownBy(
            () ->
                ShareToken.parse(
                    withEndOf(
                        TO_DOCTOR.toBytes(),
                        OWNER.shareWith(ANALYST.publicKey()).toBytes(),
                        G2.BYTES)))
        .hasMessageContaining(
            "sharing token: it does not lead from "
                + OWNER.publicKey()
                + " to "
                + DOCTOR.publicKey());
    assertThatThrownBy(
            () ->
                AfghRekeyToken.parse(
                    withEndOf(
                        OWNER.moveTo(DOCTOR).toBytes(),
                        DOCTOR.moveTo(OWNER).toBytes(),
                        Scalar.BYTES)))
        .hasMessageContaining("re-keying token: it does not lead");
    assertThatThrownBy(
            () ->
                AfghPublicKey.parse(
                    withEndOf(OWNER.publicKey().toBytes(), DOCTOR.publicKey().toBytes(), G2.BYTES)))
        .hasMessageContaining("not of one secret");
    assertThatThrownBy(() -> ShareToken.parse(OWNER.publicKey().toBytes()))
        .hasMessageContaining("another kind");
  }

  @Test
  void damageToAnyElementIsRefusedWithItsPlace() {
    byte[] stored = encrypt(OWNER, 72).toBytes();
    for (int start : new int[] {0, 288, 336, 960}) {
      byte[] damaged = stored.clone();
      damaged[start + 20] ^= 1;

      assertThatThrownBy(() -> AfghCiphertext.parse(OWNER.publicKey(), RANGE, damaged))
          .hasMessageContaining("at byte " + start + " is outside the group");
    }
    assertThatThrownBy(
            () -> AfghCiphertext.parse(OWNER.publicKey(), RANGE, Arrays.copyOf(stored, 100)))
        .hasMessageContaining("100 bytes, not 1008");
  }

  private static List<G1> pointsIn(byte[] bytes) {
    return IntStream.rangeClosed(0, bytes.length - G1.BYTES)
        .mapToObj(offset -> G1.decode(bytes, offset))
        .flatMap(Optional::stream)
        .toList();
  }

  private static byte[] withEndOf(byte[] bytes, byte[] other, int length) {
    System.arraycopy(other, other.length - length, bytes, bytes.length - length, length);
    return bytes;
  }

  private static AfghCiphertext encrypt(AfghPrivateKey key, long value) {
    return new AfghEncryptor(key.publicKey(), RANGE).encrypt(BigInteger.valueOf(value));
  }

  private static AfghPrivateKey key(int number) {
    return AfghPrivateKey.derive(seed(number));
  }

  private static SecretBytes seed(int number) {
    return SecretBytes.copyOf(ByteBuffer.allocate(32).putInt(number).array());
  }
}

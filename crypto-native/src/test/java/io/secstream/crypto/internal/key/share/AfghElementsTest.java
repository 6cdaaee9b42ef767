package io.secstream.crypto.internal.key.share;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.internal.pairing.G1;
import io.secstream.crypto.internal.pairing.G2;
import io.secstream.crypto.internal.pairing.Gt;
import io.secstream.crypto.internal.pairing.Scalar;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.crypto.internal.share.AfghRekeyToken;
import io.secstream.crypto.internal.share.Capsule;
import io.secstream.crypto.internal.share.ShareToken;
import io.secstream.crypto.internal.share.SharedCiphertext;
import io.secstream.crypto.key.SecretBytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever an element is read, one that does not belong there is refused by name. */
class AfghElementsTest {
  private static final AfghPrivateKey KEY = AfghPrivateKey.derive(SecretBytes.random(32));
  private static final AfghPrivateKey OTHER = AfghPrivateKey.derive(SecretBytes.random(32));
  private static final ShareToken TOKEN = KEY.shareWith(OTHER.publicKey());
  private static final AfghCiphertext CAPSULE = CapsuleKey.random(KEY.publicKey()).capsule();
  private static final int HEADER_BYTES = 4;

  /**
   * By py_ecc, neither curve has a point with x = 1, and both have one with x = 4 outside the
   * group.
   */
  enum Flaw {
    OFF_THE_CURVE(0x80, 1),
    OFF_THE_SUBGROUP(0x80, 4),
    IDENTITY(0xc0, 0);

    private final int flags;
    private final int x;

    Flaw(int flags, int x) {
      this.flags = flags;
      this.x = x;
    }

    byte[] point(int length) {
      return ByteBuffer.allocate(length).put((byte) flags).put(length - 1, (byte) x).array();
    }
  }

  @ParameterizedTest
  @EnumSource
  void inAPublicKeyOrAToken(Flaw flaw) {
    byte[] key = KEY.publicKey().toBytes();
    byte[] token = TOKEN.toBytes();
    byte[] first = flaw.point(G1.BYTES);
    byte[] second = flaw.point(G2.BYTES);

    assertThatThrownBy(() -> AfghPublicKey.parse(with(key, HEADER_BYTES, first)))
        .hasMessageContainingAll("AFGH public key", "outside its group G1, or is the identity");
    assertThatThrownBy(() -> AfghPublicKey.parse(with(key, HEADER_BYTES + G1.BYTES, second)))
        .hasMessageContainingAll("AFGH public key", "outside its group G2, or is the identity");
    assertThatThrownBy(() -> ShareToken.parse(with(token, token.length - G2.BYTES, second)))
        .hasMessageContaining(
            "sharing token: its point is outside its group G2, or is the identity");
    assertThatThrownBy(
            () -> AfghRekeyToken.parse(with(KEY.moveTo(OTHER).toBytes(), key.length, first)))
        .hasMessageContainingAll("re-keying token", "outside its group G1, or is the identity");
  }

  @ParameterizedTest
  @EnumSource
  void asACapsulesPoint(Flaw flaw) {
    byte[] capsule = with(CAPSULE.toBytes(), Gt.BYTES, flaw.point(G1.BYTES));

    assertThatThrownBy(() -> AfghCiphertext.parse(KEY.publicKey(), Capsule.RANGE, capsule))
        .hasMessageContaining(
            flaw == Flaw.IDENTITY
                ? "byte 288 is the identity of G1"
                : "byte 288 is outside the group G1");
  }

  /** Any reduced bytes give an element of norm one, so there is no curve to be off. */
  @ParameterizedTest
  @CsvSource({
    "0, is the identity of GT",
    "1, is outside the group GT",
    "255, is outside the group GT"
  })
  void inTheTargetGroup(int filling, String reason) {
    byte[] element = new byte[Gt.BYTES];
    Arrays.fill(element, (byte) filling);

    assertThatThrownBy(
            () ->
                AfghCiphertext.parse(
                    KEY.publicKey(), Capsule.RANGE, with(CAPSULE.toBytes(), 0, element)))
        .hasMessageContaining("byte 0 " + reason);
    assertThatThrownBy(
            () ->
                SharedCiphertext.parse(
                    Capsule.RANGE, with(TOKEN.share(CAPSULE).toBytes(), Gt.BYTES, element)))
        .hasMessageContaining("byte 288 " + reason);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 255})
  void asASecretOrAFactor(int filling) {
    byte[] number = new byte[Scalar.BYTES];
    Arrays.fill(number, (byte) filling);
    byte[] token = KEY.moveTo(OTHER).toBytes();

    assertThatThrownBy(
            () ->
                AfghPrivateKey.parse(
                    SecretBytes.copyOf(with(KEY.toBytes().reveal(), HEADER_BYTES, number))))
        .hasMessageContaining("AFGH private key: its number is out of range");
    assertThatThrownBy(() -> AfghRekeyToken.parse(with(token, token.length - Scalar.BYTES, number)))
        .hasMessageContaining("re-keying token: it does not lead");
  }

  private static byte[] with(byte[] bytes, int offset, byte[] element) {
    return ByteBuffer.wrap(bytes.clone()).put(offset, element).array();
  }
}

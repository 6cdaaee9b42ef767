package io.secstream.crypto.internal.key.share;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.Capsule;
import io.secstream.crypto.internal.share.SharedCiphertext;
import io.secstream.crypto.internal.share.SumRange;
import io.secstream.crypto.key.SecretBytes;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/**
 * Pins AFGH's keys, tokens, ciphertexts and capsule. The values were computed outside Java from the
 * description in docs/schemes.md, with py_ecc 8.0.0 and the HKDF of pyca/cryptography. Z is
 * py_ecc's pairing of the generators to the power -3. The one residue is m = -99, with r =
 * 123456789.
 */
class AfghVectorTest {
  private static final AfghPrivateKey OWNER = key(1);
  private static final AfghPrivateKey RECIPIENT = key(2);
  private static final SumRange RANGE = new SumRange(8, 2);

  private static final String SECRET =
      "42d4c728ddf642ec09dc2ede54b3f66ea7551bf0e8662a0535c60f45c3730ac2";
  private static final String POINTS =
      """
      b303df6ffaba8703ed03aed7712ade5107a66113380645f78419d00cca80ee3f7dec4756
      8e76c22ede3f68b0c02d2f2ba5c26a9134d6df3da300a6e81f221fe440bc5936251e371d
      1e340a799239c4836f0fdfb5d445f1654de11da4080fcd9200c35d099980e71907098084
      4cc90360e6ffb031d71945e40074d5a74cd5500408f46bdecaa91598947400fbad7c44f2
      """;
  private static final String SHARE_POINT =
      """
      a477f9a5467dab93fe40eeecc6d1e64c55ffe8ac1b4ffa11404e3a58a99ac8c6d9efa58d
      30bc354456d1e11e170bc0960b020164f43aea83bca55fccec8b666fa66536db3fc1f89b
      cab11f9e2e4c479b6db7d61e91184646c32643e0fd12b177
      """;
  private static final String REKEY_FACTOR =
      "64265c9a1d11d6632e75c50505657ea014237f2e50c806314d940b8f7dc1cf90";
  private static final String MASKED =
      """
      056d8d051f3e9d0456729dad9e8ccf72dc8b3d8533f8a718865c3b6dfb1ef99edde24b4c
      f8dfaebf2d0bf6d56ccd285f1647aa7fb3e2fa960f9408d0e4eacfb7955dcf31185afc6d
      2d0280f16044fdccd3fbf5823bbfb930ed26c661a7ed63440532a04c7975dddc90dbf582
      cbaabb13d18095de558efb3187baa5d4b2d52970d31cb4ff952761ae3dde31a6b1c2f9c2
      08c807909611a206b8c23ff1c872fe008c7f1f1b8dd0d3f167c9a5784376f3199bda9246
      48dc40b1ff168f3d8872881d0707d18598d57d17f05d7dd959fc19fc8bf0d5904fe396d5
      2f81f04924494da67cbf1e41c2e65fe08e708bae0fe93acf089bf75233d5c65bd5254341
      7b917df72481549b502f144f6874a0b1e005225f56352548923a1fb5fcf22fb103b72d9b
      """;
  private static final String HINT =
      "b332f6d604761efa31494c80efcafd77c381afa4ac64a989"
          + "5760a32f907cdc2a3100177c88a4a2dd85410edf71eb1e05";
  private static final String SHARED_HINT =
      """
      061597efaaf036f5191b9a77c2a5eea0844ec0139af7860e66f9c00dbf8bdf6275fa4b20
      fcd8b8ea12f3891fea4f9c3a11ad1358e9b80b31b02a2aa621ea180d3a43453dee9b3965
      6004a4885d474631cea06d3e54f14f726ea8a1522ba9af97063a0f5f05e7bb060c5d937c
      6985e76392711441ed925bbe151d7db663cbf19991b69a6c559bd22e7d5d1d468a9cd0d0
      0c448d16c399b87168b186c6666f2ebdc4089b6cd39e13c9700245a4cc3c989e5b961bb9
      3243a5036cd90d1f031e9a390329454e64b4aea5922325d1ee3e2f547641710af01825b9
      1b312d336746f871674e33eaa5aa5ab3ac6dbdd0490ebcfb162e6941b7ae949f5b9075aa
      af8135aaba7e0860fc708d6288d6d2a6fe1b68fc7bb0e27430b1dcf99ae27231994ab1f2
      """;
  private static final String CAPSULE_SECRET =
      "dda22624916da59fad76bf9876d90107b90bf2883feb374eb0708a5c793b50bd";

  @Test
  void keysAndTokensArePinned() {
    String both = POINTS + HexFormat.of().formatHex(RECIPIENT.publicKey().toBytes(), 4, 148);

    assertThat(OWNER.toBytes().reveal()).isEqualTo(bytes("0161017d" + SECRET));
    assertThat(OWNER.publicKey().toBytes()).isEqualTo(bytes("0141017d" + POINTS));
    assertThat(OWNER.shareWith(RECIPIENT.publicKey()).toBytes())
        .isEqualTo(bytes("0173017d" + both + SHARE_POINT));
    assertThat(OWNER.moveTo(RECIPIENT).toBytes())
        .isEqualTo(bytes("0172017d" + both + REKEY_FACTOR));
  }

  @Test
  void aStoredAndASharedNumberArePinned() {
    AfghCiphertext stored = AfghCiphertext.parse(OWNER.publicKey(), RANGE, bytes(MASKED + HINT));
    SharedCiphertext shared = SharedCiphertext.parse(RANGE, bytes(MASKED + SHARED_HINT));

    assertThat(OWNER.decrypt(stored, 1)).isEqualTo(-99);
    assertThat(RECIPIENT.decrypt(shared, 1)).isEqualTo(-99);
    assertThat(stored.toBytes()).isEqualTo(bytes(MASKED + HINT));
    assertThat(shared.toBytes()).isEqualTo(bytes(MASKED + SHARED_HINT));
  }

  @Test
  void aCapsulesSecretIsPinned() {
    assertThat(
            OWNER
                .open(AfghCiphertext.parse(OWNER.publicKey(), Capsule.RANGE, bytes(MASKED + HINT)))
                .reveal())
        .isEqualTo(bytes(CAPSULE_SECRET));
    assertThat(
            RECIPIENT
                .open(SharedCiphertext.parse(Capsule.RANGE, bytes(MASKED + SHARED_HINT)))
                .reveal())
        .isEqualTo(bytes(CAPSULE_SECRET));
  }

  private static AfghPrivateKey key(int number) {
    return AfghPrivateKey.derive(
        SecretBytes.copyOf(ByteBuffer.allocate(32).putInt(number).array()));
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex.replace("\n", ""));
  }
}

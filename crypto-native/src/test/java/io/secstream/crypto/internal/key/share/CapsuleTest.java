package io.secstream.crypto.internal.key.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.Capsule;
import io.secstream.crypto.internal.share.ShareToken;
import io.secstream.crypto.internal.share.SharedCiphertext;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;
import org.junit.jupiter.api.Test;

class CapsuleTest {
  private final AfghPrivateKey owner = AfghPrivateKey.derive(SecretBytes.random(32));
  private final AfghPrivateKey other = AfghPrivateKey.derive(SecretBytes.random(32));
  private final CapsuleKey key = CapsuleKey.random(owner.publicKey());
  private final byte[] stored = key.capsule().toBytes();

  @Test
  void eachHasAFreshSecretThatOnlyItsKeyOpens() {
    assertThat(stored).hasSize(336);
    assertThat(key.secret().size()).isEqualTo(AesGcm.KEY_BYTES);
    assertThat(key.secret()).isNotEqualTo(CapsuleKey.random(owner.publicKey()).secret());
    assertThat(owner.open(under(owner, stored))).isEqualTo(key.secret());
    assertThat(other.open(under(other, stored))).isNotEqualTo(key.secret());
    assertThatThrownBy(() -> other.open(key.capsule())).isInstanceOf(KeyMismatchException.class);
  }

  @Test
  void itsSecretGoesToTheRecipientAloneInOtherBytesEachTime() {
    ShareToken token = owner.shareWith(other.publicKey());
    byte[] shared = token.share(key.capsule()).toBytes();

    assertThat(other.open(SharedCiphertext.parse(Capsule.RANGE, shared))).isEqualTo(key.secret());
    assertThat(owner.open(SharedCiphertext.parse(Capsule.RANGE, shared)))
        .isNotEqualTo(key.secret());
    assertThat(shared).hasSize(576).isNotEqualTo(token.share(key.capsule()).toBytes());
  }

  @Test
  void itsSecretFollowsARekeying() {
    byte[] moved = owner.moveTo(other).rekey(key.capsule()).toBytes();

    assertThat(other.open(under(other, moved))).isEqualTo(key.secret());
    assertThat(owner.open(under(owner, moved))).isNotEqualTo(key.secret());
  }

  private static AfghCiphertext under(AfghPrivateKey key, byte[] capsule) {
    return AfghCiphertext.parse(key.publicKey(), Capsule.RANGE, capsule);
  }
}

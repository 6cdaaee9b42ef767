package io.secstream.protocol.internal.keys.ingress;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.codec.Envelopes;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Random;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class TaggerTest {
  @Test
  void aTagIsThePlatformsHmacCutToSixteenBytes() throws GeneralSecurityException {
    Random random = new Random(1);
    for (int length = 0; length < 200; length++) {
      byte[] key = new byte[32];
      byte[] envelope = new byte[length];
      random.nextBytes(key);
      random.nextBytes(envelope);
      Mac reference = Mac.getInstance("HmacSHA256");
      reference.init(new SecretKeySpec(key, "HmacSHA256"));

      assertThat(new TagKey(key).tag(envelope))
          .hasSize(length + 18)
          .endsWith(Arrays.copyOf(reference.doFinal(envelope), 16));
    }
  }

  @Test
  void aRecordWithAnyBitFlippedOrAnyEndCutOffFails() {
    TagKey key = new TagKey(new byte[32]);
    byte[] record = key.tag(Envelopes.watermark(1));
    assertThat(key.verifies(record)).isTrue();

    for (int bit = 0; bit < record.length * 8; bit++) {
      byte[] damaged = record.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      assertThat(key.verifies(damaged)).isFalse();
      assertThat(key.verifies(Arrays.copyOf(record, bit / 8))).isFalse();
    }
  }

  @Test
  void aPreparedKeyAcceptsAndRefusesTheSameRecords() {
    Random random = new Random(2);
    Tagger tagger = new Tagger();
    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    TagKey key = new TagKey(bytes);
    TagKey prepared = tagger.prepare(key);
    for (int length = 1; length < 200; length++) {
      byte[] envelope = new byte[length];
      random.nextBytes(envelope);
      byte[] record = key.tag(envelope);

      assertThat(tagger.verifies(prepared, record, 0, record.length)).isTrue();
      record[random.nextInt(record.length)] ^= 1;
      assertThat(tagger.verifies(prepared, record, 0, record.length)).isFalse();
    }
  }
}

package io.secstream.crypto.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.Series;
import io.secstream.crypto.evaluate.SaheCiphertext;
import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.evaluate.SaheSum;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class SaheTest {
  private static final MaskKey KEY = MaskKey.derive(SecretBytes.copyOf(new byte[32]));
  private static final SaheParameters PARAMETERS = SaheParameters.of(KEY.id(), 100);
  private static final int WIDTH = PARAMETERS.valueBytes();

  private final SaheDecryptor decryptor = new SaheDecryptor(KEY, PARAMETERS);

  @Test
  void theModulusFollowsTheBoundsAndKeepsSixtyFourSpareBits() {
    assertThat(Stream.of(1, 63, 64, 127, 128).map(bits -> SaheParameters.of(1, bits).valueBytes()))
        .containsExactly(16, 16, 24, 24, 32);
  }

  @Test
  void aValueIsMaskedAsDocumented() throws Exception {
    byte[] session = {7};
    byte[] context = {8, 9};
    SenderKey sender = KEY.forSender(new byte[] {1, 2});
    SecretBytes aesKey =
        SecretBytes.copyOf(new byte[32])
            .derive(32, "device".getBytes(UTF_8), new byte[] {1, 2})
            .derive(32, "sahe".getBytes(UTF_8), context, session);
    Cipher aes = Cipher.getInstance("AES/ECB/NoPadding");
    aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(aesKey.reveal(), "AES"));
    BigInteger expected = BigInteger.valueOf(-5).multiply(new BigInteger("4f1bbcdcbfa53e0b", 16));
    for (long id : new long[] {0, 1}) {
      ByteBuffer blocks = ByteBuffer.allocate(32);
      blocks.putInt(WIDTH).putInt(0).putLong(2 * id).putInt(WIDTH).putInt(0).putLong(2 * id + 1);
      BigInteger mask = new BigInteger(1, aes.doFinal(blocks.array()), 0, WIDTH);
      expected = id == 0 ? expected.add(mask) : expected.subtract(mask);
    }

    byte[] whole =
        new SaheEncryptor(sender, PARAMETERS, session, context).encrypt(BigInteger.valueOf(-5));

    assertThat(new BigInteger(1, whole, 0, WIDTH))
        .isEqualTo(expected.mod(BigInteger.TWO.pow(8 * WIDTH)));
    // One series; its sender and session; weight -1 at id 1, and weight 1 at id 0.
    assertThat(HexFormat.of().formatHex(whole, WIDTH, whole.length))
        .isEqualTo("01" + "020102" + "0107" + "02" + "01010100" + "02010000");
  }

  @Test
  void anUnbrokenRunTelescopesToTwoMasks() {
    SaheSum sum = sumOf(LongStream.range(0, 10_000).toArray(), id -> true);
    assertThat(sum.maskCount()).isEqualTo(2);
    assertThat(decryptor.decrypt(sum.read())).isEqualTo(49_995_000);
  }

  @Test
  void gapsAtAnyFixedStepFoldIntoOneRange() {
    long[] values = LongStream.range(0, 7000).toArray();
    SaheSum sum = sumOf(values, id -> id % 7 == 3);
    assertThat(sum.maskCount()).isEqualTo(2000);
    assertThat(sum.read()).hasSizeLessThan(WIDTH + 40);
    assertThat(decryptor.decrypt(sum.read()))
        .isEqualTo(Arrays.stream(values).filter(id -> id % 7 == 3).sum());
  }

  @Test
  void irregularGapsCostAFewBytesEach() {
    Random random = new Random(1);
    SaheSum sum = sumOf(new long[4000], id -> random.nextBoolean());
    assertThat(sum.read().length).isLessThan(2 * sum.maskCount());
    assertThat(decryptor.decrypt(sum.read())).isZero();
  }

  @Test
  void repeatedIdsAreGroupedAndOppositeOnesCancel() {
    SaheCiphertext x = encrypted(encryptor(1), 41);
    SaheCiphertext many = x.multiply(BigInteger.valueOf(1_000_000)).add(x);
    assertThat(many.toBytes()).hasSizeLessThanOrEqualTo(x.toBytes().length + 4);
    assertThat(decryptor.decrypt(many)).isEqualTo(41_000_041);

    SaheCiphertext five = x.subtract(x).add(BigInteger.valueOf(5));
    assertThat(five.toBytes()).hasSize(WIDTH + 1);
    assertThat(decryptor.decrypt(five)).isEqualTo(5);
  }

  @Test
  void sumsOfManySendersInAnyOrderMatchPlainOnes() {
    Random random = new Random(2);
    record Sent(Series series, long id, ByteBuffer value, long plain) {}
    List<Sent> sent = new ArrayList<>();
    for (int sender = 0; sender < 5; sender++) {
      SaheEncryptor encryptor = encryptor(sender % 3);
      for (long id = 0; id < 100; id += 1 + random.nextInt(2)) {
        long plain = random.nextLong() >> 12;
        sent.add(
            new Sent(
                encryptor.series(),
                id,
                ByteBuffer.wrap(encryptor.mask(id, BigInteger.valueOf(plain))),
                plain));
      }
    }
    SaheSum sum = new SaheSum(PARAMETERS);
    long expected = 0;
    for (int step = 0; step < 1500; step++) {
      Sent next = sent.get(random.nextBoolean() ? step % sent.size() : random.nextInt(sent.size()));
      boolean minus = random.nextInt(4) == 0;
      SaheSum target = minus ? new SaheSum(PARAMETERS) : sum;
      target.add(next.series(), next.id(), next.value().array(), 0);
      if (minus) {
        sum.subtract(target);
      }
      expected += minus ? -next.plain() : next.plain();
      if (step % 50 == 0) {
        assertThat(decryptor.decrypt(sum.read())).isEqualTo(expected);
        sum = SaheSum.parse(PARAMETERS, sum.read());
      }
    }
    sum.subtract(sum);
    assertThat(sum.read()).containsOnly(0);
  }

  @Test
  void aLongBatchOfAnyWidthHasTheBytesOfSingleValues() {
    SenderKey key = KEY.forSender(new byte[] {1});
    long[] values =
        LongStream.concat(
                LongStream.of(0, 1, -1, Long.MAX_VALUE, -Long.MAX_VALUE), new Random(3).longs(1500))
            .toArray();
    for (int bits : new int[] {63, 127, 191}) {
      SaheParameters parameters = SaheParameters.of(KEY.id(), bits);
      SaheEncryptor single = new SaheEncryptor(key, parameters, new byte[1], new byte[0]);
      SaheEncryptor batched = new SaheEncryptor(key, parameters, new byte[1], new byte[0]);
      // The second batch starts in the middle of the pool.
      batched.precompute(2 * values.length);
      for (int batch = 0; batch < 3; batch++) {
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        for (long value : values) {
          expected.writeBytes(single.mask(single.nextId(), BigInteger.valueOf(value)));
        }
        assertThat(batched.mask(values)).isEqualTo(expected.toByteArray());
      }
    }
  }

  @Test
  void precomputedAndBatchedMasksAreTheSameMasks() {
    SenderKey key = KEY.forSender(new byte[] {1});
    SaheEncryptor single = new SaheEncryptor(key, PARAMETERS, new byte[1], new byte[0]);
    SaheEncryptor batched = new SaheEncryptor(key, PARAMETERS, new byte[1], new byte[0]);
    long[] values =
        LongStream.concat(
                LongStream.of(0, -1, Long.MAX_VALUE, Long.MIN_VALUE), new Random(4).longs(500))
            .toArray();
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    assertThat(single.precompute(3)).isEqualTo(3);
    for (long value : values) {
      expected.writeBytes(single.mask(single.nextId(), BigInteger.valueOf(value)));
    }
    assertThat(single.pooled()).isZero();
    assertThat(batched.mask(values)).isEqualTo(expected.toByteArray());
    assertThat(batched.precompute(Integer.MAX_VALUE)).isBetween(1, 1 << 16);
  }

  @Test
  void theCounterCarriesPastSixtyFourBits() {
    SaheParameters wide = SaheParameters.of(KEY.id(), 400);
    SaheEncryptor encryptor = new SaheEncryptor(KEY.forSender(new byte[1]), wide);
    SaheSum sum = new SaheSum(wide);
    byte[] first = encryptor.mask(0, BigInteger.ONE);
    for (long id : new long[] {(1L << 62) - 1, 1L << 62, Long.MAX_VALUE - 1}) {
      byte[] value = encryptor.mask(id, BigInteger.ONE);
      assertThat(value).isNotEqualTo(first);
      sum.add(encryptor.series(), id, value, 0);
    }
    assertThat(new SaheDecryptor(KEY, wide).decrypt(sum.read())).isEqualTo(3);
  }

  @Test
  void noMaskIsUsedTwiceEvenAfterARestart() {
    SaheEncryptor encryptor = encryptor(1);
    byte[] first = encryptor.mask(0, BigInteger.ONE);
    assertThatThrownBy(() -> encryptor.mask(0, BigInteger.TWO)).hasMessageContaining("once only");
    assertThat(encryptor.mask(1, BigInteger.ONE)).isNotEqualTo(first);
    assertThat(encryptor(1).mask(0, BigInteger.ONE)).isNotEqualTo(first);
  }

  @Test
  void aWrongIdSenderOrContextIsNoticed() {
    SaheEncryptor encryptor = encryptor(1);
    byte[] value = encryptor.mask(0, BigInteger.TEN);
    SaheSum wrongId = new SaheSum(PARAMETERS);
    wrongId.add(encryptor.series(), 1, value, 0);
    SaheSum wrongSender = new SaheSum(PARAMETERS);
    wrongSender.add(new Series(new byte[] {2}, encryptor.series().session()), 0, value, 0);

    for (SaheSum sum : List.of(wrongId, wrongSender)) {
      assertThatThrownBy(() -> decryptor.decrypt(sum.read()))
          .isInstanceOf(InvalidCiphertextException.class);
    }
    byte[] whole = encryptor.encrypt(BigInteger.TEN);
    assertThatThrownBy(() -> new SaheDecryptor(KEY, PARAMETERS, new byte[1]).decrypt(whole))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  @Test
  void aDamagedIdListGivesATypedErrorAndNeverAnotherValue() {
    Random random = new Random(3);
    byte[] whole = sumOf(LongStream.range(0, 40).toArray(), id -> id % 3 == 0 || id > 30).read();
    for (int trial = 0; trial < 3000; trial++) {
      byte[] damaged = whole.clone();
      damaged[WIDTH + random.nextInt(whole.length - WIDTH)] ^= (byte) (1 + random.nextInt(255));
      byte[] bytes = trial % 4 == 0 ? Arrays.copyOf(whole, random.nextInt(whole.length)) : damaged;
      assertThatThrownBy(() -> decryptor.decrypt(bytes))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @Test
  void noFlippedBitOrChangedByteOfAValueGoesUnnoticed() {
    byte[] whole = encryptor(1).encrypt(BigInteger.valueOf(100_000));
    for (int at = 0; at < WIDTH; at++) {
      for (int change = 1; change < 256; change++) {
        byte[] damaged = whole.clone();
        damaged[at] ^= (byte) change;
        assertThatThrownBy(() -> decryptor.decrypt(damaged))
            .isInstanceOf(InvalidCiphertextException.class);
      }
    }
  }

  @Test
  void aShortListThatUnfoldsWithoutEndIsRefused() {
    byte[] bomb =
        HexFormat.of().parseHex("00".repeat(WIDTH) + "010000" + "01020100" + "ffffffffff0f" + "01");
    assertThatThrownBy(() -> decryptor.decrypt(bomb)).hasMessageContaining("too long");
  }

  @Test
  void weightsThatWouldOverflowAreRefused() {
    SaheCiphertext zero =
        SaheCiphertext.parse(PARAMETERS, encryptor(1).encrypt(BigInteger.ZERO), BigInteger.ZERO);
    BigInteger large = BigInteger.ONE.shiftLeft(40);
    assertThatThrownBy(() -> zero.multiply(large).multiply(large))
        .isInstanceOf(PlaintextRangeException.class);
  }

  private static SaheEncryptor encryptor(int sender) {
    return new SaheEncryptor(KEY.forSender(new byte[] {(byte) sender}), PARAMETERS);
  }

  private static SaheCiphertext encrypted(SaheEncryptor encryptor, long value) {
    return SaheCiphertext.parse(
        PARAMETERS, encryptor.encrypt(BigInteger.valueOf(value)), BigInteger.valueOf(1000));
  }

  private static SaheSum sumOf(long[] values, IntPredicate included) {
    SaheEncryptor encryptor = encryptor(1);
    byte[] masked = encryptor.mask(values);
    SaheSum sum = new SaheSum(PARAMETERS);
    for (int id = 0; id < values.length; id++) {
      if (included.test(id)) {
        sum.add(encryptor.series(), id, masked, id * WIDTH);
      }
    }
    return sum;
  }
}

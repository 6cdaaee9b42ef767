package io.secstream.crypto.evaluate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.Backend;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.testing.AwkwardNumbers;
import io.secstream.crypto.testing.OnEveryBackend;
import io.secstream.crypto.testing.TestKeys;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PaillierPackerTest {
  private final PaillierPrivateKey key = TestKeys.ofBits(512);
  private final PaillierEncryptor encryptor = new PaillierEncryptor(key.publicKey());
  private final PaillierDecryptor decryptor = new PaillierDecryptor(key);

  @OnEveryBackend
  void packsOfEveryLengthUnpackToTheirSignedItems(Backend backend) {
    PaillierPacker packer = new PaillierPacker(key.publicKey(), backend);
    Random random = new Random(1);
    for (int slotBits : new int[] {1, 31, 64, 191, 382}) {
      BigInteger half = BigInteger.ONE.shiftLeft(slotBits - 1);
      int capacity = packer.capacity(slotBits);
      List<List<BigInteger>> values = new ArrayList<>();
      for (int i = 0; i < 11; i++) {
        values.add(
            Stream.generate(
                    () ->
                        AwkwardNumbers.below(
                            half.shiftLeft(1).max(BigInteger.valueOf(1024)), random))
                .map(number -> number.mod(half.shiftLeft(1)).subtract(half))
                .limit(i == 5 ? capacity : random.nextInt(Math.min(capacity, 12) + 1))
                .toList());
      }
      List<byte[]> packed =
          packer.pack(values.stream().map(items -> encryptor.encrypt(items)).toList(), slotBits);
      assertThat(packed).hasSameSizeAs(values);
      for (int i = 0; i < values.size(); i++) {
        assertThat(unpack(packed.get(i), values.get(i).size(), slotBits))
            .containsExactlyElementsOf(values.get(i));
      }
    }
  }

  @Test
  void theCapacityKeepsTheSpareBits() {
    PaillierPacker packer = new PaillierPacker(TestKeys.ofBits(2048).publicKey());
    assertThat(List.of(62, 64, 1918, 1919)).map(packer::capacity).containsExactly(30, 29, 1, 0);
    assertThatThrownBy(() -> packer.capacity(0)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void tooManyItemsOrOneOfTheWrongLengthAreRefused() {
    PaillierPacker packer = new PaillierPacker(key.publicKey());
    byte[] one = encryptor.encrypt(BigInteger.ONE);
    assertThatThrownBy(() -> packer.pack(List.of(List.of(one, one)), 192))
        .isInstanceOf(PlaintextRangeException.class);
    assertThatThrownBy(() -> packer.pack(List.of(List.of(one, new byte[] {1})), 8))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  @OnEveryBackend
  void aDamagedItemSpoilsItsOwnPackOnlyAndIsNoticed(Backend backend) {
    byte[] good = encryptor.encrypt(BigInteger.TEN);
    byte[] bad = good.clone();
    bad[40] ^= 1;
    List<byte[]> packed =
        new PaillierPacker(key.publicKey(), backend)
            .pack(List.of(List.of(good, bad), List.of(good, good)), 16);
    assertThatThrownBy(() -> unpack(packed.get(0), 2, 16))
        .isInstanceOf(InvalidCiphertextException.class);
    assertThat(unpack(packed.get(1), 2, 16)).containsExactly(BigInteger.TEN, BigInteger.TEN);
  }

  private BigInteger[] unpack(byte[] packed, int slots, int slotBits) {
    int[] widths = new int[slots];
    Arrays.fill(widths, slotBits);
    return SlotLayout.of(widths).unpack(decryptor.decrypt(packed));
  }
}

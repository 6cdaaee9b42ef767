package io.secstream.runtime.internal.trusted;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.wire.PackedSums;
import io.secstream.protocol.internal.wire.SumCell;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Decrypts the Paillier sums of one key, many at a time, which the kernel does far faster. */
final class PaillierSums {
  private final PaillierDecryptor decryptor;
  private final Map<SumCell, BigInteger> values;
  private long decryptions;

  /** Puts what it opens into {@code values}. A damaged sum is left out. */
  PaillierSums(PaillierDecryptor decryptor, Map<SumCell, BigInteger> values) {
    this.decryptor = decryptor;
    this.values = values;
  }

  long decryptions() {
    return decryptions;
  }

  /** Opens all the sums through their packs, or none of them if anything is amiss. */
  void openPacked(PackedSums packed, List<SumCell> sums) {
    int perPack = packed.getPerPack();
    if (packed.getSlotBits() < 1
        || perPack < 1
        || (long) perPack * packed.getSlotBits() > Byte.SIZE * (long) packed.getCheck().size()
        || packed.getPacksCount() != (sums.size() - 1) / perPack + 1
        || packed.getWeightsCount() != sums.size()) {
      throw Format.STAGE_RECORD.malformed("its packs do not fit its sums");
    }
    List<BigInteger> unpacked = new ArrayList<>();
    BigInteger check;
    try {
      List<BigInteger> plaintexts =
          decrypt(Stream.concat(packed.getPacksList().stream(), Stream.of(packed.getCheck())));
      check = plaintexts.get(packed.getPacksCount());
      for (BigInteger pack : plaintexts.subList(0, packed.getPacksCount())) {
        int[] slotBits = new int[Math.min(perPack, sums.size() - unpacked.size())];
        Arrays.fill(slotBits, packed.getSlotBits());
        Collections.addAll(unpacked, SlotLayout.of(slotBits).unpack(pack));
      }
    } catch (InvalidCiphertextException e) {
      return;
    }
    if (weightedTotal(unpacked, packed.getWeightsList()).equals(check)) {
      put(sums, unpacked);
    }
  }

  /** One bad ciphertext fails a whole call, so the halves are tried until it stands alone. */
  void open(List<SumCell> sums) {
    try {
      put(sums, decrypt(sums.stream().map(SumCell::getData)));
    } catch (InvalidCiphertextException e) {
      if (sums.size() > 1) {
        open(sums.subList(0, sums.size() / 2));
        open(sums.subList(sums.size() / 2, sums.size()));
      }
    }
  }

  private List<BigInteger> decrypt(Stream<ByteString> ciphertexts) {
    List<BigInteger> plaintexts =
        decryptor.decrypt(ciphertexts.map(ByteString::toByteArray).toList());
    decryptions += plaintexts.size();
    return plaintexts;
  }

  private void put(List<SumCell> sums, List<BigInteger> plaintexts) {
    Iterator<BigInteger> next = plaintexts.iterator();
    sums.forEach(sum -> values.put(sum, next.next()));
  }

  private static BigInteger weightedTotal(List<BigInteger> values, List<Integer> weights) {
    BigInteger total = BigInteger.ZERO;
    for (int i = 0; i < values.size(); i++) {
      total =
          total.add(
              values.get(i).multiply(BigInteger.valueOf(Integer.toUnsignedLong(weights.get(i)))));
    }
    return total;
  }
}

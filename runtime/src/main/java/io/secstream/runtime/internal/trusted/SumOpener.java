package io.secstream.runtime.internal.trusted;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.protocol.internal.codec.StageRecords;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.PackedSums;
import io.secstream.protocol.internal.wire.Packet;
import io.secstream.protocol.internal.wire.SumCell;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Decrypts the sums of one stream under any additive scheme, and checks their public bounds. */
final class SumOpener {
  private final DeviceContract contract;
  private final long contractId;
  private final TrustedKeys keys;
  private final Map<SumCell, BigInteger> prepared = new HashMap<>();
  private final Map<PaillierDecryptor, PaillierSums> paillier = new HashMap<>();
  private final Map<Integer, SlotLayout> layouts = new HashMap<>();
  private long otherDecryptions;

  SumOpener(DeviceContract contract, long contractId, TrustedKeys keys) {
    this.contract = contract;
    this.contractId = contractId;
    this.keys = keys;
  }

  /** How many ciphertexts it has opened. */
  long decryptions() {
    return otherDecryptions + paillier.values().stream().mapToLong(PaillierSums::decryptions).sum();
  }

  /** Decrypts a batch's Paillier sums: through the packets' packs, and the rest one by one. */
  void prepare(List<Packet> packets, List<SumCell> sums) {
    prepared.clear();
    packets.forEach(this::openPacks);
    sums.stream()
        .filter(sum -> schemeOf(sum).isPaillier() && !prepared.containsKey(sum))
        .filter(sum -> !keys.isGone(sum.getKeySet()))
        .distinct()
        .collect(Collectors.groupingBy(this::paillierFor))
        .forEach(PaillierSums::open);
  }

  void forgetKeys() {
    otherDecryptions = decryptions();
    paillier.clear();
    prepared.clear();
  }

  /** The total of each slot of a sum that was {@link #prepare}d. */
  BigInteger[] open(SumCell sum) throws DamagedCiphertextException {
    Column.Packed column = columnOf(sum);
    if (contract.schemeInForce(column).hasKey()) {
      keys.requireKept(sum.getKeySet());
    }
    BigInteger[] parts;
    try {
      parts =
          layouts
              .computeIfAbsent(sum.getColumn(), absent -> layoutOf(column))
              .unpack(plaintextOf(sum, column));
    } catch (InvalidCiphertextException e) {
      throw new DamagedCiphertextException(column, "is damaged, or was made under another key");
    }
    BigInteger[] totals = Arrays.copyOf(parts, column.slots().size());
    for (int i = 0; i < parts.length; i++) {
      int slot = i % totals.length;
      if (i != slot) {
        totals[slot] = totals[slot].add(parts[i]);
      }
      // Each total on the way is that of some of the readings, and so has their bounds.
      if (!column.slots().get(slot).admits(totals[slot], sum.getAdded(), sum.getSubtracted())) {
        throw new DamagedCiphertextException(column, "sums to a value outside its bounds");
      }
    }
    return totals;
  }

  /** As {@link #open}, with each slot's decimals. */
  List<Value> values(SumCell sum) throws DamagedCiphertextException {
    List<Slot> slots = columnOf(sum).slots();
    BigInteger[] totals = open(sum);
    return IntStream.range(0, totals.length)
        .<Value>mapToObj(
            i -> new Value.Decimal(new BigDecimal(totals[i], slots.get(i).range().scale())))
        .toList();
  }

  /** The slots, once for each reading that an envelope packs. */
  private static SlotLayout layoutOf(Column.Packed column) {
    int[] bits = column.slotBits();
    return SlotLayout.of(
        IntStream.range(0, column.pack() * bits.length).map(i -> bits[i % bits.length]).toArray());
  }

  Column.Packed columnOf(SumCell sum) {
    long added = sum.getAdded();
    long subtracted = sum.getSubtracted();
    if (sum.getColumn() >= 0
        && sum.getColumn() < contract.columns().size()
        && contract.columns().get(sum.getColumn()) instanceof Column.Packed packed
        && added >= 0
        && subtracted >= 0
        && added <= packed.maxTerms() - subtracted) {
      return packed;
    }
    throw Format.STAGE_RECORD.malformed("a sum is of no packed column, or has too many terms");
  }

  private BigInteger plaintextOf(SumCell sum, Column.Packed column) {
    BigInteger plaintext =
        switch (contract.schemeInForce(column)) {
          case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP -> prepared.get(sum);
          case SAHE -> {
            otherDecryptions++;
            yield keys.sahe(sum.getKeySet(), column, contractId)
                .decrypt(sum.getData().toByteArray());
          }
          case EC_ELGAMAL -> {
            otherDecryptions++;
            yield keys.ecElGamal(sum.getKeySet(), column)
                .decrypt(sum.getData().toByteArray(), sum.getAdded() + sum.getSubtracted());
          }
          case PLAIN ->
              sum.getData().isEmpty() ? null : new BigInteger(sum.getData().toByteArray());
          default -> null;
        };
    if (plaintext == null) {
      throw new InvalidCiphertextException("The bytes are no sum");
    }
    return plaintext;
  }

  private void openPacks(Packet packet) {
    List<SumCell> all = StageRecords.sumsOf(packet.getRecordsList());
    for (PackedSums packed : packet.getPackedList()) {
      if (!packed.getSumsList().stream().allMatch(place -> place >= 0 && place < all.size())) {
        throw Format.STAGE_RECORD.malformed("a pack names a sum that is not there");
      }
      List<SumCell> sums = packed.getSumsList().stream().map(all::get).toList();
      if (sums.stream().anyMatch(sum -> keys.isGone(sum.getKeySet()))) {
        continue;
      }
      if (!sums.stream().allMatch(sum -> schemeOf(sum).isPaillier())
          || sums.stream().map(this::paillierFor).distinct().count() != 1) {
        throw Format.STAGE_RECORD.malformed("a pack's sums are not under one Paillier key");
      }
      paillierFor(sums.get(0)).openPacked(packed, sums);
    }
  }

  private Scheme schemeOf(SumCell sum) {
    return contract.schemeInForce(columnOf(sum));
  }

  private PaillierSums paillierFor(SumCell sum) {
    return paillier.computeIfAbsent(
        keys.paillier(sum.getKeySet(), columnOf(sum).key()),
        decryptor -> new PaillierSums(decryptor, prepared));
  }
}

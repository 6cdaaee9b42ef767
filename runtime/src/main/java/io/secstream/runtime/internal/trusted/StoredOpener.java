package io.secstream.runtime.internal.trusted;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.PackedSums;
import io.secstream.protocol.internal.wire.Packet;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.runtime.internal.table.Recent;
import java.util.ArrayList;
import java.util.List;

/**
 * Opens what history stores of one contract under one key set, with the checks that a trusted stage
 * makes. Whatever is damaged throws {@link InvalidCiphertextException}. Not thread-safe.
 */
public final class StoredOpener {
  private static final int VALUES_KEPT = 20_000;

  private final DeviceContract contract;
  private final long keySet;
  private final Opener opener;
  private final Recent<SingleCell, Value> comparable = new Recent<>(VALUES_KEPT);

  public StoredOpener(DeviceContract contract, TrustedBundle bundle, long keySet) {
    this.contract = contract;
    this.keySet = keySet;
    this.opener = new Opener(contract, new TrustedKeys(() -> bundle));
  }

  public Value open(EncryptedReading reading, int column) {
    if (reading.getColumnsCount() != contract.columns().size()) {
      throw new InvalidCiphertextException("a stored reading is damaged");
    } else if (contract.schemeInForce(contract.columns().get(column)) != Scheme.RANDOM) {
      return open(column, reading.getColumns(column));
    }
    return open(
        cell(column, reading.getColumns(column))
            .setDevice(reading.getDevice())
            .setBoot(reading.getBoot())
            .setSequence(reading.getSequence())
            .build());
  }

  /** For a column whose bytes are equal for equal values. */
  public Value open(int column, ByteString bytes) {
    SingleCell cell = cell(column, bytes).build();
    return comparable.get(cell, () -> open(cell));
  }

  /** The total of each slot of each sum. The packs name sums by their places in the list. */
  public List<List<Value>> totals(List<SumCell> sums, List<PackedSums> packs) {
    StageRecord all =
        StageRecord.newBuilder().setPartial(Partial.newBuilder().addAllSums(sums)).build();
    opener
        .sums()
        .prepare(List.of(Packet.newBuilder().addRecords(all).addAllPacked(packs).build()), sums);
    List<List<Value>> totals = new ArrayList<>();
    try {
      for (SumCell sum : sums) {
        totals.add(opener.sums().values(sum));
      }
    } catch (DamagedCiphertextException e) {
      throw new InvalidCiphertextException(String.valueOf(e.getMessage()));
    }
    return totals;
  }

  private Value open(SingleCell cell) {
    try {
      return opener.open(cell);
    } catch (DamagedCiphertextException e) {
      throw new InvalidCiphertextException(String.valueOf(e.getMessage()));
    }
  }

  private SingleCell.Builder cell(int column, ByteString bytes) {
    return SingleCell.newBuilder().setColumn(column).setKeySet(keySet).setData(bytes);
  }
}

package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.codec.StageRecords;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.wire.PackedSums;
import io.secstream.protocol.internal.wire.Packet;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.runtime.internal.sums.PostPacker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gathers records for the trusted tier into packets, wherever their sums can be packed. */
final class Packets {
  /** Bounds what a single damaged sum makes the trusted tier decrypt one by one. */
  private static final int MAX_SUMS = 512;

  private static final int MAX_BYTES = 512 * 1024;

  private final DeviceContract contract;
  private final KeyRing keyRing;
  private final boolean hasPaillier;

  Packets(DeviceContract contract, KeyRing keyRing) {
    this.contract = contract;
    this.keyRing = keyRing;
    this.hasPaillier = contract.keyFamilies().stream().anyMatch(key -> key.scheme().isPaillier());
  }

  /** The same records in the same order, some of them inside packets. */
  List<StageRecord> gather(List<StageRecord> records) {
    if (!hasPaillier) {
      return records;
    }
    List<StageRecord> gathered = new ArrayList<>();
    for (int start = 0, end; start < records.size(); start = end) {
      long sums = 0;
      long bytes = 0;
      for (end = start; end < records.size() && sums < MAX_SUMS && bytes < MAX_BYTES; end++) {
        sums += StageRecords.sumsOf(records.get(end)).count();
        bytes += records.get(end).getSerializedSize();
      }
      gathered.addAll(packetOrSame(records.subList(start, end)));
    }
    return gathered;
  }

  private List<StageRecord> packetOrSame(List<StageRecord> records) {
    List<SumCell> sums = StageRecords.sumsOf(records);
    Map<PostPacker, List<Integer>> placesByKey = new LinkedHashMap<>();
    for (int place = 0; place < sums.size(); place++) {
      SumCell sum = sums.get(place);
      Optional<PostPacker> packer = keyRing.require(sum.getKeySet()).packerFor(sum.getColumn());
      if (packer.isPresent() && packer.get().accepts(sum.getData().toByteArray())) {
        placesByKey.computeIfAbsent(packer.get(), absent -> new ArrayList<>()).add(place);
      }
    }
    Packet.Builder packet = Packet.newBuilder();
    placesByKey.forEach(
        (packer, places) ->
            pack(packer, places.stream().map(sums::get).toList())
                .ifPresent(packed -> packet.addPacked(packed.addAllSums(places))));
    return packet.getPackedCount() == 0
        ? records
        : List.of(records.get(0).toBuilder().setPacket(packet.addAllRecords(records)).build());
  }

  /** Slots are only as wide as the sums' own counts of terms call for. */
  private Optional<PackedSums.Builder> pack(PostPacker packer, List<SumCell> sums) {
    long terms = sums.stream().mapToLong(s -> s.getAdded() + s.getSubtracted()).max().orElseThrow();
    Column.Packed column = (Column.Packed) contract.columns().get(sums.get(0).getColumn());
    return packer.pack(
        sums.stream().map(sum -> sum.getData().toByteArray()).toList(), column.bitsFor(terms));
  }
}

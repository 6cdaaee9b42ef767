package io.secstream.runtime.internal.cloud;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.KeptContracts;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ReadingLayout;
import io.secstream.runtime.internal.stage.Outbox;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds the readings of one contract that the next commit hands to history. */
final class ReadingKeeper {
  /** A record's readings take no more, unless one alone does. */
  private static final int RECORD_BYTES = 500 * 1024;

  /** So many may wait before a commit can be put off no longer. */
  private static final int FULL_BYTES = 8 << 20;

  /** The part of one key set, and those of its readings that are in no record yet. */
  private static final class OpenBatch {
    final HistoryBatch.Builder batch;
    int readingBytes;

    OpenBatch(Part part) {
      batch = HistoryBatch.newBuilder().setVersion(Format.HISTORY_BATCH.version()).setPart(part);
    }
  }

  private final Topic topic;
  private final DeviceContract contract;
  private final ReadingLayout layout;
  private final BitSet keptColumns = new BitSet();
  private final Set<KeyFamily> summedFamilies = new HashSet<>();
  private final Map<Long, OpenBatch> byKeySet = new LinkedHashMap<>();
  private final List<byte[]> records = new ArrayList<>();
  private long waitingBytes;

  ReadingKeeper(String app, DeviceContract contract, HistoryPlan.KeptStream kept) {
    this.topic = Topic.history(app);
    this.contract = contract;
    this.layout = KeptContracts.layoutOf(KeptContracts.of(contract, kept));
    kept.fields().forEach(field -> keptColumns.set(field.column()));
    for (int place = 0; place < contract.columns().size(); place++) {
      if (contract.columns().get(place) instanceof Column.Packed packed) {
        keptColumns.set(place);
        summedFamilies.add(packed.key());
      }
    }
  }

  /** Takes a reading that is well-formed and new. */
  void keep(EnvelopeView reading, PublicKeySet keys) {
    OpenBatch open = byKeySet.computeIfAbsent(keys.id(), absent -> new OpenBatch(partOf(keys)));
    EncryptedReading kept = reading.withOnly(keptColumns);
    int bytes = CodedOutputStream.computeMessageSize(HistoryBatch.READINGS_FIELD_NUMBER, kept);
    if (open.readingBytes + bytes > RECORD_BYTES) {
      finish(open);
    }
    open.batch.addReadings(kept);
    open.readingBytes += bytes;
    waitingBytes += bytes;
  }

  /** Fewer readings wait for other output or for a checkpoint, so that they cause no commit. */
  boolean hasOutput() {
    return waitingBytes >= RECORD_BYTES;
  }

  boolean isFull() {
    return waitingBytes >= FULL_BYTES;
  }

  void drain(Outbox outbox) {
    byKeySet.values().forEach(this::finish);
    records.forEach(record -> outbox.send(topic, 0, record));
    records.clear();
    waitingBytes = 0;
  }

  /** Only after {@link #drain}. */
  void forget(long keySet) {
    byKeySet.remove(keySet);
  }

  private void finish(OpenBatch open) {
    if (open.readingBytes > 0) {
      records.add(open.batch.build().toByteArray());
      open.batch.clearReadings();
      open.readingBytes = 0;
    }
  }

  /** It has no constants, which an upgrade may change, so its bytes are the same every time. */
  private Part partOf(PublicKeySet keys) {
    Part.Builder part =
        Part.newBuilder().setShelf(contract.stream()).setKey(keys.id()).setReadings(layout);
    if (!contract.plaintext()) {
      part.setPublicKeys(ByteString.copyFrom(keys.onlyFor(summedFamilies).toBundle()));
    }
    return part.build();
  }
}

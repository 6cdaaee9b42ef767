package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.ingress.SenderId;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.ingress.Tagger;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.state.ByteKey;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Checks that a record comes from whom it claims, before anything is kept or fetched for it. */
final class Gate {
  /** The keys of further devices are derived again for each reading. */
  static final int KEYS_KEPT = 1 << 16;

  private record Known(long keySet, TagKey key) {}

  private final TagKey marks;
  private final TagKey senders;
  private final int[] nameColumns;
  private final Tagger tagger = new Tagger();
  private final SenderId sender = new SenderId();
  private final ByteKey.Builder ids = new ByteKey.Builder();

  /** Only of senders that have proved themselves, so that forgeries cannot fill it. */
  private final Map<ByteKey, Known> known = new HashMap<>();

  Gate(DeviceContract contract, IngressKey key) {
    marks = key.forMarks(contract.topic());
    senders = key.forSenders(contract.topic());
    nameColumns = SenderId.nameColumns(contract);
  }

  boolean isTaggedAsMark(Batch.Cursor record) {
    return tagger.verifies(marks, record.buffer(), record.start(), record.length());
  }

  /**
   * Whether its writer holds the key for this stream and the reading's pseudonym, name and key set.
   */
  boolean isFromItsSender(EnvelopeView reading, Batch.Cursor record) {
    reading.startSender(sender);
    for (int column : nameColumns) {
      if (column >= reading.columnCount()) {
        return false;
      }
      sender.addName(reading.buffer(), reading.columnStart(column), reading.columnLength(column));
    }
    Known kept = known.get(ids.probe(sender.buffer(), sender.length()));
    TagKey key = kept != null ? kept.key() : tagger.derive(senders, sender);
    if (!tagger.verifies(key, record.buffer(), record.start(), record.length())) {
      return false;
    }
    if (kept == null && known.size() < KEYS_KEPT) {
      known.put(
          ByteKey.of(Arrays.copyOf(sender.buffer(), sender.length())),
          new Known(reading.keySet(), key.copy()));
    }
    return true;
  }

  /** Makes room for the keys of a new epoch. */
  void forgetKeySet(long keySet) {
    known.values().removeIf(kept -> kept.keySet() == keySet);
  }

  int keysKept() {
    return known.size();
  }
}

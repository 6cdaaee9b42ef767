package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.ingress.SenderId;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.ingress.Tagger;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.state.WordKey;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Checks that a record comes from whom it claims, before anything is kept or fetched for it. */
final class Gate {
  /** The keys of further devices are derived again for each reading. */
  static final int KEYS_KEPT = 1 << 16;

  /** More would not stay in the processor's cache, and so gain nothing. */
  private static final int KEYS_PREPARED = 1 << 12;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Known(long keySet, byte[][] names, TagKey key) {}

  private final TagKey marks;
  private final TagKey senders;
  private final int[] nameColumns;
  private final Tagger tagger = new Tagger();
  private final SenderId sender = new SenderId();
  private final WordKey probe = new WordKey();

  /** Only of senders that have proved themselves, so that forgeries cannot fill it. */
  private final Map<WordKey, Known> known = new HashMap<>();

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
    if (nameColumns.length > 0 && nameColumns[nameColumns.length - 1] >= reading.columnCount()) {
      return false;
    }
    Known kept = known.get(reading.deviceAndKeySet(probe));
    return (kept != null && hasNames(reading, kept.names()))
        ? tagger.verifies(kept.key(), record.buffer(), record.start(), record.length())
        : isFromNewSender(reading, record);
  }

  /** Makes room for the keys of a new epoch. */
  void forgetKeySet(long keySet) {
    known.values().removeIf(kept -> kept.keySet() == keySet);
  }

  int keysKept() {
    return known.size();
  }

  private boolean hasNames(EnvelopeView reading, byte[][] names) {
    for (int i = 0; i < names.length; i++) {
      if (!reading.columnEquals(nameColumns[i], names[i])) {
        return false;
      }
    }
    return true;
  }

  private boolean isFromNewSender(EnvelopeView reading, Batch.Cursor record) {
    reading.startSender(sender);
    for (int column : nameColumns) {
      sender.addName(reading.buffer(), reading.columnStart(column), reading.columnLength(column));
    }
    TagKey key = tagger.derive(senders, sender);
    if (!tagger.verifies(key, record.buffer(), record.start(), record.length())) {
      return false;
    }
    if (known.size() < KEYS_KEPT) {
      known.put(
          reading.deviceAndKeySet(new WordKey()),
          new Known(
              reading.keySet(),
              Arrays.stream(nameColumns).mapToObj(reading::copyColumn).toArray(byte[][]::new),
              known.size() < KEYS_PREPARED ? tagger.prepare(key) : key.copy()));
    }
    return true;
  }
}

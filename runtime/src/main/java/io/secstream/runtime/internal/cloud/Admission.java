package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Closures;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts a stream's records into readings that may count, marks, and those that are refused. */
final class Admission {
  /** Is told what each record is. The lane's envelope holds a reading during the call only. */
  interface Taker {
    void reading(Batch.Cursor record, Lane lane, KeySetAdders adders);

    void mark(Batch.Cursor record, Mark mark);

    void refused(Batch.Cursor record, SetAside.Reason reason, String detail);

    /** A reading that names none of the contracts, and so cannot be checked. */
    default void unknownContract(Batch.Cursor record, EnvelopeView reading) {
      refused(record, SetAside.Reason.UNKNOWN_CONTRACT, "the device has another contract");
    }

    /** A reading that is in order, but for its key set's public keys. */
    default void unknownKeySet(Batch.Cursor record, Lane lane) {
      refused(
          record,
          SetAside.Reason.UNKNOWN_KEY_SET,
          PublicKeySet.label(lane.envelope.keySet()) + " has not been published");
    }
  }

  private final Lane[] lanes;
  private final int partition;
  private final int partitions;
  private final Revocations revocations;
  private final Closures closures;
  private final Taker taker;

  /** {@code lanes} has one for each contract, the most likely first. */
  Admission(List<Lane> lanes, Lane.Setting setting, Revocations revocations, Taker taker) {
    this.lanes = lanes.toArray(Lane[]::new);
    this.partition = setting.partition();
    this.partitions = setting.current().stage().input().partitions();
    this.revocations = revocations;
    this.closures = setting.closures();
    this.taker = taker;
  }

  void sort(Batch.Cursor record) {
    Lane first = lanes[0];
    if (record.length() > Envelopes.MAX_READING_BYTES && !first.gate.isTaggedAsMark(record)) {
      taker.refused(
          record,
          SetAside.Reason.OVERSIZED,
          "it has " + record.length() + " bytes, and the limit is " + Envelopes.MAX_READING_BYTES);
      return;
    }
    Mark mark;
    try {
      first.envelope.read(record.buffer(), record.start(), record.length());
      mark = first.envelope.mark();
    } catch (FormatException e) {
      taker.refused(record, SetAside.Reason.UNDECODABLE, String.valueOf(e.getMessage()));
      return;
    }
    if (mark == null) {
      sortReading(record);
    } else if (first.gate.isTaggedAsMark(record)) {
      taker.mark(record, mark);
    } else {
      taker.refused(
          record, SetAside.Reason.FORGED_MARK, "its writer may not write marks to this stream");
    }
  }

  private void sortReading(Batch.Cursor record) {
    Lane lane = laneOf(record);
    if (lane == null) {
      taker.unknownContract(record, lanes[0].envelope);
      return;
    }
    EnvelopeView reading = lane.envelope;
    if (!lane.gate.isFromItsSender(reading, record)) {
      taker.refused(
          record,
          SetAside.Reason.FORGED_READING,
          "its tag is not of the device, key set and stream that it claims");
    } else if (reading.partition(partitions) != partition) {
      taker.refused(
          record,
          SetAside.Reason.WRONG_PARTITION,
          "its device writes to partition " + reading.partition(partitions));
    } else if (revocations.bars(reading, record.offset())) {
      taker.refused(record, SetAside.Reason.REVOKED, "the device has been revoked");
    } else if (closures.wasClosedAt(reading.keySet(), record.offset())) {
      taker.refused(
          record,
          SetAside.Reason.CLOSED_KEY_SET,
          PublicKeySet.label(reading.keySet()) + " has been closed");
    } else {
      checkForm(record, lane);
    }
  }

  private @Nullable Lane laneOf(Batch.Cursor record) {
    long contract = lanes[0].envelope.contract();
    if (lanes[0].contractId == contract) {
      return lanes[0];
    }
    for (Lane lane : lanes) {
      if (lane.contractId == contract) {
        lane.envelope.read(record.buffer(), record.start(), record.length());
        return lane;
      }
    }
    return null;
  }

  private void checkForm(Batch.Cursor record, Lane lane) {
    KeySetAdders adders = lane.keyRing.find(lane.envelope.keySet());
    if (adders == null) {
      taker.unknownKeySet(record, lane);
      return;
    }
    try {
      lane.check.require(lane.envelope, adders);
    } catch (FormatException e) {
      taker.refused(record, SetAside.Reason.UNDECODABLE, String.valueOf(e.getMessage()));
      return;
    }
    taker.reading(record, lane, adders);
  }
}

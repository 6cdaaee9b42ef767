package io.secstream.runtime.internal.cloud;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Outbox;
import java.util.ArrayList;
import java.util.List;

/** Keeps the records that did not count, until the next commit writes them to the side topic. */
final class SideOutput {
  private final Topic sideTopic;
  private final String inputTopic;
  private final int partition;
  private final List<SetAside> waiting = new ArrayList<>();

  SideOutput(Topic sideTopic, Topic input, int partition) {
    this.sideTopic = sideTopic;
    this.inputTopic = input.name();
    this.partition = partition;
  }

  void keep(Batch.Cursor record, SetAside.Reason reason, String detail, List<String> missed) {
    // Compressed, a record of any size gets past the broker, and the side topic must take it.
    int keptBytes = Math.min(record.length(), Envelopes.MAX_READING_BYTES);
    waiting.add(
        SetAside.newBuilder()
            .setVersion(Format.SET_ASIDE.version())
            .setReason(reason)
            .setDetail(detail)
            .setTopic(inputTopic)
            .setPartition(partition)
            .setOffset(record.offset())
            .addAllMissed(missed)
            .setRecord(ByteString.copyFrom(record.buffer(), record.start(), keptBytes))
            .build());
  }

  void keepLate(Batch.Cursor record, List<String> missed) {
    keep(record, SetAside.Reason.LATE, "its window had closed", missed);
  }

  /** Keeps the lane's reading if a query or vertex needs it under a later contract, and says so. */
  boolean keepIfUnserved(Batch.Cursor record, Lane lane) {
    List<String> missed = lane.unservedAt(lane.envelope.paneStartMillis(), record.arrivalMillis());
    if (!missed.isEmpty()) {
      keep(
          record,
          SetAside.Reason.EARLIER_CONTRACT,
          "its device had not yet switched contracts",
          missed);
    }
    return !missed.isEmpty();
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  void drain(Outbox outbox) {
    waiting.forEach(record -> outbox.send(sideTopic, 0, record.toByteArray()));
    waiting.clear();
  }
}

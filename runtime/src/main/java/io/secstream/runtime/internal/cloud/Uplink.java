package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.runtime.internal.stage.Outbox;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Holds what one partition will send to the trusted tier at its next commit. */
final class Uplink {
  private record Addressed(int partition, StageRecord record) {}

  private final Topic topic;
  private final StageRecord header;
  private final List<Addressed> waiting = new ArrayList<>();

  Uplink(Topic topic, DeviceContract contract, int partition) {
    this.topic = topic;
    this.header =
        StageRecord.newBuilder()
            .setVersion(Format.STAGE_RECORD.version())
            .setStream(contract.stream())
            .setPartition(partition)
            .setContract(Contracts.id(contract))
            .build();
  }

  /** Keys under different key sets do not compare, so a whole window meets in one partition. */
  void send(Partial partial) {
    int route = partial.getOperator().hashCode() + Long.hashCode(partial.getWindowStartMillis());
    send(route, header.toBuilder().setPartial(partial));
  }

  void send(Row row) {
    send(row.getOperator().hashCode(), header.toBuilder().setRow(row));
  }

  void broadcast(Progress progress) {
    for (int partition = 0; partition < topic.partitions(); partition++) {
      waiting.add(new Addressed(partition, header.toBuilder().setProgress(progress).build()));
    }
  }

  void sendFailure(String reason) {
    send(0, header.toBuilder().setFailure(reason));
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** {@code gather} may put each partition's records into fewer. */
  void drain(Outbox outbox, UnaryOperator<List<StageRecord>> gather) {
    waiting.stream()
        .collect(
            Collectors.groupingBy(
                Addressed::partition, Collectors.mapping(Addressed::record, Collectors.toList())))
        .forEach(
            (partition, records) ->
                gather
                    .apply(records)
                    .forEach(next -> outbox.send(topic, partition, next.toByteArray())));
    waiting.clear();
  }

  private void send(int route, StageRecord.Builder record) {
    // Window starts are round numbers, so the route is scrambled before it is reduced.
    long scrambled = Integer.toUnsignedLong(route * 0x9E3779B9);
    int partition = (int) ((scrambled * topic.partitions()) >>> Integer.SIZE);
    waiting.add(new Addressed(partition, record.build()));
  }
}

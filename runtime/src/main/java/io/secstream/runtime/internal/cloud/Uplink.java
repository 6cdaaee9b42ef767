package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.TableEdition;
import io.secstream.runtime.internal.stage.Outbox;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Holds what one partition will send to the trusted tier at its next commit. */
final class Uplink {
  private record Address(Topic topic, int partition) {}

  private final Topic topic;
  private final Set<String> pinned;
  private final Map<String, String> routes;
  private final StageRecord header;
  private final Map<String, Address> reencrypted = new LinkedHashMap<>();
  private final Map<Address, List<StageRecord>> waiting = new LinkedHashMap<>();

  Uplink(Plan plan, Stage stage, int partition, boolean catchingUp) {
    this.routes = plan.lineage().routes();
    DeviceContract contract = plan.sourceOf(stage).contract();
    for (Operator operator : stage.operators()) {
      if (operator instanceof Operator.RunVertex && plan.isReencrypted(operator.name())) {
        reencrypted.put(
            operator.name(), new Address(Topic.reencryption(plan.app(), operator.name()), 0));
      }
    }
    this.topic = stage.output();
    this.pinned = Set.copyOf(stage.pinned());
    this.header =
        StageRecord.newBuilder()
            .setVersion(Format.STAGE_RECORD.version())
            .setStream(contract.stream())
            .setPartition(partition)
            .setUpgrades(plan.lineage().upgrades())
            .setCatchingUp(catchingUp)
            .setContract(Contracts.id(contract))
            .build();
  }

  /** Keys under different key sets do not compare, so a whole window meets in one partition. */
  void send(Partial partial) {
    int route = routeOf(partial.getOperator()) + Long.hashCode(partial.getWindowStartMillis());
    send(
        pinned.contains(partial.getOperator()) ? 0 : route, header.toBuilder().setPartial(partial));
  }

  void send(Row row) {
    Address detour = reencrypted.get(row.getOperator());
    if (detour != null) {
      add(detour, header.toBuilder().setRow(row).build());
      return;
    }
    send(
        pinned.contains(row.getOperator()) ? 0 : routeOf(row.getOperator()),
        header.toBuilder().setRow(row));
  }

  /** The pieces of a move stay in order, since all of a partition's take one route. */
  void send(StateMove request) {
    send(header.getPartition(), header.toBuilder().setMove(request));
  }

  /** Passes a retirement or a closure on towards the re-encrypted streams. */
  void sendKeyMark(Mark mark) {
    StageRecord record = header.toBuilder().setKeyMark(mark).build();
    reencrypted.values().forEach(address -> add(address, record));
  }

  void broadcast(Progress progress) {
    broadcast(header.toBuilder().setProgress(progress).build());
  }

  void broadcast(TableEdition edition) {
    broadcast(header.toBuilder().setEdition(edition).build());
  }

  private void broadcast(StageRecord record) {
    for (int partition = 0; partition < topic.partitions(); partition++) {
      add(new Address(topic, partition), record);
    }
    reencrypted.values().forEach(address -> add(address, record));
  }

  void sendLoss(long timeMillis) {
    StageRecord loss = header.toBuilder().setLostMillis(timeMillis).build();
    add(new Address(topic, 0), loss);
    reencrypted.values().forEach(address -> add(address, loss));
  }

  /** Any partition may have a window that lacks a reading of this pane. */
  void broadcastLoss(long paneStartMillis) {
    StageRecord loss = header.toBuilder().setLostMillis(paneStartMillis).build();
    for (int partition = 0; partition < topic.partitions(); partition++) {
      add(new Address(topic, partition), loss);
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
    waiting.forEach(
        (address, records) ->
            gather
                .apply(records)
                .forEach(
                    next -> outbox.send(address.topic(), address.partition(), next.toByteArray())));
    waiting.clear();
  }

  /** A query's open windows must stay in their partition when an upgrade renames its feed. */
  private int routeOf(String operator) {
    return routes.getOrDefault(operator, operator).hashCode();
  }

  private void send(int route, StageRecord.Builder record) {
    // Window starts are round numbers, so the route is scrambled before it is reduced.
    long scrambled = Integer.toUnsignedLong(route * 0x9E3779B9);
    int partition = (int) ((scrambled * topic.partitions()) >>> Integer.SIZE);
    add(new Address(topic, partition), record.build());
  }

  private void add(Address address, StageRecord record) {
    waiting.computeIfAbsent(address, absent -> new ArrayList<>()).add(record);
  }
}

package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.codec.StageRecords;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.query.ClearTables;
import io.secstream.runtime.internal.query.Opened;
import io.secstream.runtime.internal.query.QueryRunner;
import io.secstream.runtime.internal.query.RowPicker;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.stage.StageTask;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One partition of the trusted stage: turns what the cloud sends into results. */
final class FinishTask implements StageTask {
  private static final ByteKey DECRYPTIONS = StateWriter.named("decryptions");

  /** An operator, which follows the least watermark of its streams. */
  private record Node(List<String> streams, TrustedOperator operator) {}

  /** A cloud operator that queries read. */
  private record Feed(String stream, String name) {}

  private final Plan plan;
  private final Openers openers;
  private final ClearTables tables;
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<Feed, Set<QueryOperator>> readers = new HashMap<>();
  private final Senders senders;
  private final ResultOutput output;
  private long earlierDecryptions;

  FinishTask(TrustedStage stage, int partition) {
    TrustedKeys keys = new TrustedKeys(stage.keys());
    plan = stage.plan();
    senders = new Senders(plan);
    output = new ResultOutput(keys.sealer(), stage.stage().output(), partition);
    openers = new Openers(plan, keys);
    tables = new ClearTables(stage.tables(), openers::open);
    stage
        .stage()
        .operators()
        .forEach(operator -> nodes.put(operator.name(), start(operator, stage.classes())));
  }

  @Override
  public void process(Batch.Cursor cursor) {
    List<StageRecord> records = new ArrayList<>();
    List<StageRecord> packets = new ArrayList<>();
    while (cursor.next()) {
      StageRecord record =
          Format.STAGE_RECORD.parse(cursor.copy(), StageRecord.parser(), StageRecord::getVersion);
      requireOurs(record);
      if (record.hasPacket()) {
        packets.add(record);
        records.addAll(record.getPacket().getRecordsList());
        record.getPacket().getRecordsList().forEach(this::requireOurs);
      } else {
        records.add(record);
      }
    }
    for (Source source : plan.sources()) {
      String stream = source.contract().stream();
      openers
          .of(stream)
          .sums()
          .prepare(
              ofStream(stream, packets).map(StageRecord::getPacket).toList(),
              ofStream(stream, records).flatMap(StageRecords::sumsOf).toList());
    }
    advance();
    records.forEach(this::take);
    // A correction is due as soon as it has arrived.
    advance();
  }

  @Override
  public boolean hasOutput() {
    return !output.isEmpty() || senders.overall(0).getWatermarkMillis() == Watermarks.END;
  }

  @Override
  public void drain(Outbox outbox, StateWriter state) {
    nodes.forEach((name, node) -> node.operator().drain(state.ownedBy(name)));
    senders.drain(state);
    tables.editions().drain(state);
    long decryptions = earlierDecryptions + openers.decryptions();
    state.put(DECRYPTIONS, StateEntry.newBuilder().setCounter(decryptions));
    output.drain(senders.overall(decryptions), outbox);
  }

  @Override
  public void restore(StateEntry entry) {
    if (entry.hasSender()) {
      senders.restore(entry.getSender());
    } else if (entry.hasEdition()) {
      tables.editions().restore(entry.getEdition());
    } else if (entry.getOperator().isEmpty()) {
      earlierDecryptions = entry.getCounter();
    } else {
      Optional.ofNullable(nodes.get(entry.getOperator()))
          .orElseThrow(StageException::stateOfAnotherPlan)
          .operator()
          .restore(entry);
    }
  }

  private void requireOurs(StageRecord record) {
    if (openers.of(record.getStream()).contractId() != record.getContract()) {
      throw Format.STAGE_RECORD.malformed("the cloud runs another plan than the trusted tier");
    }
  }

  private void take(StageRecord record) {
    String stream = record.getStream();
    switch (record.getBodyCase()) {
      case PARTIAL ->
          feed(
              new Feed(stream, record.getPartial().getOperator()),
              openers.open(stream, record.getPartial()));
      case ROW -> take(new Feed(stream, record.getRow().getOperator()), record.getRow());
      case PROGRESS -> {
        senders.update(stream, record.getPartition(), record.getProgress());
        advance();
      }
      case EDITION -> tables.editions().add(record.getEdition());
      case FAILURE -> output.fail(record.getFailure());
      case PACKET -> throw Format.STAGE_RECORD.malformed("a packet holds another");
      case BODY_NOT_SET -> throw Format.STAGE_RECORD.malformed("it is empty");
    }
  }

  private void take(Feed sender, Row row) {
    Node vertex = nodes.get(sender.name());
    if (readers.containsKey(sender)
        || vertex == null
        || !vertex.streams().contains(sender.stream())) {
      feed(sender, openers.open(sender.stream(), row));
    } else {
      vertex.operator().accept(row);
    }
  }

  private void feed(Feed sender, Opened record) {
    Set<QueryOperator> queries = readers.get(sender);
    if (queries == null) {
      throw Format.STAGE_RECORD.malformed("it is for an operator that the plan does not have");
    }
    queries.forEach(query -> query.accept(sender.name(), record));
  }

  private void advance() {
    for (Node node : nodes.values()) {
      node.operator()
          .advance(node.streams().stream().mapToLong(senders::watermark).min().orElseThrow());
    }
  }

  private Node start(Operator operator, ClassLoader classes) {
    Opener opener = openers.of(operator.stream());
    List<String> stream = List.of(operator.stream());
    if (operator instanceof Operator.RunQuery run) {
      List<Gather> gathers = run.query().gathers();
      Duration corrections =
          gathers.stream()
              .map(gather -> plan.source(gather.stream()).corrections())
              .max(Comparator.naturalOrder())
              .orElseThrow();
      return reading(
          gathers,
          new QueryOperator.Windowed(
              new QueryRunner(
                  run.name(), run.query(), corrections, tables, output::add, last -> {})));
    } else if (operator instanceof Operator.PickRows pick) {
      return reading(
          List.of(pick.gather()),
          new QueryOperator.EachRow(
              new RowPicker(pick.gather(), tables), new NumberedRows(pick.name(), output::add)));
    } else if (operator instanceof Operator.RunVertex vertex) {
      return new Node(stream, new TrustedVertexOperator(vertex, classes, opener, output::add));
    } else if (operator instanceof Operator.OpenRows rows) {
      return new Node(
          stream,
          rows.combine()
              ? new CombineOperator(rows, classes, opener, output::add)
              : new OpenRowsOperator(rows, opener, output::add));
    }
    throw new StageException("'" + operator.name() + "' reads envelopes and belongs in the cloud");
  }

  private Node reading(List<Gather> gathers, QueryOperator query) {
    gathers.forEach(
        gather ->
            readers
                .computeIfAbsent(
                    new Feed(gather.stream(), gather.feed()), absent -> new LinkedHashSet<>())
                .add(query));
    return new Node(gathers.stream().map(Gather::stream).distinct().toList(), query);
  }

  private static Stream<StageRecord> ofStream(String stream, List<StageRecord> records) {
    return records.stream().filter(record -> record.getStream().equals(stream));
  }
}

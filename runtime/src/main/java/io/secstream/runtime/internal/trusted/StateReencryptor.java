package io.secstream.runtime.internal.trusted;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.MovedScope;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.VertexValue;
import io.secstream.runtime.internal.stage.Outbox;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Answers the cloud's requests to put a device's share of a vertex's state under another key set.
 * It keeps no state and ignores watermarks, so nothing that waits for it can hold it up.
 */
final class StateReencryptor {
  /** A vertex whose state the plan lets move, and the columns that it reads. */
  private record Edge(DeviceContract contract, Set<Integer> columns, CellReencryptor cells) {}

  private record Answer(Topic topic, int partition, StateMove.Builder move) {}

  private final Map<String, Edge> edges = new HashMap<>();
  private final Map<String, CellReencryptor> byStream = new HashMap<>();
  private final List<Answer> answers = new ArrayList<>();
  private final TrustedKeys keys;

  StateReencryptor(Plan plan, Openers openers, TrustedKeys keys) {
    this.keys = keys;
    for (Stage stage : plan.stagesIn(Tier.CLOUD)) {
      DeviceContract contract = plan.sourceOf(stage).contract();
      for (Operator operator : stage.operators()) {
        if (operator instanceof Operator.RunVertex vertex
            && stage.rekeyed().contains(vertex.name())) {
          Set<Integer> columns = new HashSet<>();
          vertex.code().inputs().forEach(input -> columns.addAll(input.columns()));
          CellReencryptor cells =
              byStream.computeIfAbsent(
                  contract.stream(),
                  stream -> new CellReencryptor(contract, openers.of(stream), keys));
          edges.put(vertex.name(), new Edge(contract, columns, cells));
        }
      }
    }
  }

  /** Takes a request whose sums have been {@linkplain SumOpener#prepare prepared}. */
  void accept(StageRecord request) {
    StateMove.Builder move = request.getMove().toBuilder().clearFailure();
    Edge edge = edgeOf(request);
    try {
      keys.requireKept(move.getKeySet());
      for (Cell.Builder cell : cellsOf(move)) {
        requireOwn(cell, edge, move.getDevice());
        edge.cells().reencrypt(cell, move.getKeySet());
      }
    } catch (DamagedCiphertextException e) {
      move.clearScopes()
          .setFailure("a device's state could not be re-encrypted: " + e.getMessage());
    }
    answers.add(new Answer(edge.contract().topic(), request.getPartition(), move));
  }

  /** Encrypts the sums of all requests so far together. */
  void endBatch() {
    byStream.values().forEach(CellReencryptor::encryptSums);
  }

  void forgetKeys() {
    byStream.values().forEach(CellReencryptor::forgetKeys);
  }

  void drain(Outbox outbox) {
    answers.forEach(
        answer ->
            outbox.send(
                answer.topic(),
                answer.partition(),
                keys.ingressKey()
                    .forMarks(answer.topic())
                    .tag(Envelopes.moved(answer.move().build()))));
    answers.clear();
  }

  private Edge edgeOf(StageRecord request) {
    Edge edge = edges.get(request.getMove().getVertex());
    if (edge == null || !edge.contract().stream().equals(request.getStream())) {
      throw Format.STAGE_RECORD.malformed(
          "it asks for a re-encryption that the plan does not have");
    }
    if (request.getPartition() < 0
        || request.getPartition() >= edge.contract().topic().partitions()) {
      throw Format.STAGE_RECORD.malformed("it comes from a partition that the plan does not have");
    }
    return edge;
  }

  private static List<Cell.Builder> cellsOf(StateMove.Builder move) {
    List<Cell.Builder> cells = new ArrayList<>();
    for (MovedScope.Builder scope : move.getScopesBuilderList()) {
      cells.addAll(scope.getKeyBuilderList());
      for (VertexValue.Builder value : scope.getValuesBuilderList()) {
        cells.add(value.getValueBuilder());
        value.getSubkeysBuilderList().forEach(subkey -> cells.add(subkey.getValueBuilder()));
        if (value.getSubkeysCount() > 0) {
          // It holds tokens of the old key set, and the cloud makes it anew.
          value.clearSlot();
        }
      }
    }
    return cells;
  }

  /** The vertex can hold only its own columns, and no other device's. */
  private static void requireOwn(Cell.Builder cell, Edge edge, ByteString device) {
    List<Integer> places = new ArrayList<>();
    cell.getSumsList().forEach(sum -> places.add(sum.getColumn()));
    if (cell.hasProduct()) {
      places.add(cell.getProduct().getColumn());
    }
    if (cell.hasSingle()) {
      places.add(cell.getSingle().getColumn());
    }
    if (cell.hasOrdered()) {
      places.add(cell.getOrdered().getColumn());
    }
    if (cell.hasSearchable()) {
      places.add(cell.getSearchable().getColumn());
    }
    ByteString sender = cell.getSingle().getDevice();
    if (!edge.columns().containsAll(places) || !(sender.isEmpty() || sender.equals(device))) {
      throw Format.STAGE_RECORD.malformed("it asks to re-encrypt what its vertex cannot hold");
    }
  }
}

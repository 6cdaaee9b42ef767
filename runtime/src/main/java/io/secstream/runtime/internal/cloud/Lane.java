package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Life;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Span;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.stage.Closures;
import io.secstream.runtime.internal.stage.Outbox;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.sums.KeySetAdders;
import io.secstream.runtime.internal.table.Editions;
import io.secstream.runtime.internal.table.TableStore;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one version of the plan does with one partition of a stream, and how it checks readings. */
final class Lane {
  static final String CATCH_UP_OWNER = "catch-up/";

  enum Role {
    /** Takes the readings of its generation. */
    INTAKE,
    /** Only sends the sums that it held, since a later version has the same contract. */
    DRAINING,
    /** Takes readings from before the last upgrade, for the queries which that added. */
    CATCHING_UP
  }

  /** An operator, the name of its state, and the panes that any of its readers wants. */
  record Step(CloudOperator operator, String owner, Span panes) {}

  /** What all lanes of a partition share. */
  record Setting(
      CloudStage current,
      int partition,
      IngressKey ingressKey,
      TableStore store,
      Editions editions,
      Closures closures) {}

  final Role role;
  final long contractId;
  final long paneMillis;
  final EnvelopeView envelope;
  final Gate gate;
  final ReadingCheck check;
  final KeyRing keyRing;
  final Uplink uplink;
  final Step[] steps;

  private final Setting setting;
  private final Plan plan;
  private final Stage stage;
  private final Packets packets;
  private final CloudTables tables;
  private final @Nullable ReadingKeeper keeper;

  /** The queries and vertices of the stream that came after this version. */
  private final List<Life> unserved;

  Lane(Setting setting, Plan plan, Role role) {
    CloudStage current = setting.current();
    this.setting = setting;
    this.plan = plan;
    this.role = role;
    stage = plan.stage(current.stage().name());
    DeviceContract contract = plan.sourceOf(stage).contract();
    contractId = Contracts.id(contract);
    paneMillis = contract.pane().toMillis();
    envelope = new EnvelopeView(contract.columns().size());
    gate = new Gate(contract, setting.ingressKey());
    check = new ReadingCheck(contract);
    keyRing =
        new KeyRing(
            contract,
            plan.plaintext() ? () -> List.of(PublicKeySet.unencrypted(plan)) : current.keys());
    uplink = new Uplink(plan, stage, setting.partition(), role == Role.CATCHING_UP);
    packets = new Packets(contract, keyRing);
    tables = new CloudTables(plan, current.tables(), setting.store(), setting.editions());
    steps = stage.operators().stream().flatMap(this::stepOf).toArray(Step[]::new);
    unserved = livesOn(current).filter(life -> life.born() > plan.version()).toList();
    keeper =
        plan.history().stream(contract.stream())
            .filter(kept -> role == Role.INTAKE)
            .filter(kept -> current.plan().history().stream(kept.name()).isPresent())
            .map(kept -> new ReadingKeeper(plan.app(), contract, kept))
            .orElse(null);
  }

  /** The current version's lane, and then those of the earlier ones that had the stream. */
  static List<Lane> allOf(Setting setting) {
    Plan current = setting.current().plan();
    String stage = setting.current().stage().name();
    return current.versions().stream()
        .filter(plan -> plan.stages().stream().anyMatch(each -> each.name().equals(stage)))
        .map(
            plan ->
                new Lane(
                    setting,
                    plan,
                    current.latestOf(plan.generation()).orElseThrow().version() == plan.version()
                        ? Role.INTAKE
                        : Role.DRAINING))
        .toList();
  }

  /** The lives that read one of the stage's operators. */
  static Stream<Life> livesOn(CloudStage current) {
    List<String> operators = current.stage().operators().stream().map(Operator::name).toList();
    return current.plan().lives().stream()
        .filter(life -> !Collections.disjoint(life.feeds(), operators));
  }

  /**
   * The queries and vertices that want a reading, but need a later contract. If one begins within
   * the reading's pane, the time of arrival says on which side the reading lies.
   */
  List<String> unservedAt(long paneStartMillis, long arrivalMillis) {
    long latest =
        Math.max(paneStartMillis, Math.min(arrivalMillis, paneStartMillis + paneMillis - 1));
    return unserved.isEmpty()
        ? List.of()
        : unserved.stream().filter(life -> life.panes().contains(latest)).map(Life::name).toList();
  }

  Stream<CloudOperator> operators() {
    return Arrays.stream(steps).map(Step::operator);
  }

  Optional<CloudOperator> ownerOf(StateEntry entry) {
    return Arrays.stream(steps)
        .filter(step -> step.owner().equals(entry.getOperator()))
        .map(Step::operator)
        .findFirst();
  }

  /** Hands the envelope's reading to history, if both this version and the current keep it. */
  void keep(KeySetAdders adders) {
    if (keeper != null) {
      keeper.keep(envelope, adders.publicKeys());
    }
  }

  void advance(long watermark) {
    for (Step step : steps) {
      step.operator().advance(watermark);
    }
  }

  void endBatch() {
    operators().forEach(CloudOperator::endBatch);
  }

  boolean hasOutput() {
    return !uplink.isEmpty()
        || operators().anyMatch(CloudOperator::hasOutput)
        || (keeper != null && keeper.hasOutput());
  }

  boolean isFull() {
    return keeper != null && keeper.isFull();
  }

  /** Sends all that is due, and writes the state that has changed. */
  void drain(Outbox outbox, StateWriter state) {
    for (Step step : steps) {
      step.operator().drain(state.ownedBy(step.owner()));
      step.operator().send(outbox);
    }
    uplink.drain(outbox, packets::gather);
    if (keeper != null) {
      keeper.drain(outbox);
    }
  }

  void forgetClosedKeySets() {
    for (long keySet : keyRing.keySets()) {
      if (setting.closures().contains(keySet)
          && operators().noneMatch(operator -> operator.needs(keySet))) {
        keyRing.forget(keySet);
        operators().forEach(operator -> operator.forget(keySet));
        if (keeper != null) {
          keeper.forget(keySet);
        }
      }
    }
  }

  /** Nothing, if none of the operator's readers is left for this lane to serve. */
  private Stream<Step> stepOf(Operator operator) {
    Lineage current = setting.current().plan().lineage();
    if (current.version() == Lineage.FIRST_VERSION) {
      return Stream.of(new Step(start(operator), operator.name(), Span.ALL));
    }
    List<Life> readers =
        plan.lives().stream()
            .filter(life -> life.feeds().contains(operator.name()))
            .flatMap(life -> current.heirOf(life).stream())
            .filter(life -> role != Role.CATCHING_UP || life.catchesUpIn(current))
            .toList();
    if (readers.isEmpty()
        || (role == Role.DRAINING && !(operator instanceof Operator.PartialSums))) {
      return Stream.empty();
    }
    Span panes = readers.stream().map(Life::panes).reduce(Span::hull).orElseThrow();
    return Stream.of(new Step(start(operator), ownerOf(operator, readers.get(0)), panes));
  }

  /** Sums belong to one version. A vertex's state lasts as long as it and its contract do. */
  private String ownerOf(Operator operator, Life reader) {
    if (role == Role.CATCHING_UP) {
      return CATCH_UP_OWNER + operator.name();
    } else if (operator instanceof Operator.RunVertex || operator instanceof Operator.Relay) {
      return reader.id() + (plan.generation() == 0 ? "" : "/generation " + plan.generation());
    }
    return operator.name()
        + (plan.version() == Lineage.FIRST_VERSION ? "" : "/version " + plan.version());
  }

  private CloudOperator start(Operator operator) {
    Source source = plan.sourceOf(stage);
    if (operator instanceof Operator.PartialSums sums) {
      return new PartialSumsOperator(
          sums,
          source,
          new Selector(plan, sums.stream(), sums.selection(), tables),
          keyRing,
          uplink);
    } else if (operator instanceof Operator.Forward forward) {
      return new ForwardOperator(
          forward,
          source,
          new Selector(plan, forward.stream(), forward.selection(), tables),
          uplink);
    } else if (operator instanceof Operator.RunVertex vertex) {
      return new CloudVertexOperator(
          vertex, plan, stage, setting.current().classes(), keyRing, setting.closures(), uplink);
    } else if (operator instanceof Operator.Relay relay) {
      return new RelayOperator(relay, plan, setting.partition(), setting.ingressKey());
    }
    throw new StageException("'" + operator.name() + "' needs keys and cannot run in the cloud");
  }
}

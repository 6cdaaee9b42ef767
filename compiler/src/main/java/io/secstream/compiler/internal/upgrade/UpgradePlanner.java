package io.secstream.compiler.internal.upgrade;

import static java.util.Objects.requireNonNull;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.protocol.internal.plan.Life;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Span;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Gives each query and vertex of an app's next version its span of time. An unchanged one goes on
 * with its state. A changed query runs in both forms, which meet at a window boundary.
 */
public final class UpgradePlanner {
  /** No row is revised this often before its window opens. */
  private static final int REVISIONS_SKIPPED = 1_000_000;

  private final Plan running;
  private final Situation situation;
  private final OptionalLong wantedMillis;
  private final Handover handover;
  private final Plan next;
  private final boolean newContracts;

  /** Nothing that is changed or removed ends before this. */
  private final long switchMillis;

  private final Map<String, Life> lives = new HashMap<>();
  private final List<Upgrade.Fate> fates = new ArrayList<>();

  /** By the ids of the running lives that end, the window start at which they do. */
  private final Map<String, Long> ends = new HashMap<>();

  private UpgradePlanner(
      Plan running, Handover handover, Situation situation, OptionalLong wantedMillis) {
    this.running = running;
    this.handover = handover;
    this.situation = situation;
    this.wantedMillis = wantedMillis;
    next = handover.next();
    newContracts = next.generation() != running.generation();
    long earliest =
        situation.openMillis()
            + (newContracts && !situation.isUnused() ? situation.switchMillis() : 0);
    switchMillis =
        Math.min(
            Math.max(earliest, wantedMillis.orElse(earliest)),
            ValueType.Temporal.YEAR_10000_MILLIS);
  }

  /**
   * Plans the step from a running plan to a topology.
   *
   * @param options those of the running plan
   * @param fromMillis when the changes are to take effect. New queries can begin in the past
   * @throws InvalidAppException if there is no such step
   */
  public static Upgrade plan(
      Plan running,
      CompileOptions options,
      SecTopology topology,
      Situation situation,
      OptionalLong fromMillis) {
    Handover handover = new Handover(running, options, topology, situation);
    UpgradeLimits.require(running, handover.next());
    return new UpgradePlanner(running, handover, situation, fromMillis).plan();
  }

  private Upgrade plan() {
    running.lives().forEach(this::goOnOrEnd);
    next.nodes().stream().filter(node -> !lives.containsKey(node.name())).forEach(this::begin);
    fates.addAll(new HistoryChanges(running, next).fates());
    List<Life> ordered =
        next.nodes().stream().map(node -> requireNonNull(lives.get(node.name()))).toList();
    if (ordered.equals(running.lives()) && handover.compilesToTheRunningPlan()) {
      return new Upgrade(running, handover.runningOptions(), fates, false);
    }
    Lineage lineage =
        new Lineage(
            running.version() + 1,
            ordered,
            earlierVersions(),
            handover.routes(),
            shapes(ordered),
            newContracts ? switchMillis : running.lineage().contractsSinceMillis(),
            situation.oldestOffsets());
    return new Upgrade(next.with(lineage), handover.options(), fates, newContracts);
  }

  private void goOnOrEnd(Life life) {
    Optional<String> heir = handover.heirOf(life);
    boolean current = life.name().equals(life.result());
    if (heir.filter(life.name()::equals).isPresent()) {
      lives.put(life.name(), life.as(life.name(), next.feedsOf(next.node(life.name()))));
      tell(
          life,
          current
              ? "goes on, and keeps its state"
              : "its earlier form still gives the windows before "
                  + time(life.windows().untilMillis()));
    } else if (heir.isPresent()) {
      finish(life, next.node(heir.get()));
    } else if (handover.isUnsettled(life)
        && !situation.isUnused()
        && running.node(life.name()) instanceof Operator.PickRows) {
      ends.put(life.id(), switchMillis);
      fates.add(
          new Upgrade.Fate(
              life.result(),
              "may lack rows, since the last upgrade is not yet wholly in force",
              true));
    } else if (handover.isUnsettled(life) || situation.isUnused()) {
      ends.put(life.id(), life.windows().fromMillis());
      if (current && successorOf(life).isEmpty()) {
        tell(life, "is removed");
      } else if (current && newContracts && !situation.isUnused()) {
        fates.add(
            new Upgrade.Fate(
                life.result(),
                "loses its open windows, since the last upgrade is not yet wholly in force",
                true));
      }
    } else if (!handover.isOver(life)) {
      drop(life, handover.obstacleOf(life).orElseThrow());
    }
  }

  private void finish(Life life, Operator node) {
    Boundaries own = new Boundaries(next, node);
    long until =
        successorOf(life)
            .map(successor -> new Boundaries(next, successor))
            .map(later -> later.sharedStart(own, later.firstWholeStart(switchMillis)))
            .orElseGet(() -> own.nextStart(switchMillis));
    ends.put(life.id(), until);
    lives.put(
        node.name(),
        life.endingAt(until, own.needsUntil(until)).as(node.name(), next.feedsOf(node)));
    tell(
        life,
        (successorOf(life).isPresent() ? "its earlier form gives" : "is removed once it has given")
            + " the windows before "
            + time(until));
  }

  private void drop(Life life, String obstacle) {
    Operator node = running.node(life.name());
    boolean endless = new Boundaries(running, node).isEndless();
    ends.put(
        life.id(), Math.min(life.windows().untilMillis(), endless ? Long.MAX_VALUE : switchMillis));
    if (node.vertexCode().isEmpty()) {
      fates.add(new Upgrade.Fate(life.result(), "loses its open windows, since " + obstacle, true));
    } else if (node.vertexCode().get().stateful()
        || !node.inputs().stream().allMatch(running::hasSource)) {
      fates.add(new Upgrade.Fate(life.result(), "loses its state, since " + obstacle, true));
    } else {
      tell(life, "ends, since " + obstacle + "; it has no state");
    }
  }

  private void begin(Operator node) {
    Boundaries own = new Boundaries(next, node);
    Optional<Life> before =
        running.lives().stream().filter(life -> life.name().equals(node.name())).findFirst();
    Span panes;
    Span windows = Span.ALL;
    if (node.vertexCode().isPresent()) {
      VertexCode code = node.vertexCode().get();
      boolean needsWholeSteps = code.stateful() && code.broadcast() == null;
      panes = needsWholeSteps ? Span.ALL.from(own.nextStart(switchMillis)) : Span.ALL;
    } else {
      long earliest = earliestReadingFor(node, before);
      long start =
          Math.max(own.firstWholeStart(earliest), own.nextStart(endOfEarlierResults(node)));
      panes = Span.ALL.from(own.reachesBack(earliest) ? earliest : start);
      windows = own.isEndless() ? Span.ALL : Span.ALL.from(start);
    }
    // A query without windows gave its rows as the readings came, so its successor skips those.
    boolean catchesUp =
        node.vertexCode().isEmpty()
            && !(node instanceof Operator.PickRows && before.flatMap(handover::heirOf).isPresent());
    Life life =
        new Life(
            node.name(),
            node.name(),
            running.version() + 1,
            next.feedsOf(node),
            windows,
            panes,
            catchesUp,
            firstRevisionOf(node, before));
    lives.put(node.name(), life);
    long from =
        own.isEndless() || node.vertexCode().isPresent()
            ? panes.fromMillis()
            : windows.fromMillis();
    String begins = before.isPresent() ? "the new form begins " : "begins ";
    if (from == Long.MIN_VALUE) {
      tell(life, begins + (catchesUp ? "with the first reading" : "with the next reading"));
    } else {
      tell(
          life,
          begins
              + "at "
              + time(from)
              + (from < situation.openMillis() ? ", from what Kafka holds" : ""));
    }
  }

  /** All readings from this time on can reach the query. */
  private long earliestReadingFor(Operator node, Optional<Life> before) {
    // One that begins again must still meet the form that it replaced.
    OptionalLong wanted =
        LongStream.concat(
                wantedMillis.stream(),
                before.filter(handover::isUnsettled).stream()
                    .mapToLong(life -> life.panes().fromMillis()))
            .min();
    if (wanted.orElse(switchMillis) >= switchMillis
        || !node.inputs().stream().allMatch(next::hasSource)) {
      return switchMillis;
    }
    if (newContracts && wantedMillis.orElse(Long.MAX_VALUE) < situation.openMillis()) {
      throw new InvalidAppException(
          "query '" + node.name() + "'",
          "it cannot begin in the past, since this upgrade changes what devices send; leave --from out, or first add only queries that need nothing new");
    }
    return newContracts
        ? switchMillis
        : Math.max(
            wanted.getAsLong(),
            Math.max(situation.wholeSinceMillis(), running.lineage().contractsSinceMillis()));
  }

  /** No two definitions give the same window under one name. */
  private long endOfEarlierResults(Operator node) {
    long end =
        earlierShapesOf(node.name())
            .mapToLong(Lineage.Shape::untilMillis)
            .max()
            .orElse(Long.MIN_VALUE);
    if (end == Long.MAX_VALUE) {
      throw new InvalidAppException(
          "query '" + node.name() + "'",
          "its earlier form gave a total over all time, which has no boundary to switch at; give the new form another name");
    }
    return end;
  }

  private int firstRevisionOf(Operator node, Optional<Life> before) {
    OptionalInt earlier = earlierShapesOf(node.name()).mapToInt(Lineage.Shape::firstRevision).max();
    boolean mayMeet =
        !(node instanceof Operator.RunQuery)
            || before
                .filter(
                    life ->
                        handover.isUnsettled(life)
                            || !(running.node(life.name()) instanceof Operator.RunQuery run)
                            || run.query().cadence().early())
                .isPresent();
    return earlier.isPresent() && mayMeet && !situation.isUnused()
        ? Math.addExact(earlier.getAsInt(), REVISIONS_SKIPPED)
        : earlier.orElse(0);
  }

  private Stream<Lineage.Shape> earlierShapesOf(String result) {
    return earlierShapes().filter(shape -> shape.result().equals(result));
  }

  private Stream<Lineage.Shape> earlierShapes() {
    return situation.isUnused()
        ? Stream.empty()
        : running.shapes().stream()
            .map(
                shape ->
                    shape.endingAt(
                        ends.getOrDefault(
                            Life.idOf(shape.result(), shape.born()), shape.untilMillis())));
  }

  /** Those of the app's own nodes come first, in their order. */
  private List<Lineage.Shape> shapes(List<Life> ordered) {
    List<Life> current =
        ordered.stream().filter(life -> life.name().equals(life.result())).toList();
    Set<String> ids = current.stream().map(Life::id).collect(Collectors.toSet());
    return Stream.concat(
            current.stream().map(next::shapeOf),
            earlierShapes().filter(shape -> !ids.contains(Life.idOf(shape.result(), shape.born()))))
        .toList();
  }

  /** A version matters while a stage may not have left it, or a device may send under it. */
  private List<Plan> earlierVersions() {
    return running.versions().stream()
        .filter(
            plan ->
                plan.version() >= situation.versionInForce()
                    || (plan.generation() != next.generation()
                        && situation.generations().contains(plan.generation())
                        && running.latestOf(plan.generation()).orElseThrow().version()
                            == plan.version()))
        .map(
            plan ->
                plan.with(
                    new Lineage(
                        plan.version(),
                        plan.lives(),
                        List.of(),
                        plan.lineage().routes(),
                        List.of(),
                        plan.lineage().contractsSinceMillis(),
                        Map.of())))
        .toList();
  }

  private Optional<Operator> successorOf(Life life) {
    return next.nodes().stream().filter(node -> node.name().equals(life.result())).findFirst();
  }

  private void tell(Life life, String outcome) {
    fates.add(new Upgrade.Fate(life.result(), outcome, false));
  }

  private String time(long millis) {
    return millis >= ValueType.Temporal.YEAR_10000_MILLIS
        ? "the streams' end"
        : new Value.Time(millis).toText(next.timezone());
  }
}

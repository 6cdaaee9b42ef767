package io.secstream.compiler.internal.planner;

import io.secstream.protocol.internal.plan.Constant;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.query.Gather;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the planners add to, before it is fused into stages.
 *
 * @param pinned the cloud operators whose records must all meet in one trusted partition
 * @param trustedReasons why the trusted tier gets each reading of a query or vertex, or re-encrypts
 *     a vertex's rows, by its name
 */
public record PlanParts(
    List<Source> sources,
    List<TablePlan> tables,
    List<Operator> cloud,
    List<Operator> trusted,
    List<Constant> constants,
    Set<String> pinned,
    Map<String, String> trustedReasons,
    List<HistoryPlan.KeptStream> kept) {
  PlanParts() {
    this(
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new TreeSet<>(),
        new HashMap<>(),
        new ArrayList<>());
  }

  /** A cloud stage for each stream, the main trusted one, and one for each re-encryption. */
  public Plan fused(String app, ZoneId timezone, int trustedPartitions) {
    Topic partials = Topic.partials(app, trustedPartitions);
    Set<String> meeting = new HashSet<>(pinned);
    meeting.addAll(feedsOfChains());
    List<Stage> stages = new ArrayList<>();
    for (Source source : sources) {
      DeviceContract contract = source.contract();
      List<Operator> own =
          cloud.stream().filter(operator -> operator.stream().equals(contract.stream())).toList();
      stages.add(
          new Stage(
              "cloud-" + contract.stream(),
              Tier.CLOUD,
              contract.topic(),
              partials,
              own,
              own.stream().map(Operator::name).filter(meeting::contains).toList(),
              own.stream().filter(this::isKeyedByDevice).map(Operator::name).toList()));
    }
    Set<Operator> ordered = new LinkedHashSet<>();
    trusted.forEach(operator -> addAfterItsInputs(operator, ordered));
    List<Operator> main =
        ordered.stream().filter(operator -> !(operator instanceof Operator.Reencrypt)).toList();
    stages.add(new Stage("trusted", Tier.TRUSTED, partials, Topic.results(app), main, List.of()));
    for (Operator operator : ordered) {
      if (operator instanceof Operator.Reencrypt) {
        stages.add(
            new Stage(
                "reencrypt-" + operator.name(),
                Tier.TRUSTED,
                Topic.reencryption(app, operator.name()),
                Topic.results(app),
                List.of(operator),
                List.of()));
      }
    }
    return new Plan(app, timezone, sources, tables, stages, constants);
  }

  /** The cloud keeps no other state of a vertex that has no combiner. */
  private boolean isKeyedByDevice(Operator inCloud) {
    return inCloud instanceof Operator.RunVertex vertex
        && vertex.code().stateful()
        && trusted.stream()
            .noneMatch(
                other ->
                    other instanceof Operator.OpenRows rows
                        && rows.combine()
                        && rows.name().equals(vertex.name()));
  }

  private void addAfterItsInputs(Operator operator, Set<Operator> ordered) {
    if (!ordered.contains(operator)) {
      trusted.stream()
          .filter(other -> operator.inputs().contains(other.name()))
          .forEach(input -> addAfterItsInputs(input, ordered));
      ordered.add(operator);
    }
  }

  /** The cloud operators of every node that reads another or is read. */
  private Set<String> feedsOfChains() {
    Set<String> names = trusted.stream().map(Operator::name).collect(Collectors.toSet());
    Set<String> read =
        trusted.stream()
            .flatMap(operator -> operator.inputs().stream())
            .collect(Collectors.toSet());
    return trusted.stream()
        .filter(
            operator ->
                read.contains(operator.name()) || !Collections.disjoint(operator.inputs(), names))
        .flatMap(PlanParts::feedsOf)
        .collect(Collectors.toSet());
  }

  private static Stream<String> feedsOf(Operator trusted) {
    return trusted.gathers().isEmpty()
        ? Stream.of(trusted.name())
        : trusted.gathers().stream().map(Gather::feed);
  }
}

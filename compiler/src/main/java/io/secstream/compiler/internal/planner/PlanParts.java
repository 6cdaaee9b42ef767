package io.secstream.compiler.internal.planner;

import io.secstream.protocol.internal.plan.Constant;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the planners add to, before it is fused into stages.
 *
 * @param pinned the cloud operators whose records must all meet in one trusted partition
 * @param trustedReasons why the trusted tier gets each reading of a query or vertex, by its name
 */
public record PlanParts(
    List<Source> sources,
    List<TablePlan> tables,
    List<Operator> cloud,
    List<Operator> trusted,
    List<Constant> constants,
    Set<String> pinned,
    Map<String, String> trustedReasons) {
  PlanParts() {
    this(
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new TreeSet<>(),
        new HashMap<>());
  }

  /** A cloud stage for each stream, and the trusted one. */
  public Plan fused(String app, ZoneId timezone, int trustedPartitions) {
    Topic partials = Topic.partials(app, trustedPartitions);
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
              own.stream().map(Operator::name).filter(pinned::contains).toList()));
    }
    stages.add(
        new Stage("trusted", Tier.TRUSTED, partials, Topic.results(app), trusted, List.of()));
    return new Plan(app, timezone, sources, tables, stages, constants);
  }
}

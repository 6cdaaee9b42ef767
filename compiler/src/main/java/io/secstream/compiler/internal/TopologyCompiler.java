package io.secstream.compiler.internal;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.appfile.AppFile;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.TextPlace;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.compiler.internal.planner.PlanCheck;
import io.secstream.compiler.internal.planner.StreamPlan;
import io.secstream.compiler.internal.planner.StreamPlanner;
import io.secstream.compiler.internal.planner.SumPacking;
import io.secstream.compiler.internal.rewrite.CountOfRequiredField;
import io.secstream.compiler.internal.sql.QueryText;
import io.secstream.compiler.internal.sql.SqlFrontEnd;
import io.secstream.compiler.internal.vertex.VertexFrontEnd;
import io.secstream.protocol.internal.plan.Constant;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Turns an app into a plan. Front ends give each query and vertex a logical form, rewrites simplify
 * it, the planner picks tiers and columns, and the operators are fused into stages.
 *
 * <p>Both methods throw {@link InvalidAppException} for an app that cannot run.
 */
public final class TopologyCompiler {
  private static final List<UnaryOperator<LogicalStream>> REWRITES =
      List.of(CountOfRequiredField::apply);

  /** Names a character of a query's SQL at the start of a message. */
  private interface SqlPlaces {
    String of(SecTopology.QueryNode query, int offset);
  }

  private TopologyCompiler() {}

  public static Compilation compile(SecTopology topology, CompileOptions options) {
    return compile(
        topology,
        options,
        (query, offset) -> {
          TextPlace place = TextPlace.of(query.sql(), offset);
          return "query '%s', line %s, column %s"
              .formatted(query.name(), place.line(), place.column());
        });
  }

  /** As for a topology, but a mistake in SQL gets its place in the file. */
  public static Compilation compile(AppFile file, CompileOptions options) {
    return compile(
        file.topology(),
        options,
        (query, offset) ->
            file.placeInQuery(query.name(), offset) + ": query '" + query.name() + "'");
  }

  private static Compilation compile(
      SecTopology topology, CompileOptions options, SqlPlaces places) {
    List<Source> sources = new ArrayList<>();
    List<Stage> stages = new ArrayList<>();
    List<Operator> trusted = new ArrayList<>();
    List<Constant> constants = new ArrayList<>();
    Map<String, String> trustedReasons = new HashMap<>();
    String app = topology.name();
    Topic partials = Topic.partials(app, options.trustedPartitions());
    for (LogicalStream stream : logicalStreams(topology, places)) {
      Topic topic = Topic.stream(app, stream.name(), options.partitions());
      StreamPlan part =
          StreamPlanner.plan(
              stream,
              topic,
              new SumPacking(options.additive(), options.maxTermsPerSum()),
              options.plaintext());
      sources.add(part.source());
      stages.add(
          new Stage("cloud-" + stream.name(), Tier.CLOUD, topic, partials, part.cloudOperators()));
      trusted.addAll(part.trustedOperators());
      constants.addAll(part.constants());
      trustedReasons.putAll(part.trustedReasons());
    }
    stages.add(new Stage("trusted", Tier.TRUSTED, partials, Topic.results(app), trusted));
    Plan plan = new Plan(app, topology.timezone(), sources, stages, constants);
    PlanCheck.verify(plan, topology.streams());
    return new Compilation(plan, Explanation.of(plan, topology.streams(), trustedReasons));
  }

  private static List<LogicalStream> logicalStreams(SecTopology topology, SqlPlaces places) {
    List<LogicalQuery> queries = new ArrayList<>();
    for (SecTopology.QueryNode query : topology.queries()) {
      QueryText text = new QueryText(query.name(), query.sql(), offset -> places.of(query, offset));
      queries.add(SqlFrontEnd.read(text, topology));
    }
    List<LogicalVertex> vertices =
        topology.vertices().stream().map(node -> VertexFrontEnd.read(node, topology)).toList();
    List<LogicalStream> streams = new ArrayList<>();
    topology.streams().forEach(schema -> streams.add(LogicalStream.of(schema, queries, vertices)));
    REWRITES.forEach(streams::replaceAll);
    return streams;
  }
}

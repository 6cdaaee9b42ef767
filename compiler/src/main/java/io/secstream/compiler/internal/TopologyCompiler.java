package io.secstream.compiler.internal;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.appfile.AppFile;
import io.secstream.compiler.internal.diagnostic.HistoryPlaces;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.compiler.internal.logical.LogicalApp;
import io.secstream.compiler.internal.logical.LogicalHistory;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.compiler.internal.planner.AppPlanner;
import io.secstream.compiler.internal.planner.HistoryReader;
import io.secstream.compiler.internal.planner.LinkPlanner;
import io.secstream.compiler.internal.planner.PlanCheck;
import io.secstream.compiler.internal.planner.PlanParts;
import io.secstream.compiler.internal.rewrite.CompositeFields;
import io.secstream.compiler.internal.rewrite.ConditionsDecidedByRanges;
import io.secstream.compiler.internal.rewrite.PackingLayout;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.compiler.internal.rewrite.UnusedColumns;
import io.secstream.compiler.internal.sql.Catalog;
import io.secstream.compiler.internal.sql.SqlFrontEnd;
import io.secstream.compiler.internal.sql.SqlPlaces;
import io.secstream.compiler.internal.vertex.NodeReader;
import io.secstream.compiler.internal.vertex.VertexFrontEnd;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.schema.StreamSchema;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Turns an app into a plan. Front ends give each query and vertex a logical form, rewrites simplify
 * it, the planner picks tiers and columns, and the operators are fused into stages.
 *
 * <p>Each method throws {@link InvalidAppException} for an app that cannot run.
 */
public final class TopologyCompiler {
  private TopologyCompiler() {}

  public static Compilation compile(SecTopology topology, CompileOptions options) {
    return compile(topology, options, SqlPlaces.within(topology), HistoryPlaces.NO_FILE);
  }

  /** As for a topology, but a mistake in SQL or history gets its place in the file. */
  public static Compilation compile(AppFile file, CompileOptions options) {
    return compile(file.topology(), options, file, file);
  }

  /** Reads a query of an earlier version over the topology's streams, tables and vertices. */
  public static LogicalQuery logical(SecTopology topology, Inheritance.Leaving earlier) {
    SecTopology mixed = withEarlierQueries(topology, earlier);
    SecTopology.QueryNode node =
        mixed.queries().stream()
            .filter(query -> query.name().equals(earlier.query()))
            .findFirst()
            .orElseThrow();
    Catalog catalog = new Catalog(mixed, SqlPlaces.within(mixed), VertexFrontEnd::outputTypesOf);
    return logical(node, catalog, new RewriteLog().about(earlier.name())).named(earlier.name());
  }

  /**
   * Where the name of an earlier query has since gone to something else, the other queries still
   * mean the query by it. That query itself is refused.
   */
  private static SecTopology withEarlierQueries(SecTopology topology, Inheritance.Leaving earlier) {
    Set<String> hidden = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    earlier.among().forEach(query -> hidden.add(query.name()));
    hidden.remove(earlier.query());
    SecTopology.Builder builder =
        SecTopology.builder(topology.name()).timezone(topology.timezone());
    try {
      topology.streams().stream()
          .filter(stream -> !hidden.contains(stream.name()))
          .forEach(builder::stream);
      topology.tables().stream()
          .filter(table -> !hidden.contains(table.name()))
          .forEach(builder::table);
      earlier.among().forEach(query -> builder.query(query.name(), query.sql(), query.emit()));
      topology.vertices().stream()
          .filter(vertex -> !hidden.contains(vertex.name()))
          .forEach(vertex -> builder.vertex(vertex.name(), vertex.type(), vertex.grouping()));
      return builder.build();
    } catch (IllegalArgumentException e) {
      throw new InvalidAppException(
          "query '" + earlier.query() + "'", String.valueOf(e.getMessage()), e);
    }
  }

  private static Compilation compile(
      SecTopology topology, CompileOptions options, SqlPlaces places, HistoryPlaces historyPlaces) {
    Catalog catalog = new Catalog(topology, places, VertexFrontEnd::outputTypesOf);
    RewriteLog log = new RewriteLog();
    List<String> order = options.inheritance().order();
    List<LogicalQuery> queries =
        Stream.concat(
                topology.queries().stream()
                    .map(node -> logical(node, catalog, log.about(node.name()))),
                options.inheritance().leaving().stream().map(earlier -> logical(topology, earlier)))
            .sorted(
                Comparator.comparingInt(
                    query ->
                        order.contains(query.name()) ? order.indexOf(query.name()) : order.size()))
            .toList();
    LogicalApp app =
        new NodeReader(topology, catalog.sheets(), queries, catalog::vertexRows).read();
    LogicalHistory history = new HistoryReader(topology, app, historyPlaces).read();
    PackingLayout packing = new PackingLayout(options.additive(), options.maxTermsPerSum());
    PlanParts parts =
        new LinkPlanner(
                topology,
                app,
                notes ->
                    new AppPlanner(
                        topology.name(),
                        options.partitions(),
                        packing,
                        options.plaintext(),
                        options.salt(),
                        history,
                        notes))
            .plan(log);
    Plan plan =
        parts
            .fused(topology.name(), topology.timezone(), options.trustedPartitions())
            .keeping(new HistoryPlan(parts.kept(), history.results()));
    plan.contracts().forEach(TopologyCompiler::requireRoom);
    List<StreamSchema> schemas = app.sheets().stream().map(Sheet::schema).toList();
    PlanCheck.verify(
        plan,
        app.sheets().stream()
            .filter(sheet -> sheet.isTable() || plan.hasSource(sheet.name()))
            .map(Sheet::schema)
            .toList());
    return new Compilation(
        plan, Explanation.of(topology, plan, schemas, parts.trustedReasons(), log.entries()));
  }

  /** Every reading that fits its fields then fits a record, so no device need find out later. */
  private static void requireRoom(DeviceContract contract) {
    long bytes = Envelopes.largestReadingBytes(contract);
    if (bytes > Envelopes.MAX_READING_BYTES) {
      throw new InvalidAppException(
          "'" + contract.stream() + "'",
          "a row could take %d bytes once encrypted, but a record holds %d; shorten its text fields, or use fewer"
              .formatted(bytes, Envelopes.MAX_READING_BYTES));
    }
  }

  private static LogicalQuery logical(
      SecTopology.QueryNode node, Catalog catalog, RewriteLog.Notes notes) {
    return UnusedColumns.apply(SqlFrontEnd.read(node, catalog, notes), notes)
        .withGathers(gather -> CompositeFields.apply(gather, notes))
        .withGathers(gather -> ConditionsDecidedByRanges.apply(gather, notes));
  }
}

package io.secstream.compiler.internal.planner;

import static java.util.Objects.requireNonNull;

import io.secstream.compiler.internal.logical.LogicalApp;
import io.secstream.compiler.internal.logical.LogicalHistory;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.compiler.internal.rewrite.CommonSubexpressions;
import io.secstream.compiler.internal.rewrite.PackingLayout;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.schema.Field;
import io.secstream.schema.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Plans a whole app, since joins tie its streams and tables together. The queries first say what
 * they need; the columns are chosen from all of that; and then each operator gets its own.
 */
public record AppPlanner(
    String app,
    int partitions,
    PackingLayout packing,
    boolean plaintext,
    String salt,
    LogicalHistory history,
    RewriteLog log) {
  PlanParts plan(LogicalApp logical, Links links) {
    List<Sheet> sheets = logical.sheets();
    List<LogicalQuery> queries = logical.queries();
    List<LogicalStream> streams =
        LogicalStream.all(sheets, queries, logical.vertices()).stream().map(history::fit).toList();
    Map<String, FieldTypes> types = byName(streams, FieldTypes::new);
    Map<String, Needs> needs = byName(streams, stream -> new Needs());
    // History asks first, so that a new query which needs no more leaves the contract as it is.
    bindKept(types, name -> get(needs, name));
    JoinFamilies joins = new JoinFamilies();
    List<QueryPlanner> planners =
        queries.stream()
            .map(query -> new QueryPlanner(query, links, log.about(query.name())))
            .toList();
    planners.forEach(
        planner -> planner.announce(name -> get(types, name), name -> get(needs, name), joins));

    Map<String, SheetPlanner> bySheet =
        byName(
            streams,
            stream ->
                new SheetPlanner(
                    stream,
                    links,
                    get(types, stream.name()),
                    packing,
                    get(needs, stream.name()),
                    joins,
                    log.about(stream.name())));
    PlanParts parts = new PlanParts();
    parts.kept().addAll(bindKept(types, name -> get(bySheet, name).columns()));
    CommonSubexpressions shared = new CommonSubexpressions();
    planners.forEach(
        planner ->
            planner.plan(
                name -> get(types, name), name -> get(bySheet, name).columns(), shared, parts));
    parts.cloud().addAll(shared.operators());
    bySheet.values().forEach(planner -> planner.planVertices(name -> get(bySheet, name), parts));
    for (Sheet sheet : sheets) {
      if (!links.inClear().containsKey(sheet.name())) {
        addContract(sheet, get(bySheet, sheet.name()), links, parts);
      }
    }
    return parts;
  }

  private List<HistoryPlan.KeptStream> bindKept(
      Map<String, FieldTypes> types, Function<String, QueryColumns> columns) {
    List<HistoryPlan.KeptStream> bound = new ArrayList<>();
    for (LogicalHistory.KeptSheet kept : history.streams()) {
      String name = kept.sheet().name();
      bound.add(KeptColumns.bind(kept, get(types, name), columns.apply(name)));
    }
    return bound;
  }

  private void addContract(Sheet sheet, SheetPlanner planner, Links links, PlanParts parts) {
    TableSchema table = sheet.table();
    if (table == null) {
      SharingCheck.require(sheet.schema(), packing.scheme(), parts);
      // A re-encrypted stream has one sender, and a sender has one partition.
      int lanes = links.reencrypted().containsKey(sheet.name()) ? 1 : partitions;
      DeviceContract contract =
          planner.contract(Topic.stream(app, sheet.name(), lanes), plaintext, salt);
      parts
          .sources()
          .add(new Source(contract, sheet.schema().lateness(), sheet.schema().corrections()));
    } else {
      List<String> unique =
          sheet.fields().stream().filter(Field::hasUniqueValues).map(Field::name).toList();
      parts
          .tables()
          .add(
              new TablePlan(
                  planner.contract(Topic.tables(app), plaintext, salt),
                  table.time().map(Field::name).orElse(null),
                  unique));
    }
  }

  private static <T> Map<String, T> byName(
      List<LogicalStream> streams, Function<LogicalStream, T> value) {
    Map<String, T> values = new LinkedHashMap<>();
    streams.forEach(stream -> values.put(stream.name(), value.apply(stream)));
    return values;
  }

  private static <T> T get(Map<String, T> values, String name) {
    return requireNonNull(values.get(name), name);
  }
}

package io.secstream.compiler.internal.sql;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.logical.LogicalQuery;
import io.secstream.protocol.internal.plan.Query;
import io.secstream.schema.StreamSchema;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlSelect;

/**
 * Turns SQL into a logical query. Each clause's reader admits what it knows and refuses the rest.
 */
public final class SqlFrontEnd {
  private SqlFrontEnd() {}

  public static LogicalQuery read(QueryText text, SecTopology topology) {
    SqlSelect select = Clauses.plainSelect(QueryParser.parse(text, namesIn(topology)), text);
    WindowedStream input = new FromClause(text, topology).read(select);
    List<Query.Output> outputs = new SelectList(text, input).read(select.getSelectList());
    List<String> keyFields = new GroupByClause(text, input, outputs).keyFields(select);
    QueryValidator.validate(select, input.stream(), text);
    return new LogicalQuery(
        text.name(), input.stream().name(), new Query(input.windows(), keyFields, outputs));
  }

  private static List<String> namesIn(SecTopology topology) {
    List<String> names = new ArrayList<>();
    for (StreamSchema stream : topology.streams()) {
      names.add(stream.name());
      stream.fields().forEach(field -> names.add(field.name()));
    }
    return names;
  }
}

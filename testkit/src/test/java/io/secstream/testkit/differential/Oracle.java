package io.secstream.testkit.differential;

import static java.util.stream.Collectors.joining;

import io.secstream.protocol.internal.value.Value;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * An H2 database that computes each step of a case's queries as a table, as soon as it is
 * generated, so that the next step can take its literals from real values.
 */
final class Oracle implements AutoCloseable {
  private static final List<String> FUNCTIONS =
      List.of("variance", "root", "splitPart", "floorTime", "timePart");

  private final ZoneId zone;
  private final Connection database;
  private final Map<String, Runnable> tables = new LinkedHashMap<>();
  private int names;

  Oracle(ZoneId zone) {
    this.zone = zone;
    try {
      database = DriverManager.getConnection("jdbc:h2:mem:;QUERY_CACHE_SIZE=0");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    for (String function : FUNCTIONS) {
      execute(
          "CREATE ALIAS java_%1$s DETERMINISTIC FOR '%2$s.%1$s'"
              .formatted(function, OracleFunctions.class.getName()));
    }
  }

  /** A name that nothing else in the case has, in either engine. */
  String fresh(String prefix) {
    return prefix + ++names;
  }

  /** Keeps a query's rows, and returns the name of their table. */
  String table(String select) {
    String name = fresh("r");
    return keep(name, () -> execute("CREATE TABLE " + name + " AS " + select));
  }

  /** A table of given rows, whose values are in the order of the columns. */
  String table(List<Term> columns, List<List<Value>> rows) {
    String name = fresh("r");
    String declared =
        columns.stream().map(each -> each.h2() + " " + each.kind().inH2).collect(joining(", "));
    List<String> tuples = new ArrayList<>();
    for (List<Value> row : rows) {
      tuples.add(
          IntStream.range(0, row.size())
              .mapToObj(i -> Term.literal(row.get(i), columns.get(i).kind()).h2())
              .collect(joining(", ", "(", ")")));
    }
    return keep(name, () -> create(name, declared, tuples));
  }

  /** A table of each {@code moment} in a column, with the bounds of each window that holds it. */
  String windows(String table, Term time, Cut cut) {
    String name = fresh("r");
    return keep(
        name,
        () -> {
          List<String> tuples = new ArrayList<>();
          for (Value value : valuesOf(time, table)) {
            long millis = ((Value.Time) value).epochMillis();
            for (Cut.Span span : cut.windowsOf(millis, zone)) {
              tuples.add("(%s, %s, %s)".formatted(millis, span.startMillis(), span.endMillis()));
            }
          }
          create(name, "moment BIGINT, opens BIGINT, closes BIGINT", tuples);
        });
  }

  /** A term's distinct values, in order and without NULL. */
  List<Value> valuesOf(Term term, String table) {
    return rows(List.of(term), table, "").stream()
        .map(row -> row.get(0))
        .filter(value -> !(value instanceof Value.Null))
        .distinct()
        .sorted(Comparator.comparing(Value::toString))
        .toList();
  }

  List<List<Value>> rows(List<Term> columns, String table, String order) {
    String select =
        "SELECT %s FROM %s %s"
            .formatted(columns.stream().map(Term::settled).collect(joining(", ")), table, order);
    try (Statement statement = database.createStatement();
        ResultSet found = statement.executeQuery(select)) {
      List<List<Value>> rows = new ArrayList<>();
      while (found.next()) {
        List<Value> row = new ArrayList<>();
        for (Term column : columns) {
          Object cell = found.getObject(row.size() + 1);
          row.add(
              column.kind() == Kind.TIME && cell instanceof Number millis
                  ? new Value.Time(millis.longValue())
                  : Value.from(cell));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  boolean hasRows(String from) {
    return !rows(List.of(Term.text("")), from, "LIMIT 1").isEmpty();
  }

  /** Sets a variable that queries read as {@code @name}. */
  void set(String name, long value) {
    execute("SET @" + name + " = " + value);
  }

  /** Computes every table again, from the variables as they now are. */
  void recompute() {
    execute("DROP TABLE " + String.join(", ", tables.keySet()));
    tables.values().forEach(Runnable::run);
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }

  private String keep(String name, Runnable creation) {
    creation.run();
    tables.put(name, creation);
    return name;
  }

  private void create(String name, String columns, List<String> tuples) {
    execute("CREATE TABLE " + name + " (" + columns + ")");
    if (!tuples.isEmpty()) {
      execute("INSERT INTO " + name + " VALUES " + String.join(", ", tuples));
    }
  }

  private void execute(String sql) {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}

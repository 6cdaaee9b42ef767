package io.secstream.testkit.differential;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes streams and tables with their data, and loads that into the oracle. */
final class Sheets {
  /** A stream, its readings and its rows in the oracle. */
  record Readings(StreamSchema schema, List<Map<String, Value>> rows, Relation relation) {}

  /** A table. In the oracle each row holds from {@code since} until {@code till}. */
  record Table(TableSchema schema, List<Edition> editions, Relation relation) {
    boolean changes() {
      return editions.size() > 1 || schema.time().isPresent();
    }
  }

  /** All of a table's rows, from a time on. */
  record Edition(long fromMillis, List<Map<String, Value>> rows) {}

  static final long EVER = Long.MIN_VALUE;
  static final String TIME = "ts";
  static final String KEY = "k";

  private static final int MAX_DECLARED_DIGITS = 30;

  private final Dice dice;
  private final Timeline timeline;
  private final Oracle oracle;
  private final Domains domains;

  Sheets(Dice dice, Timeline timeline, Oracle oracle) {
    this.dice = dice;
    this.timeline = timeline;
    this.oracle = oracle;
    this.domains = new Domains(dice, timeline);
  }

  /** The oracle's variable for the length of a stream's panes, which the compiler chooses. */
  static String paneOf(String stream) {
    return "pane_" + stream;
  }

  Readings stream(String name) {
    StreamSchema.Builder schema =
        StreamSchema.builder(name)
            .lateness(Duration.ZERO)
            .corrections(Duration.ofMillis(timeline.stepMillis() * dice.oneOf(0, 1, 3, 20)));
    List<Domain> fields = fields(4);
    fields.forEach(domain -> schema.field(domain.field()));
    List<Map<String, Value>> rows = dice.several(6, 24, rowsOf(fields));
    Domain time = domains.time(TIME);
    schema.time(time.field());
    fields.add(time);
    rows.forEach(row -> row.put(TIME, new Value.Time(timeline.moment())));
    if (dice.percent(80)) {
      Domain device = dice.percent(80) ? domains.textKey("dev") : domains.numberKey("dev", 0);
      Domain rated =
          dice.percent(40) ? device.with(field -> field.withSensitivity(Sensitivity.HIGH)) : device;
      schema.device(rated.field());
      fields.add(rated);
      rows.forEach(row -> row.put("dev", dice.pick(device.values())));
    }
    List<Term> columns = columnsOf(fields);
    columns.replaceAll(each -> each.sql().equals(TIME) ? each.with(Term.Role.EVENT_TIME) : each);
    String given = oracle.table(columns, rows.stream().map(row -> cells(fields, row)).toList());
    String table = withDerived(given, columns, schema::field);
    oracle.set(paneOf(name), 1);
    String millis = Relation.listed(columns.stream().filter(c -> c.sql().equals(TIME)).toList());
    String timed =
        oracle.table(
            "SELECT *, %1$s ws, %1$s we, %1$s - MOD(%1$s, CAST(@%2$s AS BIGINT)) pane FROM %3$s"
                .formatted(millis, paneOf(name), table));
    return new Readings(
        schema.build(), rows, new Relation(name, timed, columns, null, true, false));
  }

  Table table(String name) {
    TableSchema.Builder schema = TableSchema.builder(name);
    List<Domain> fields = fields(2);
    boolean unique = dice.percent(35);
    fields.replaceAll(
        each ->
            unique && each.field().name().equals(KEY) ? each.with(Field::withUniqueValues) : each);
    fields.forEach(domain -> schema.field(domain.field()));
    if (dice.percent(30)) {
      Domain time = domains.time(TIME);
      schema.time(time.field());
      fields.add(time);
    }
    if (dice.percent(20)) {
      schema.step(Duration.ofMinutes(dice.oneOf(1, 25, 60)));
    }
    List<Edition> editions = new ArrayList<>(List.of(edition(EVER, fields, unique)));
    if (dice.percent(30)) {
      editions.add(edition(timeline.moment(), fields, unique));
    }
    List<Term> columns = columnsOf(fields);
    List<Term> stored = new ArrayList<>(columns);
    stored.add(Term.column("", "since", Kind.TIME, Term.Role.VALUE));
    stored.add(Term.column("", "till", Kind.TIME, Term.Role.VALUE));
    String given = oracle.table(stored, versions(editions, fields, unique));
    String table = withDerived(given, columns, schema::field);
    return new Table(
        schema.build(), editions, new Relation(name, table, columns, null, false, false));
  }

  private List<Domain> fields(int mostOthers) {
    List<Domain> fields =
        new ArrayList<>(
            List.of(domains.textKey(KEY), domains.numberKey("n", dice.oneOf(0, 0, 1, 2))));
    fields.addAll(dice.several(1, 2, () -> domains.number(oracle.fresh("x"))));
    fields.addAll(dice.several(1, mostOthers, () -> domains.any(oracle.fresh("f"))));
    return dice.shuffled(fields);
  }

  private Supplier<Map<String, Value>> rowsOf(List<Domain> fields) {
    int nullPercent = dice.oneOf(0, 10, 15, 40);
    return () -> {
      Map<String, Value> row = new LinkedHashMap<>();
      for (Domain domain : fields) {
        row.put(
            domain.field().name(),
            dice.percent(nullPercent) ? Value.ofNull() : dice.pick(domain.values()));
      }
      return row;
    };
  }

  private Edition edition(long fromMillis, List<Domain> fields, boolean unique) {
    List<Map<String, Value>> rows = dice.several(dice.oneOf(0, 3, 3, 3), 7, rowsOf(fields));
    Set<List<Object>> taken = new HashSet<>();
    rows.removeIf(row -> unique && hasKey(row) && !taken.add(List.of(keyOf(row), startOf(row))));
    return new Edition(fromMillis, rows);
  }

  /** A row holds within its edition, until a later one has its unique key. */
  private static List<List<Value>> versions(
      List<Edition> editions, List<Domain> fields, boolean unique) {
    List<List<Value>> versions = new ArrayList<>();
    for (int i = 0; i < editions.size(); i++) {
      Edition edition = editions.get(i);
      long replaced = i + 1 < editions.size() ? editions.get(i + 1).fromMillis() : Long.MAX_VALUE;
      for (Map<String, Value> row : edition.rows()) {
        long till =
            edition.rows().stream()
                .filter(other -> unique && hasKey(row) && keyOf(other).equals(keyOf(row)))
                .mapToLong(Sheets::startOf)
                .filter(start -> start > startOf(row))
                .reduce(replaced, Math::min);
        List<Value> cells = cells(fields, row);
        cells.add(Value.of(Math.max(edition.fromMillis(), startOf(row))));
        cells.add(Value.of(till));
        versions.add(cells);
      }
    }
    return versions;
  }

  /** Adds fields with {@code as} to the columns, and returns the table that has them too. */
  private String withDerived(String given, List<Term> columns, Consumer<Field> declare) {
    String table = given;
    for (int left = dice.oneOf(0, 0, 1, 2); left > 0; left--) {
      Term formula =
          new Formulas(dice, timeline, oracle, table, columns)
              .of(dice.oneOf(Kind.NUMBER, Kind.NUMBER, Kind.TEXT, Kind.BOOLEAN), 1);
      int scale = dice.between(0, 3);
      Term stored = formula.kind() == Kind.NUMBER ? Formulas.rounded(formula, scale) : formula;
      List<Value> values = oracle.valuesOf(stored, table);
      Optional<Field> field = fitting(oracle.fresh("d"), formula.kind(), scale, values);
      if (field.isPresent()) {
        Field declared =
            field.get().withFormula(formula.sql()).withSensitivity(domains.sensitivity());
        declare.accept(declared);
        Term column = new Domain(declared, values).column(oracle.fresh("c"));
        table = oracle.table("SELECT *, %s %s FROM %s".formatted(stored.h2(), column.h2(), table));
        columns.add(column);
      }
    }
    return table;
  }

  private static Optional<Field> fitting(String name, Kind kind, int scale, List<Value> values) {
    if (kind != Kind.NUMBER) {
      return Optional.of(
          kind == Kind.TEXT ? Field.string(name).withMaxLengthBytes(200) : Field.bool(name));
    }
    List<BigDecimal> numbers =
        values.stream().map(value -> ((Value.Decimal) value).value()).sorted().toList();
    return numbers.isEmpty() || numbers.stream().anyMatch(n -> n.precision() > MAX_DECLARED_DIGITS)
        ? Optional.empty()
        : Optional.of(
            Field.decimal(name, scale)
                .withMin(numbers.get(0))
                .withMax(numbers.get(numbers.size() - 1)));
  }

  private List<Term> columnsOf(List<Domain> fields) {
    List<Term> columns = new ArrayList<>();
    wholesFirst(fields, Domain::flattened)
        .forEach(each -> columns.add(each.column(oracle.fresh("c"))));
    return columns;
  }

  private static List<Value> cells(List<Domain> fields, Map<String, Value> row) {
    return wholesFirst(fields, each -> each.spread(requireNonNull(row.get(each.field().name()))));
  }

  /** In the order of {@code *}: all fields, and then the parts of those that are composite. */
  private static <T> List<T> wholesFirst(List<Domain> fields, Function<Domain, List<T>> withParts) {
    List<T> all = new ArrayList<>();
    fields.forEach(field -> all.add(withParts.apply(field).get(0)));
    fields.forEach(field -> withParts.apply(field).stream().skip(1).forEach(all::add));
    return all;
  }

  /** A reading's time, or that from which a table's row holds. */
  static long startOf(Map<String, Value> row) {
    return row.get(TIME) instanceof Value.Time time ? time.epochMillis() : EVER;
  }

  private static Value keyOf(Map<String, Value> row) {
    return requireNonNull(row.get(KEY));
  }

  private static boolean hasKey(Map<String, Value> row) {
    return !(keyOf(row) instanceof Value.Null);
  }
}

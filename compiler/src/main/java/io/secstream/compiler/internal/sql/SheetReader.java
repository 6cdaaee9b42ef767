package io.secstream.compiler.internal.sql;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.value.Tokens;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** Makes sheets of streams and tables: it splits composites, and reads the formulas of fields. */
record SheetReader(ZoneId zone, SqlPlaces places) {
  private static final String SELECT = "SELECT ";

  Sheet read(StreamSchema stream) {
    StreamSchema.Builder flat =
        StreamSchema.builder(stream.name())
            .lateness(stream.lateness())
            .corrections(stream.corrections())
            .pack(stream.pack());
    stream.aggregate().ifPresent(flat::aggregate);
    return read(
        stream.name(),
        flat,
        stream.fields(),
        stream.time().name(),
        stream.device().map(Field::name),
        null);
  }

  Sheet read(TableSchema table) {
    List<Field> fields = new ArrayList<>(table.fields());
    fields.add(Field.timestamp(TablePlan.UNUSED_TIME));
    return read(
        table.name(),
        StreamSchema.builder(table.name()).lateness(Duration.ZERO),
        fields,
        TablePlan.UNUSED_TIME,
        Optional.empty(),
        table);
  }

  /** The words that SQL must take for names, even if they are keywords. */
  static List<String> wordsOf(List<Field> fields) {
    return fields.stream().flatMap(field -> Tokens.parts(field.name(), ".").stream()).toList();
  }

  private Sheet read(
      String name,
      StreamSchema.Builder flat,
      List<Field> declared,
      String time,
      Optional<String> device,
      @Nullable TableSchema table) {
    List<Field> fields = new ArrayList<>();
    declared.stream()
        .filter(field -> field.formula().isEmpty())
        .forEach(field -> fields.add(noWeakerThanItsParts(field)));
    List.copyOf(fields).forEach(field -> fields.addAll(partsOf(field)));
    for (Field field : declared) {
      if (field.formula().isPresent()) {
        fields.add(noWeakerThanItsParts(field));
        fields.addAll(partsOf(field));
      }
    }
    for (Field field : fields) {
      try {
        var unused =
            field.name().equals(time)
                ? flat.time(field)
                : device.equals(Optional.of(field.name())) ? flat.device(field) : flat.field(field);
      } catch (IllegalArgumentException e) {
        throw new InvalidAppException(
            "field '" + field.name() + "'",
            e.getMessage() + ", since a composite's parts are named so; rename one",
            e);
      }
    }
    Sheet bare = new Sheet(flat.build(), table, List.of());
    List<Expr> formulas = new ArrayList<>();
    for (int place = bare.givenFields(); place < fields.size(); place++) {
      Field field = fields.get(place);
      QueryText text =
          new QueryText(
              field.name(),
              SELECT + field.formula().orElseThrow(),
              offset ->
                  places.inFormula(name, field.name(), Math.max(0, offset - SELECT.length())));
      formulas.add(formula(text, bare, place));
    }
    return new Sheet(bare.schema(), table, List.copyOf(formulas));
  }

  private Expr formula(QueryText text, Sheet sheet, int place) {
    SqlNode statement = QueryParser.parse(text, wordsOf(sheet.fields()));
    if (!(statement instanceof SqlSelect select)
        || select.getSelectList().size() != 1
        || select.isDistinct()
        || Stream.of(select.getFrom(), select.getWhere(), select.getGroup(), select.getHaving())
            .anyMatch(Objects::nonNull)) {
      throw text.problem(1, 1, "'as' must be one expression, such as kw * 2");
    }
    Relation all = Relation.of(sheet);
    Expressions expressions = Expressions.perRow(text, zone, all, "a field's formula", true);
    SqlNode node = select.getSelectList().get(0);
    Expr formula =
        expressions.require(
            sheet.types().get(place).kind(), expressions.read(node), node, "the field");
    List<String> choices = sheet.fields().get(place).values();
    outcomesOf(formula)
        .filter(word -> !choices.isEmpty() && !choices.contains(word))
        .findFirst()
        .ifPresent(
            word -> {
              throw text.problem(node, Mends.notInEnum(word, choices));
            });
    for (int input : formula.inputs()) {
      if (input - Rel.BOUNDS >= place) {
        throw text.problem(
            node,
            "'%s' is derived only later; a formula reads given fields, and derived ones before it"
                .formatted(all.nameAt(input)));
      }
    }
    return formula.substitute(input -> Expr.input(input - Rel.BOUNDS));
  }

  /** The constant texts that a formula can give. */
  private static Stream<String> outcomesOf(Expr formula) {
    if (formula instanceof Expr.Call call && (call.op() == Op.IF || call.op() == Op.COALESCE)) {
      return call.operands().stream().flatMap(SheetReader::outcomesOf);
    }
    return formula instanceof Expr.Literal literal && literal.value() instanceof Value.Text word
        ? Stream.of(word.value())
        : Stream.empty();
  }

  /** Equal wholes have equal parts, so the whole may reveal no more than any part. */
  private static Field noWeakerThanItsParts(Field field) {
    return field.withSensitivity(
        Stream.concat(Stream.of(field), field.parts().stream())
            .map(Field::sensitivity)
            .max(Comparator.naturalOrder())
            .orElseThrow());
  }

  private static List<Field> partsOf(Field whole) {
    List<Field> parts = new ArrayList<>();
    for (Field part : whole.parts()) {
      // %d would write the digits of the user's locale, which are no numbers to SQL.
      String sql =
          "COMPOSITE_PART(\"%s\", '%s', %s, %s)"
              .formatted(
                  whole.name().replace("\"", "\"\""),
                  whole.delimiter().replace("'", "''"),
                  parts.size() + 1,
                  whole.parts().size());
      boolean isNumber = ValueType.of(part) instanceof ValueType.Numeric;
      parts.add(
          part.withName(whole.name() + "." + part.name())
              .withFormula(isNumber ? "TO_NUMBER(" + sql + ")" : sql));
    }
    return parts;
  }
}

package io.secstream.compiler.internal.sql;

import static io.secstream.protocol.internal.expr.Expr.Literal.NULL;
import static io.secstream.protocol.internal.expr.Expr.Literal.ONE;

import io.secstream.compiler.internal.rewrite.AggregatesAsSums;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.compiler.internal.typing.FormulaText;
import io.secstream.compiler.internal.typing.Type;
import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Rel;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;

/**
 * Collects the measures of one SELECT. Until {@link #lifted}, a formula reads the input's row with
 * the measures after it.
 */
final class Aggregates {
  private static final Map<String, String> SYNONYMS =
      Map.of("VARIANCE", "VAR_SAMP", "STDDEV", "STDDEV_SAMP");
  static final List<String> NAMES =
      Stream.concat(
              Arrays.stream(AggregatesAsSums.Aggregate.values()).map(Enum::name),
              SYNONYMS.keySet().stream().sorted())
          .toList();

  private final QueryText text;
  private final Relation input;
  private final Expressions arguments;
  private final AggregatesAsSums rewrite;
  private final List<Measure> measures = new ArrayList<>();
  private Typing types;

  Aggregates(QueryText text, ZoneId zone, Relation input, RewriteLog.Notes notes) {
    this.text = text;
    this.input = input;
    this.types = input.types();
    this.arguments = Expressions.perRow(text, zone, input, "another aggregate", false);
    this.rewrite = new AggregatesAsSums(new Conditions(input.types()), this::placeOf, notes);
  }

  static boolean isAggregate(SqlCall call) {
    return call.getKind() == SqlKind.FILTER || NAMES.contains(Features.functionOf(call));
  }

  static boolean occurIn(SqlNode node) {
    Deque<SqlNode> rest = new ArrayDeque<>(List.of(node));
    while (!rest.isEmpty()) {
      SqlNode next = rest.pop();
      if (next instanceof SqlCall call && isAggregate(call)) {
        return true;
      }
      List<SqlNode> parts =
          next instanceof SqlNodeList list
              ? list
              : next instanceof SqlCall call ? call.getOperandList() : List.of();
      parts.stream().filter(Objects::nonNull).forEach(rest::push);
    }
    return false;
  }

  List<Measure> measures() {
    return List.copyOf(measures);
  }

  Typing types() {
    return types;
  }

  Expr read(SqlCall whole) {
    boolean filtered = whole.getKind() == SqlKind.FILTER;
    SqlCall call = filtered ? whole.operand(0) : whole;
    String name = Features.functionOf(call);
    if (!NAMES.contains(name)) {
      throw text.unsupported(
          call, Features.nameOf(call) + " with FILTER", "filter an aggregate such as SUM");
    } else if (call.operandCount() != 1) {
      throw text.problem(call, name + " takes one argument");
    }
    AggregatesAsSums.Aggregate aggregate =
        AggregatesAsSums.Aggregate.valueOf(SYNONYMS.getOrDefault(name, name));
    boolean distinct =
        call.getFunctionQuantifier() != null
            && call.getFunctionQuantifier().getValue() == SqlSelectKeyword.DISTINCT;
    if (distinct && aggregate.compareTo(AggregatesAsSums.Aggregate.MAX) > 0) {
      throw text.unsupported(call, name + "(DISTINCT ...)", "group by the value in a subquery");
    }
    Expr argument = argumentOf(aggregate, distinct, call);
    String written =
        new FormulaText(IntStream.range(0, input.types().width()).mapToObj(input::nameAt).toList())
            .of(argument);
    if (filtered) {
      argument = Expr.call(Op.IF, arguments.condition(whole.operand(1)), argument, NULL);
    }
    try {
      return rewrite.expand(aggregate, distinct, argument, written);
    } catch (IllegalArgumentException e) {
      throw text.problem(call, name + " " + e.getMessage());
    }
  }

  /** The formula over a group's row. {@code grouped} gives the place of each key there. */
  Expr lifted(Expr formula, Map<Expr, Integer> grouped, int keys, SqlNode place) {
    Integer key = grouped.get(formula);
    if (key != null) {
      return Expr.input(key);
    } else if (!(formula instanceof Expr.Input read) || Relation.isBound(formula)) {
      return formula.withOperands(operand -> lifted(operand, grouped, keys, place));
    } else if (read.place() >= input.types().width()) {
      return Expr.input(Rel.BOUNDS + keys + read.place() - input.types().width());
    } else {
      throw text.problem(
          place,
          "'"
              + input.nameAt(read.place())
              + "' is not being grouped; add it to GROUP BY, or aggregate it");
    }
  }

  private Expr argumentOf(AggregatesAsSums.Aggregate aggregate, boolean distinct, SqlCall call) {
    SqlNode node = call.operand(0);
    if (node instanceof SqlIdentifier star && star.isStar()) {
      if (aggregate != AggregatesAsSums.Aggregate.COUNT || distinct || star.names.size() > 1) {
        throw text.unsupported(node, "'*' in " + aggregate, "give a field");
      }
      return ONE;
    }
    Expr argument = arguments.read(node);
    return switch (aggregate) {
      case COUNT, MIN, MAX -> argument;
      default -> arguments.require(Type.Kind.NUMBER, argument, node, aggregate.name());
    };
  }

  private Expr placeOf(Measure measure) {
    if (!measures.contains(measure)) {
      types = types.plus(List.of(input.types().of(measure)));
      measures.add(measure);
    }
    return Expr.input(input.types().width() + measures.indexOf(measure));
  }
}

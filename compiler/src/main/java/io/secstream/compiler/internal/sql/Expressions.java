package io.secstream.compiler.internal.sql;

import static io.secstream.protocol.internal.expr.Expr.Literal.FALSE;
import static io.secstream.protocol.internal.expr.Expr.Literal.NULL;
import static io.secstream.protocol.internal.expr.Expr.Literal.TRUE;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.compiler.internal.typing.Type;
import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.LikePattern;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.value.Value;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLikeOperator;

/** Turns SQL's expressions into formulas over a relation's rows, and checks their types. */
final class Expressions {
  /** Subqueries are written out in full, which could otherwise take all memory. */
  private static final int MAX_PARTS = 4000;

  private static final int MAX_DEPTH = 100;
  private static final int MAX_BRANCHES = 200;

  /** What a clause makes of aggregates, and of names that are no field. */
  interface Clause {
    /** The types of the row that its formulas read. */
    Typing types();

    Expr aggregate(SqlCall call);

    default Optional<Relation.Named> alias(SqlIdentifier name) {
      return Optional.empty();
    }
  }

  private final QueryText text;
  private final ZoneId zone;
  private final Relation input;
  private final Clause clause;
  private final Functions functions;
  private int depth;

  Expressions(QueryText text, ZoneId zone, Relation input, Clause clause, boolean onDevice) {
    this.text = text;
    this.zone = zone;
    this.input = input;
    this.clause = clause;
    this.functions = new Functions(text, zone, onDevice);
  }

  /** For a place where a formula sees one row. */
  static Expressions perRow(
      QueryText text, ZoneId zone, Relation input, String place, boolean onDevice) {
    Clause clause =
        new Clause() {
          @Override
          public Typing types() {
            return input.types();
          }

          @Override
          public Expr aggregate(SqlCall call) {
            String mend = place.equals("WHERE") ? "use HAVING" : "compute it in a subquery";
            throw text.problem(call, "an aggregate cannot stand in " + place + "; " + mend);
          }
        };
    return new Expressions(text, zone, input, clause, onDevice);
  }

  Expr condition(SqlNode node) {
    return require(Type.Kind.BOOLEAN, read(node), node, "this clause");
  }

  Expr require(Type.Kind kind, Expr formula, SqlNode place, String subject) {
    try {
      Typing.require(kind, clause.types().of(formula));
      return formula;
    } catch (IllegalArgumentException e) {
      throw text.problem(place, subject + " " + e.getMessage());
    }
  }

  Expr read(SqlNode node) {
    if (++depth > MAX_DEPTH) {
      throw text.problem(node, "the expression nests too deeply; simplify it");
    }
    Expr formula = checked(unchecked(node), node);
    depth--;
    return formula;
  }

  private Expr checked(Expr formula, SqlNode node) {
    if (formula.parts().limit(MAX_PARTS + 1).count() > MAX_PARTS) {
      throw text.problem(
          node,
          "the expression has more than "
              + MAX_PARTS
              + " parts once it is written out; simplify it");
    }
    try {
      Type type = clause.types().of(formula);
      return formula instanceof Expr.Call && formula.inputs().isEmpty()
          ? folded(formula, type)
          : formula;
    } catch (IllegalArgumentException e) {
      throw text.problem(node, Features.nameOf(node) + " " + e.getMessage());
    }
  }

  /** As a literal, a root would pass for an exact number with all of its many decimals. */
  private static Expr folded(Expr constant, Type type) {
    Value value = constant.evaluate(List.of());
    return value instanceof Value.Decimal number && number.value().scale() > type.writtenScale()
        ? constant
        : new Expr.Literal(value);
  }

  private Expr unchecked(SqlNode node) {
    if (node instanceof SqlLiteral literal) {
      return SqlLiterals.read(literal, zone, text);
    } else if (node instanceof SqlIdentifier name && !name.isStar()) {
      return columnOf(name).value();
    } else if (node instanceof SqlCase choice) {
      return branches(choice);
    } else if (node instanceof SqlCall call && Aggregates.isAggregate(call)) {
      return clause.aggregate(call);
    } else if (node instanceof SqlCall call && !Features.functionOf(call).isEmpty()) {
      return functions.read(call, this::read, this::delimiterOf);
    } else if (node instanceof SqlCall call) {
      return operator(call);
    }
    throw unsupported(node);
  }

  private Expr branches(SqlCase choice) {
    SqlNodeList conditions = choice.getWhenOperands();
    if (conditions.size() > MAX_BRANCHES) {
      throw text.problem(
          choice, "a CASE may have at most " + MAX_BRANCHES + " branches; join a table instead");
    }
    Expr formula = choice.getElseOperand() == null ? NULL : read(choice.getElseOperand());
    for (int i = conditions.size() - 1; i >= 0; i--) {
      formula =
          Expr.call(Op.IF, read(conditions.get(i)), read(choice.getThenOperands().get(i)), formula);
    }
    return formula;
  }

  private Expr operator(SqlCall call) {
    return switch (call.getKind()) {
      case PLUS, MINUS -> sum(call);
      case TIMES -> call(Op.MULTIPLY, call);
      case DIVIDE -> call(Op.DIVIDE, call);
      case MOD -> call(Op.MOD, call);
      case MINUS_PREFIX -> call(Op.NEGATE, call);
      case PLUS_PREFIX -> require(Type.Kind.NUMBER, read(call.operand(0)), call, "'+'");
      case AND, OR -> junction(call);
      case NOT -> call(Op.NOT, call);
      case EQUALS -> compare(Op.EQUALS, call.operand(0), call.operand(1));
      case NOT_EQUALS -> Conditions.not(compare(Op.EQUALS, call.operand(0), call.operand(1)));
      case LESS_THAN -> compare(Op.LESS, call.operand(0), call.operand(1));
      case GREATER_THAN -> compare(Op.LESS, call.operand(1), call.operand(0));
      case LESS_THAN_OR_EQUAL -> compare(Op.AT_MOST, call.operand(0), call.operand(1));
      case GREATER_THAN_OR_EQUAL -> compare(Op.AT_MOST, call.operand(1), call.operand(0));
      case BETWEEN -> between(call);
      case IN -> among(call);
      case NOT_IN -> Conditions.not(among(call));
      case LIKE -> like(call);
      case IS_NULL -> call(Op.IS_NULL, call);
      case IS_NOT_NULL -> Conditions.not(call(Op.IS_NULL, call));
      case IS_TRUE -> Expr.call(Op.IF, read(call.operand(0)), TRUE, FALSE);
      case IS_NOT_TRUE -> Expr.call(Op.IF, read(call.operand(0)), FALSE, TRUE);
      case IS_FALSE -> Expr.call(Op.IF, call(Op.NOT, call), TRUE, FALSE);
      case IS_NOT_FALSE -> Expr.call(Op.IF, call(Op.NOT, call), FALSE, TRUE);
      case IS_NOT_DISTINCT_FROM -> same(call);
      case IS_DISTINCT_FROM -> Conditions.not(same(call));
      default -> {
        if (!call.getOperator().getName().equals("||")) {
          throw unsupported(call);
        }
        yield call(Op.CONCAT, call);
      }
    };
  }

  private Expr call(Op op, SqlCall call) {
    return new Expr.Call(op, call.getOperandList().stream().map(this::read).toList());
  }

  /** A long chain is read flat, so that it does not count as deep. */
  private Expr junction(SqlCall call) {
    Deque<SqlNode> operands = new ArrayDeque<>();
    SqlNode rest = call;
    for (; rest.getKind() == call.getKind(); rest = ((SqlCall) rest).operand(0)) {
      operands.addFirst(((SqlCall) rest).operand(1));
    }
    operands.addFirst(rest);
    return new Expr.Call(
        call.getKind() == SqlKind.AND ? Op.AND : Op.OR, operands.stream().map(this::read).toList());
  }

  private Expr sum(SqlCall call) {
    boolean plus = call.getKind() == SqlKind.PLUS;
    if (call.operand(1) instanceof SqlIntervalLiteral interval) {
      long millis = Intervals.size(interval, text).toMillis();
      return Expr.call(Op.ADD_MILLIS, read(call.operand(0)), Expr.literal(plus ? millis : -millis));
    }
    return call(plus ? Op.ADD : Op.SUBTRACT, call);
  }

  private Expr compare(Op op, SqlNode leftNode, SqlNode rightNode) {
    Expr left = read(leftNode);
    Expr right = read(rightNode);
    return Expr.call(op, fitted(left, leftNode, right, op), fitted(right, rightNode, left, op));
  }

  /** Text beside a time is a time, and text beside an enum must be one of its values. */
  private Expr fitted(Expr formula, SqlNode node, Expr other, Op op) {
    if (formula instanceof Expr.Literal literal && literal.value() instanceof Value.Text word) {
      Type type = clause.types().of(other);
      if (type.kind() == Type.Kind.TIME) {
        return SqlLiterals.time(word.value(), zone, node, text);
      } else if (op == Op.EQUALS
          && other instanceof Expr.Input
          && !type.choices().isEmpty()
          && !type.choices().contains(word.value())) {
        throw text.problem(node, Mends.notInEnum(word.value(), type.choices()));
      }
    }
    return formula;
  }

  private Expr same(SqlCall call) {
    Expr.Call equal = (Expr.Call) compare(Op.EQUALS, call.operand(0), call.operand(1));
    Expr bothNull =
        Expr.call(
            Op.AND,
            Expr.call(Op.IS_NULL, equal.operand(0)),
            Expr.call(Op.IS_NULL, equal.operand(1)));
    return Expr.call(Op.COALESCE, equal, bothNull);
  }

  private Expr between(SqlCall call) {
    SqlBetweenOperator operator = (SqlBetweenOperator) call.getOperator();
    if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
      throw text.unsupported(call, "BETWEEN SYMMETRIC", "put the lesser bound first");
    }
    Expr within =
        Expr.call(
            Op.AND,
            compare(Op.AT_MOST, call.operand(1), call.operand(0)),
            compare(Op.AT_MOST, call.operand(0), call.operand(2)));
    return operator.isNegated() ? Conditions.not(within) : within;
  }

  private Expr among(SqlCall call) {
    if (!(call.operand(1) instanceof SqlNodeList candidates)) {
      throw text.unsupported(call.operand(1), "a subquery in IN", "use JOIN");
    }
    List<Expr> operands = new ArrayList<>(List.of(read(call.operand(0))));
    candidates.forEach(
        candidate -> operands.add(fitted(read(candidate), candidate, operands.get(0), Op.EQUALS)));
    return new Expr.Call(Op.IN, operands);
  }

  private Expr like(SqlCall call) {
    SqlLikeOperator operator = (SqlLikeOperator) call.getOperator();
    String pattern = functions.constantText(call, 1, this::read);
    String escape = call.operandCount() > 2 ? functions.constantText(call, 2, this::read) : "";
    Expr subject = read(call.operand(0));
    if (!operator.isCaseSensitive()) {
      throw text.unsupported(call, "ILIKE", "write LOWER(x) LIKE");
    } else if (call.operandCount() > 2 && escape.codePointCount(0, escape.length()) != 1) {
      throw text.problem(call.operand(2), "ESCAPE needs one character");
    }
    LikePattern parsed;
    try {
      parsed = LikePattern.of(pattern, escape);
    } catch (IllegalArgumentException e) {
      throw text.problem(call.operand(1), String.valueOf(e.getMessage()));
    }
    Expr matches =
        parsed.isExact()
            ? Expr.call(Op.EQUALS, subject, Expr.literal(parsed.prefix()))
            : Expr.call(Op.LIKE, subject, Expr.literal(pattern), Expr.literal(escape));
    return operator.isNegated() ? Conditions.not(matches) : matches;
  }

  private String delimiterOf(SqlNode node) {
    return node instanceof SqlIdentifier name ? columnOf(name).delimiter() : "";
  }

  private Relation.Named columnOf(SqlIdentifier name) {
    return clause.alias(name).orElseGet(() -> input.resolve(name, text));
  }

  private InvalidAppException unsupported(SqlNode node) {
    return text.unsupported(node, Features.nameOf(node), "the SQL reference lists what is");
  }
}

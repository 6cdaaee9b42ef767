package io.secstream.protocol.internal.expr;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.secstream.protocol.internal.value.Value;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A formula over the values of one row, with SQL's rules for NULL. Devices, the cloud and the
 * trusted tier all evaluate it in the same way.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Expr.Input.class, name = "input"),
  @JsonSubTypes.Type(value = Expr.Literal.class, name = "literal"),
  @JsonSubTypes.Type(value = Expr.Call.class, name = "call")
})
public sealed interface Expr {

  /** The row's value at a place. */
  record Input(int place) implements Expr {
    @Override
    public Value evaluate(List<Value> row) {
      return row.get(place);
    }
  }

  record Literal(Value value) implements Expr {
    public static final Expr TRUE = new Literal(new Value.Bool(true));
    public static final Expr FALSE = new Literal(new Value.Bool(false));
    public static final Expr NULL = new Literal(Value.ofNull());
    public static final Expr ZERO = new Literal(Value.of(0));
    public static final Expr ONE = new Literal(Value.of(1));

    @Override
    public Value evaluate(List<Value> row) {
      return value;
    }
  }

  record Call(Op op, List<Expr> operands) implements Expr {
    public Call {
      operands = List.copyOf(operands);
    }

    public Expr operand(int place) {
      return operands.get(place);
    }

    @Override
    public Value evaluate(List<Value> row) {
      return Evaluation.of(this, row);
    }
  }

  static Expr input(int place) {
    return new Input(place);
  }

  static Expr literal(Object value) {
    return new Literal(Value.from(value));
  }

  static Expr call(Op op, Expr... operands) {
    return new Call(op, List.of(operands));
  }

  /** The conditions joined by AND; TRUE if there are none. */
  static Expr allOf(List<Expr> conditions) {
    List<Expr> parts =
        conditions.stream().flatMap(each -> each.conjuncts().stream()).distinct().toList();
    return parts.isEmpty()
        ? Literal.TRUE
        : parts.size() == 1 ? parts.get(0) : new Call(Op.AND, parts);
  }

  Value evaluate(List<Value> row);

  /** Whether a condition is TRUE, and neither FALSE nor NULL. */
  default boolean holds(List<Value> row) {
    return evaluate(row) instanceof Value.Bool flag && flag.value();
  }

  /** The conditions that must all hold for this one to. */
  default List<Expr> conjuncts() {
    if (this instanceof Call call && call.op() == Op.AND) {
      return call.operands().stream().flatMap(each -> each.conjuncts().stream()).toList();
    }
    return equals(Literal.TRUE) ? List.of() : List.of(this);
  }

  /** This formula and all within it. */
  default Stream<Expr> parts() {
    return this instanceof Call call
        ? Stream.concat(Stream.of(this), call.operands().stream().flatMap(Expr::parts))
        : Stream.of(this);
  }

  /** The places that it reads, in rising order. */
  default List<Integer> inputs() {
    return parts()
        .filter(Input.class::isInstance)
        .map(part -> ((Input) part).place())
        .distinct()
        .sorted()
        .toList();
  }

  /** A copy in which the direct operands are changed. */
  default Expr withOperands(UnaryOperator<Expr> change) {
    return this instanceof Call call
        ? new Call(call.op(), call.operands().stream().map(change).toList())
        : this;
  }

  /** A copy in which each input is replaced. */
  default Expr substitute(IntFunction<Expr> inputs) {
    return this instanceof Input input
        ? inputs.apply(input.place())
        : withOperands(operand -> operand.substitute(inputs));
  }
}

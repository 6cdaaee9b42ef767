package io.secstream.compiler.internal.explain;

import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.compiler.internal.typing.FormulaText;
import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.query.Check;
import io.secstream.protocol.internal.query.ColumnRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes what a cloud operator checks on ciphertexts as the SQL condition that it decides. */
final class CheckText {
  private final PlanView view;
  private final Operator operator;
  private final List<String> names = new ArrayList<>();

  private CheckText(PlanView view, Operator operator) {
    this.view = view;
    this.operator = operator;
  }

  /** Empty if every reading passes. */
  static Optional<String> of(PlanView view, Operator operator) {
    CheckText text = new CheckText(view, operator);
    Expr condition =
        new Conditions(Typing.ofBounds())
            .simplified(text.formula(PlanView.selectionOf(operator).check()));
    return condition.equals(Expr.Literal.TRUE)
        ? Optional.empty()
        : Optional.of(new FormulaText(text.names).of(condition));
  }

  private Expr formula(Check check) {
    if (check instanceof Check.All all) {
      return Expr.allOf(all.checks().stream().map(this::formula).toList());
    } else if (check instanceof Check.Any any) {
      return new Expr.Call(Op.OR, any.checks().stream().map(this::formula).toList());
    } else if (check instanceof Check.Among among) {
      Expr test = among(value(among.column()), among.constants());
      return among.negated() ? Conditions.not(test) : test;
    } else if (check instanceof Check.Bound bound) {
      Expr value = value(bound.column());
      Expr limit = literal(bound.constant());
      return bound.upper()
          ? Expr.call(Op.AT_MOST, value, limit)
          : Expr.call(Op.AT_MOST, limit, value);
    } else if (check instanceof Check.Search search) {
      return Expr.call(Op.HAS_TOKEN, value(search.column()), literal(search.token()));
    }
    Check.Clear clear = (Check.Clear) check;
    return clear.condition().substitute(place -> value(clear.columns().get(place)));
  }

  private Expr among(Expr value, List<String> constants) {
    List<Expr> candidates = new ArrayList<>(constants.stream().map(this::literal).toList());
    List<Expr> cases = new ArrayList<>();
    if (candidates.remove(Expr.Literal.NULL)) {
      cases.add(Expr.call(Op.IS_NULL, value));
    }
    if (candidates.equals(List.of(Expr.Literal.TRUE))) {
      cases.add(value);
    } else if (candidates.equals(List.of(Expr.Literal.FALSE))) {
      cases.add(Conditions.not(value));
    } else if (!candidates.isEmpty()) {
      Op test = candidates.size() == 1 ? Op.EQUALS : Op.IN;
      candidates.add(0, value);
      cases.add(new Expr.Call(test, candidates));
    }
    return new Expr.Call(Op.OR, cases);
  }

  private Expr literal(String constant) {
    return new Expr.Literal(view.constant(constant));
  }

  private Expr value(ColumnRef reference) {
    SentColumn column = view.column(operator, reference);
    SheetView sheet = column.sheet();
    return column
        .meaning()
        .substitute(place -> input(sheet.qualified(sheet.valueNames().get(place))));
  }

  private Expr input(String name) {
    if (!names.contains(name)) {
      names.add(name);
    }
    return Expr.input(names.indexOf(name));
  }
}

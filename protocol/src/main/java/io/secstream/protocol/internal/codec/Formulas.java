package io.secstream.protocol.internal.codec;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.wire.Formula;
import java.util.ArrayList;
import java.util.List;

/** Formulas to and from their wire form, which is in postfix order, for a device's stack. */
final class Formulas {
  private Formulas() {}

  static Formula toWire(Expr formula) {
    Formula.Builder wire = Formula.newBuilder();
    append(formula, wire);
    return wire.build();
  }

  /** Throws {@link IllegalArgumentException} unless the steps leave one value. */
  static Expr fromWire(Formula wire, int inputs) {
    List<Expr> stack = new ArrayList<>();
    for (Formula.Step step : wire.getStepsList()) {
      if (step.hasLiteral()) {
        stack.add(new Expr.Literal(Literals.fromWire(step.getLiteral())));
      } else if (step.hasInput() && Integer.compareUnsigned(step.getInput(), inputs) < 0) {
        stack.add(Expr.input(step.getInput()));
      } else if (step.hasOp() && step.getOperands() > 0 && step.getOperands() <= stack.size()) {
        List<Expr> operands = stack.subList(stack.size() - step.getOperands(), stack.size());
        Expr call = new Expr.Call(Op.valueOf(step.getOp()), operands);
        operands.clear();
        stack.add(call);
      } else {
        throw new IllegalArgumentException("a formula has a step that cannot be taken");
      }
    }
    if (stack.size() != 1) {
      throw new IllegalArgumentException("a formula must give one value");
    }
    return stack.get(0);
  }

  private static void append(Expr formula, Formula.Builder wire) {
    if (formula instanceof Expr.Call call) {
      call.operands().forEach(operand -> append(operand, wire));
      wire.addStepsBuilder().setOp(call.op().name()).setOperands(call.operands().size());
    } else if (formula instanceof Expr.Input input) {
      wire.addStepsBuilder().setInput(input.place());
    } else {
      wire.addStepsBuilder().setLiteral(Literals.toWire(((Expr.Literal) formula).value()));
    }
  }
}

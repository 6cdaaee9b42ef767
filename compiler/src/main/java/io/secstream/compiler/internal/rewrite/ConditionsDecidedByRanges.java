package io.secstream.compiler.internal.rewrite;

import static io.secstream.protocol.internal.expr.Expr.Literal.NULL;
import static io.secstream.protocol.internal.expr.Expr.Literal.TRUE;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.Scan;
import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.compiler.internal.typing.FormulaText;
import io.secstream.compiler.internal.typing.Range;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import java.util.Optional;

/**
 * {@code a < b} is TRUE if the greatest a is below the least b, and FALSE if the least a is not
 * below the greatest b; likewise {@code <=} and {@code =}. It stays NULL where either is. A device
 * refuses a reading outside its range, so nothing of a decided condition need be sent.
 */
public final class ConditionsDecidedByRanges {
  public static final String NAME = "conditions-decided-by-ranges";

  private final Conditions conditions;
  private final FormulaText text;
  private final RewriteLog.Notes notes;

  private ConditionsDecidedByRanges(Scan scan, RewriteLog.Notes notes) {
    this.conditions = new Conditions(scan.types());
    this.text = scan.text();
    this.notes = notes;
  }

  public static LogicalGather apply(LogicalGather gather, RewriteLog.Notes notes) {
    return gather.with(new ConditionsDecidedByRanges(gather.scan(), notes)::rewrite);
  }

  private Expr rewrite(Expr formula) {
    if (!(formula.withOperands(this::rewrite) instanceof Expr.Call call)) {
      return formula;
    }
    if (call.op() == Op.IF) {
      Expr condition = conditions.simplified(call.operand(0));
      return condition instanceof Expr.Literal
          ? call.operand(condition.equals(TRUE) ? 1 : 2)
          : Expr.call(Op.IF, condition, call.operand(1), call.operand(2));
    }
    Optional<Boolean> outcome = outcomeOf(call);
    if (outcome.isEmpty()) {
      return call;
    }
    notes.add(NAME, "%s is %s for every value in range".formatted(text.of(call), outcome.get()));
    Expr known = conditions.hasValue(call);
    return known.equals(TRUE)
        ? Expr.literal(outcome.get())
        : Expr.call(Op.IF, known, Expr.literal(outcome.get()), NULL);
  }

  private Optional<Boolean> outcomeOf(Expr.Call call) {
    if (call.op() != Op.LESS && call.op() != Op.AT_MOST && call.op() != Op.EQUALS) {
      return Optional.empty();
    }
    Range left = conditions.types().of(call.operand(0)).range();
    Range right = conditions.types().of(call.operand(1)).range();
    if (left == null || right == null) {
      return Optional.empty();
    }
    int atBest = left.min().compareTo(right.max());
    int atWorst = left.max().compareTo(right.min());
    boolean always = call.op() == Op.LESS ? atWorst < 0 : call.op() == Op.AT_MOST && atWorst <= 0;
    boolean never =
        call.op() == Op.LESS ? atBest >= 0 : atBest > 0 || (call.op() == Op.EQUALS && atWorst < 0);
    return always || never ? Optional.of(always) : Optional.empty();
  }
}

package io.secstream.compiler.internal.rewrite;

import static io.secstream.protocol.internal.expr.Expr.Literal.ONE;
import static io.secstream.protocol.internal.expr.Expr.Literal.TRUE;
import static io.secstream.protocol.internal.expr.Expr.Literal.ZERO;

import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import java.util.function.UnaryOperator;

/**
 * Σ over the readings where c holds of x = Σ over all readings of [c]·x. The device sends [c]·x for
 * every reading, so the cloud learns nothing of c. The trusted tier drops the groups whose Σ [c] is
 * zero.
 */
public record MaskedFilters(Conditions conditions, Expr mask) {
  public static final String NAME = "masked-filters";

  public boolean fires() {
    return !mask.equals(TRUE);
  }

  /** What the device sends in place of a summand. */
  public Expr masked(Expr summand) {
    return conditions.product(conditions.indicator(mask), summand);
  }

  /** That a partial sum has a reading that passed. {@code total} stands for a summand's total. */
  public Expr anyPassed(UnaryOperator<Expr> total) {
    return fires() ? Expr.call(Op.LESS, ZERO, total.apply(masked(ONE))) : TRUE;
  }
}

package io.secstream.compiler.internal.rewrite;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.Scan;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.LikePattern;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.value.Tokens;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Where c is a composite whose first parts p and q are text, with '-' between them:
 *
 * <pre>
 * c LIKE 'x-y-%'        = c.p = 'x' AND c.q = 'y'
 * SPLIT_PART(c, '-', 1) = c.p
 * </pre>
 *
 * So a part that is low serves where the whole is high. A part that is a number is left alone,
 * since '07' and '7' differ only as text.
 */
public final class CompositeFields {
  public static final String NAME = "composite-fields";

  private final Scan scan;
  private final RewriteLog.Notes notes;

  private CompositeFields(Scan scan, RewriteLog.Notes notes) {
    this.scan = scan;
    this.notes = notes;
  }

  public static LogicalGather apply(LogicalGather gather, RewriteLog.Notes notes) {
    return gather.with(new CompositeFields(gather.scan(), notes)::rewrite);
  }

  private Expr rewrite(Expr formula) {
    Expr inner = formula.withOperands(this::rewrite);
    if (inner instanceof Expr.Call call
        && (call.op() == Op.LIKE || call.op() == Op.SPLIT_PART)
        && call.operand(0) instanceof Expr.Input whole
        && scan.fieldAt(whole.place()).type() == FieldType.COMPOSITE
        && call.operand(1) instanceof Expr.Literal literal
        && literal.value() instanceof Value.Text text) {
      Value third = call.operand(2).evaluate(List.of());
      Optional<Expr> onParts =
          call.op() == Op.LIKE
              ? prefix(whole.place(), LikePattern.of(text.value(), ((Value.Text) third).value()))
              : part(whole.place(), ((Value.Decimal) third).value().intValueExact() - 1)
                  .filter(same -> text.value().equals(scan.fieldAt(whole.place()).delimiter()));
      onParts.ifPresent(
          changed -> notes.add(NAME, scan.text().of(call) + " is " + scan.text().of(changed)));
      return onParts.orElse(inner);
    }
    return inner;
  }

  private Optional<Expr> prefix(int whole, LikePattern pattern) {
    Field composite = scan.fieldAt(whole);
    List<String> wanted = Tokens.parts(pattern.prefix(), composite.delimiter());
    int count = wanted.size() - 1;
    if (!pattern.isPrefixOnly()
        || count == 0
        || count >= composite.parts().size()
        || !wanted.get(count).isEmpty()) {
      return Optional.empty();
    }
    List<Expr> equalities = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Expr value = Expr.literal(wanted.get(i));
      part(whole, i).ifPresent(part -> equalities.add(Expr.call(Op.EQUALS, part, value)));
    }
    return equalities.size() == count ? Optional.of(Expr.allOf(equalities)) : Optional.empty();
  }

  private Optional<Expr> part(int whole, int number) {
    Field composite = scan.fieldAt(whole);
    int side = scan.sideOf(whole);
    return composite.parts().stream()
        .skip(number)
        .findFirst()
        .filter(part -> part.type() == FieldType.STRING || part.type() == FieldType.ENUM)
        .map(
            part ->
                Expr.input(
                    scan.offsetOf(side)
                        + scan.sides().get(side).placeOf(composite.name() + "." + part.name())));
  }
}

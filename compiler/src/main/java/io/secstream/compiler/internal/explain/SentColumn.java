package io.secstream.compiler.internal.explain;

import io.secstream.compiler.internal.typing.FormulaText;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.SingleForms;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import java.util.List;
import java.util.Optional;

/** One column of a stream's or table's contract. */
record SentColumn(SheetView sheet, int place) {
  Column column() {
    return sheet.contract().columns().get(place);
  }

  Scheme scheme() {
    return sheet.contract().schemeInForce(column());
  }

  /** The values that it holds, whether declared or derived by the compiler. */
  List<String> values() {
    return column() instanceof Column.Packed packed
        ? packed.slots().stream().map(Slot::field).distinct().toList()
        : List.of(((Column.Single) column()).field());
  }

  /** The declared fields that it holds, or that the compiler derived its values from. */
  List<String> fields() {
    return values().stream()
        .flatMap(value -> sheet.meaningOf(value).inputs().stream())
        .map(sheet.valueNames()::get)
        .distinct()
        .toList();
  }

  /** What a single column holds. */
  Expr meaning() {
    return sheet.meaningOf(values().get(0));
  }

  /** What a single column holds, as a query would write it. */
  String sql() {
    return new FormulaText(sheet.valueNames().stream().map(sheet::qualified).toList())
        .of(meaning());
  }

  /** The x, if the column is the flag {@code x IS NULL}. */
  Optional<Expr> testedForNull() {
    return column() instanceof Column.Single
            && meaning() instanceof Expr.Call call
            && call.op() == Op.IS_NULL
        ? Optional.of(call.operand(0))
        : Optional.empty();
  }

  boolean isIndexed() {
    return sheet.indexOn(place) != HistoryPlan.Index.NONE;
  }

  /** The index by which history can order its secret values; NONE if there is no such index. */
  HistoryPlan.Index orderIndex() {
    HistoryPlan.Index index = sheet.indexOn(place);
    return scheme().hasKey() && index != HistoryPlan.Index.EQUALITY
        ? index
        : HistoryPlan.Index.NONE;
  }

  Explanation.Bytes bytes() {
    if (column() instanceof Column.Packed packed) {
      int bytes = PackedForms.widthBytes(packed, scheme());
      return new Explanation.Bytes(bytes, bytes);
    }
    Column.Single single = (Column.Single) column();
    return new Explanation.Bytes(
        SingleForms.minBytes(single, scheme()), SingleForms.maxBytes(single, scheme()));
  }
}

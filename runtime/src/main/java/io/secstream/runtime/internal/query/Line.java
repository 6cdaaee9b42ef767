package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.Window;
import io.secstream.runtime.internal.state.ByteKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row on its way to a result.
 *
 * @param id tells it from the other rows of its window, in every revision
 * @param failure why it has no values, if a damaged ciphertext touched it
 */
record Line(List<Value> id, List<Value> values, @Nullable String failure) {
  static Line failed(List<Value> id, String failure) {
    return new Line(id, List.of(), failure);
  }

  /** A row of the window, whose bounds go before the values. */
  static Line in(Window window, List<Value> id, List<Value> values) {
    List<Value> bounds =
        List.of(new Value.Time(window.startMillis()), new Value.Time(window.endMillis()));
    return new Line(id, concat(bounds, values), null);
  }

  static List<Value> concat(List<Value> first, List<Value> second) {
    List<Value> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }

  static List<Value> nulls(int count) {
    return Collections.nCopies(count, Value.ofNull());
  }

  static List<Value> evaluate(List<Expr> formulas, List<Value> row) {
    Value[] values = new Value[formulas.size()];
    Arrays.setAll(values, i -> formulas.get(i).evaluate(row));
    return Arrays.asList(values);
  }

  static ByteKey keyOf(List<Value> values) {
    ByteKey.Builder key = new ByteKey.Builder();
    values.forEach(key::add);
    return key.build();
  }
}

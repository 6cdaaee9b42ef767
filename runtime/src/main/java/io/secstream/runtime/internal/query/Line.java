package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.wire.GatheredGroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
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

  /** As the group of a slice: its id is the key, and its values are the measures. */
  GatheredGroup toWire(int gather, long sliceStartMillis) {
    GatheredGroup.Builder group =
        GatheredGroup.newBuilder()
            .setGather(gather)
            .setSliceStartMillis(sliceStartMillis)
            .addAllKey(Literals.toWire(id))
            .addAllMeasures(Literals.toWire(values));
    Optional.ofNullable(failure).ifPresent(group::setFailure);
    return group.build();
  }

  static Line fromWire(GatheredGroup group) {
    return new Line(
        Literals.fromWire(group.getKeyList()),
        Literals.fromWire(group.getMeasuresList()),
        group.hasFailure() ? group.getFailure() : null);
  }
}

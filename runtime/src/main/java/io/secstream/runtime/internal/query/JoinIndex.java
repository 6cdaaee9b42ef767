package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.value.Value;
import io.secstream.runtime.internal.state.ByteKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The right side of a join, by the values that the condition requires to be equal. */
final class JoinIndex {
  private final Expr condition;
  private final int offset;
  private final List<List<Value>> rows;
  private final List<Expr> leftKeys = new ArrayList<>();
  private final Map<ByteKey, List<Integer>> byKey = new HashMap<>();

  /** The condition reads the right side's values from {@code offset} on. */
  JoinIndex(Expr condition, int offset, List<List<Value>> rows) {
    this.condition = condition;
    this.offset = offset;
    this.rows = rows;
    List<Expr> rightKeys = new ArrayList<>();
    int end = offset + (rows.isEmpty() ? 0 : rows.get(0).size());
    Predicate<Integer> onRight = place -> place >= offset && place < end;
    for (Expr part : condition.conjuncts()) {
      if (part instanceof Expr.Call call && call.op() == Op.EQUALS) {
        for (int left = 0; left < 2; left++) {
          Expr right = call.operand(1 - left);
          if (call.operand(left).inputs().stream().noneMatch(onRight)
              && right.inputs().stream().allMatch(onRight)) {
            leftKeys.add(call.operand(left));
            rightKeys.add(right.substitute(place -> Expr.input(place - offset)));
          }
        }
      }
    }
    for (int i = 0; i < rows.size(); i++) {
      byKey
          .computeIfAbsent(
              ByteKey.of(Line.evaluate(rightKeys, rows.get(i))), absent -> new ArrayList<>(1))
          .add(i);
    }
  }

  /** Gives the number of each matching row, and a copy of {@code left} with that row in it. */
  void match(List<Value> left, BiConsumer<Integer, List<Value>> matches) {
    if (rows.isEmpty()) {
      return;
    }
    for (int number : byKey.getOrDefault(ByteKey.of(Line.evaluate(leftKeys, left)), List.of())) {
      List<Value> joined = new ArrayList<>(left);
      List<Value> right = rows.get(number);
      for (int i = 0; i < right.size(); i++) {
        joined.set(offset + i, right.get(i));
      }
      if (condition.holds(joined)) {
        matches.accept(number, joined);
      }
    }
  }
}

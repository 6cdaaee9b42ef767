package io.secstream.protocol.internal.query;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Value;
import java.util.function.UnaryOperator;

/** One value that is computed over the rows of a group. NULL arguments are skipped. */
public record Measure(Kind kind, Expr argument) {
  /** Only the first three can be merged from parts, and so be in a {@link Gather}. */
  public enum Kind {
    /** A sum that is zero, not NULL, over nothing. Counts are totals of ones. */
    TOTAL,
    MIN,
    MAX,
    DISTINCT_COUNT,
    DISTINCT_TOTAL;

    public boolean merges() {
      return compareTo(MAX) <= 0;
    }

    /** The measure of no rows. */
    public Value empty() {
      return this == MIN || this == MAX ? Value.ofNull() : Value.of(0);
    }

    /** The measure with one more value, or with the measure of more rows. */
    public Value merge(Value gathered, Value more) {
      if (more instanceof Value.Null || gathered instanceof Value.Null) {
        return more instanceof Value.Null ? gathered : more;
      }
      return switch (this) {
        case TOTAL, DISTINCT_TOTAL -> Numbers.add(gathered, more);
        case DISTINCT_COUNT -> Numbers.add(gathered, Value.of(1));
        case MIN -> Value.ORDER.compare(more, gathered) < 0 ? more : gathered;
        case MAX -> Value.ORDER.compare(more, gathered) > 0 ? more : gathered;
      };
    }
  }

  public Measure with(UnaryOperator<Expr> change) {
    return new Measure(kind, change.apply(argument));
  }
}

package io.secstream.protocol.internal.query;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.window.Windowing;
import java.util.List;
import java.util.stream.Stream;

/** The rows of one window, in the trusted tier. Every row starts with the window's two bounds. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Rel.Groups.class, name = "groups"),
  @JsonSubTypes.Type(value = Rel.Filter.class, name = "filter"),
  @JsonSubTypes.Type(value = Rel.Project.class, name = "project"),
  @JsonSubTypes.Type(value = Rel.Repeat.class, name = "repeat"),
  @JsonSubTypes.Type(value = Rel.Aggregate.class, name = "aggregate"),
  @JsonSubTypes.Type(value = Rel.Join.class, name = "join"),
  @JsonSubTypes.Type(value = Rel.Lookup.class, name = "lookup"),
  @JsonSubTypes.Type(value = Rel.Rewindow.class, name = "rewindow"),
  @JsonSubTypes.Type(value = Rel.Order.class, name = "order")
})
public sealed interface Rel {
  int WINDOW_START = 0;
  int WINDOW_END = 1;
  int BOUNDS = 2;

  /** A step with one input. */
  sealed interface Unary extends Rel {
    Rel input();
  }

  /** The keys and then the measures of each group of one of the query's gathers. */
  record Groups(int gather) implements Rel {}

  record Filter(Rel input, Expr condition) implements Unary {}

  record Project(Rel input, List<Expr> outputs) implements Unary {
    public Project {
      outputs = List.copyOf(outputs);
    }
  }

  /** Each row as many times as its value at a place says. */
  record Repeat(Rel input, int count) implements Unary {}

  /** The keys and then the measures of each group. */
  record Aggregate(Rel input, List<Expr> keys, List<Measure> measures) implements Unary {
    public Aggregate {
      keys = List.copyOf(keys);
      measures = List.copyOf(measures);
    }
  }

  /** A whole left row and then a whole right one. Both sides have the same windows. */
  record Join(Side left, Side right, Expr condition) implements Rel {}

  /** One input of a join, and whether its rows without a match are kept. */
  record Side(Rel rows, int width, boolean kept) {}

  /** Joins the table as it was at the window's start. */
  record Lookup(Rel input, TableJoin join) implements Unary {}

  /** The whole rows of all the input's windows whose {@code bound} lies in the new window. */
  record Rewindow(Rel input, int bound, Windowing windows) implements Unary {}

  /** Rows that the keys cannot tell apart are in the order of their groups. */
  record Order(Rel input, List<SortKey> keys, long offset, long limit) implements Unary {
    public Order {
      keys = List.copyOf(keys);
    }
  }

  record SortKey(Expr value, boolean descending, boolean nullsFirst) {}

  /** This step and all beneath it. */
  default Stream<Rel> steps() {
    Stream<Rel> inputs =
        this instanceof Unary unary
            ? Stream.of(unary.input())
            : this instanceof Join join
                ? Stream.of(join.left().rows(), join.right().rows())
                : Stream.empty();
    return Stream.concat(Stream.of(this), inputs.flatMap(Rel::steps));
  }
}

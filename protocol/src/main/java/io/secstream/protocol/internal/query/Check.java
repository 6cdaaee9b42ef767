package io.secstream.protocol.internal.query;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.secstream.protocol.internal.expr.Expr;
import java.util.List;
import java.util.stream.Stream;

/**
 * A condition that the cloud decides without a key. It is true or false, never NULL. Secret
 * literals are named by the ids of constants, which each key set has encrypted.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Check.All.class, name = "all"),
  @JsonSubTypes.Type(value = Check.Any.class, name = "any"),
  @JsonSubTypes.Type(value = Check.Among.class, name = "among"),
  @JsonSubTypes.Type(value = Check.Bound.class, name = "bound"),
  @JsonSubTypes.Type(value = Check.Search.class, name = "search"),
  @JsonSubTypes.Type(value = Check.Clear.class, name = "clear")
})
public sealed interface Check {
  static Check always() {
    return new All(List.of());
  }

  /** All that a check reads. */
  static Stream<ColumnRef> columnsOf(Check check) {
    if (check instanceof All all) {
      return all.checks().stream().flatMap(Check::columnsOf);
    } else if (check instanceof Any any) {
      return any.checks().stream().flatMap(Check::columnsOf);
    } else if (check instanceof Among among) {
      return Stream.of(among.column());
    } else if (check instanceof Bound bound) {
      return Stream.of(bound.column());
    } else if (check instanceof Search search) {
      return Stream.of(search.column());
    }
    return ((Clear) check).columns().stream();
  }

  record All(List<Check> checks) implements Check {
    public All {
      checks = List.copyOf(checks);
    }
  }

  record Any(List<Check> checks) implements Check {
    public Any {
      checks = List.copyOf(checks);
    }
  }

  /** The column's bytes are those of one of the constants or, if negated, of none. */
  record Among(ColumnRef column, List<String> constants, boolean negated) implements Check {
    public Among {
      constants = List.copyOf(constants);
    }
  }

  /** The column is at most the constant if {@code upper}, and otherwise at least. NULL is least. */
  record Bound(ColumnRef column, String constant, boolean upper) implements Check {}

  record Search(ColumnRef column, String token) implements Check {}

  /** A condition over public columns, which it reads in this order. */
  record Clear(List<ColumnRef> columns, Expr condition) implements Check {
    public Clear {
      columns = List.copyOf(columns);
    }
  }
}

package io.secstream.testkit.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Compares a query's last results with the oracle's rows. */
final class Comparison {
  private static final int LEAST_QUOTIENT_DECIMALS = 9;

  private Comparison() {}

  /** Returns the number of rows, which are equal on both sides. */
  static int requireEqual(String name, Select query, List<Result> results, Oracle oracle) {
    assertThat(results).as(name).allMatch(result -> result.failure() == null, "not failed");
    List<Term> columns = new ArrayList<>(query.rows().columns());
    columns.add(Term.column("", "ws", Kind.TIME, Term.Role.VALUE));
    List<List<Value>> actual = new ArrayList<>();
    for (Result result : results) {
      long start = query.rows().isEndless() ? 0 : result.windowStartMillis();
      actual.add(
          Stream.concat(result.values().stream(), Stream.of(new Value.Time(start))).toList());
    }
    List<List<Value>> expected =
        oracle.rows(columns, query.rows().table(), query.ranked() ? "ORDER BY ws, place" : "");
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).precision() != Term.Precision.EXACT) {
        roundAsWritten(expected, actual, i);
      }
    }
    assertThat(lines(actual, query))
        .as("the rows of %s, each with its window's start", name)
        .containsExactlyElementsOf(lines(expected, query));
    return actual.size();
  }

  /** A quotient that is written with fewer decimals must be exact. */
  private static void roundAsWritten(
      List<List<Value>> expected, List<List<Value>> actual, int column) {
    int decimals =
        actual.stream()
            .mapToInt(row -> row.get(column) instanceof Value.Decimal n ? n.value().scale() : 0)
            .reduce(LEAST_QUOTIENT_DECIMALS, Math::max);
    for (List<Value> row : expected) {
      if (row.get(column) instanceof Value.Decimal number) {
        row.set(column, new Value.Decimal(number.value().setScale(decimals, RoundingMode.HALF_UP)));
      }
    }
  }

  private static List<String> lines(List<List<Value>> rows, Select query) {
    Stream<String> lines =
        rows.stream().map(row -> row.stream().map(Comparison::cell).collect(joining(" | ")));
    return (query.ranked() ? lines : lines.sorted()).toList();
  }

  private static String cell(Value value) {
    if (value instanceof Value.Decimal number) {
      return number.value().stripTrailingZeros().toPlainString();
    } else if (value instanceof Value.Text text) {
      return "'" + text.value() + "'";
    }
    return value instanceof Value.Null ? "NULL" : value.toText(ZoneOffset.UTC);
  }
}

package io.secstream.testkit.differential;

import java.util.List;

/**
 * Makes aggregates.
 *
 * @param rows for what is counted or added
 * @param compared for extremes and distinct values
 */
record Measures(Formulas rows, Formulas compared) {
  private static final String FINE_ARGUMENT = "CAST($1 AS " + Term.FINE + ")";

  Term any() {
    Dice dice = rows.dice();
    int depth = dice.oneOf(0, 0, 0, 1, 1, 2);
    Term number =
        dice.percent(50) ? rows.polynomial(dice.oneOf(1, 1, 2, 3)) : rows.of(Kind.NUMBER, depth);
    String distinct = dice.percent(10) ? "DISTINCT " : "";
    Term summand = distinct.isEmpty() ? number : compared.of(Kind.NUMBER, depth).asSettled();
    int choice = dice.between(0, 2 * number.degree() > Formulas.MAX_DEGREE ? 11 : 13);
    return switch (choice) {
      case 0 -> count("COUNT(*)", number);
      case 1 -> count("COUNT($1)", rows.any(depth));
      case 2 -> count("COUNT(DISTINCT $1)", compared.any(depth).asSettled());
      case 3, 4, 5, 6, 7 -> {
        String call = "SUM(" + distinct + "$1)";
        yield filtered(Kind.NUMBER, call, call.replace("$1", FINE_ARGUMENT), summand);
      }
      case 8 ->
          filtered(
                  Kind.NUMBER,
                  "AVG(" + distinct + "$1)",
                  "AVG(" + distinct + FINE_ARGUMENT + ")",
                  summand)
              .with(Term.Precision.QUOTIENT, summand.degree());
      case 9, 10, 11 -> {
        Term value = dice.percent(40) ? compared.of(Kind.NUMBER, 0) : compared.any(depth);
        String call = dice.oneOf("MIN($1)", "MAX($1)");
        yield filtered(value.kind(), call, call, value);
      }
      default -> spread(number);
    };
  }

  private Term spread(Term number) {
    String name =
        rows.dice().oneOf("VAR_POP", "VAR_SAMP", "VARIANCE", "STDDEV_POP", "STDDEV_SAMP", "STDDEV");
    Term values = filtered(Kind.NUMBER, name + "($1)", "ARRAY_AGG(" + FINE_ARGUMENT + ")", number);
    Term variance =
        values
            .spelled(
                values.sql(),
                "CAST(java_variance(%s, %s) AS %s)"
                    .formatted(values.h2(), name.endsWith("POP") ? 0 : 1, Term.FINE))
            .with(Term.Precision.QUOTIENT, 2 * number.degree());
    return name.startsWith("VAR") ? variance : Formulas.root(values.sql(), variance);
  }

  private Term count(String call, Term argument) {
    Term count = filtered(Kind.NUMBER, call, call, argument);
    return count
        .spelled(count.sql(), "CAST(" + count.h2() + " AS NUMERIC(20))")
        .with(Term.Precision.EXACT, 1);
  }

  private Term filtered(Kind kind, String sql, String h2, Term argument) {
    if (rows.dice().percent(85)) {
      return Term.of(kind, sql, h2, List.of(argument));
    }
    String filter = " FILTER (WHERE $2)";
    return Term.of(kind, sql + filter, h2 + filter, List.of(argument, rows.branchCondition()));
  }
}

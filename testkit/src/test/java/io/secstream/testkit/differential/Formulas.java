package io.secstream.testkit.differential;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Sensitivity;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Makes expressions over the columns of one of the oracle's tables. */
record Formulas(Dice dice, Timeline timeline, Oracle oracle, String table, List<Term> columns) {
  /** More factors could have more digits than SecStream allows. */
  static final int MAX_DEGREE = 4;

  private static final List<String> TIME_PARTS =
      List.of(
          "SECOND", "MINUTE", "HOUR", "DAY", "ISODOW", "DOY", "WEEK", "MONTH", "QUARTER", "YEAR");

  Formulas {
    columns = columns.stream().filter(each -> each.precision() != Term.Precision.ROOT).toList();
  }

  static Term rounded(Term number, int decimals) {
    return exactly("ROUND($1, " + decimals + ")", "ROUND($1, " + decimals + ")", number);
  }

  static Term root(String sql, Term square) {
    return square
        .spelled(sql, "CAST(java_root(%s) AS %s)".formatted(square.settled(), Term.FINE))
        .with(Term.Precision.ROOT, 1);
  }

  /** An expression of any kind that reads a column. */
  Term any(int depth) {
    Term column = dice.pick(columns);
    if (depth > 0 && dice.percent(15)) {
      return dice.any(columns, Predicates::isSplit).map(this::splitPart).orElse(column);
    }
    return depth == 0 ? column : of(column.kind(), depth);
  }

  /** The same, over the fields whose values the cloud may compare, if there are any. */
  Formulas withoutHighFields() {
    List<Term> fields =
        columns.stream()
            .filter(
                each -> each.origin() != null && each.origin().sensitivity() != Sensitivity.HIGH)
            .toList();
    return fields.isEmpty() ? this : new Formulas(dice, timeline, oracle, table, fields);
  }

  /** Often of two tests, which may be of a reading and of a table. */
  Term branchCondition() {
    return dice.percent(50)
        ? condition(dice.between(0, 1))
        : Term.of(
            Kind.BOOLEAN, dice.oneOf("($1 OR $2)", "($1 AND $2)"), condition(0), condition(0));
  }

  Term condition(int depth) {
    return new Predicates(this).of(depth);
  }

  /** A condition that seldom drops every row, since empty results prove little. */
  Term filter(int depth) {
    return dice.preferring(
        () -> condition(depth), made -> oracle.hasRows(table + " WHERE " + made.h2()));
  }

  Term of(Kind kind, int depth) {
    if (kind == Kind.BOOLEAN) {
      return condition(depth - 1);
    } else if (depth <= 0) {
      return dice.any(columns, column -> column.kind() == kind).orElseGet(() -> constant(kind));
    } else if (dice.percent(30)) {
      return typed(choice(kind, depth - 1));
    }
    return switch (kind) {
      case NUMBER ->
          dice.percent(65)
              ? arithmetic(of(kind, depth - 1), operand(kind, depth - 1))
              : function(depth - 1);
      case TEXT -> text(depth - 1);
      default -> time(depth - 1);
    };
  }

  /** Sums, products and choices of numbers: what can come apart into factors and summands. */
  Term polynomial(int depth) {
    if (depth == 0) {
      return dice.percent(50) ? of(Kind.NUMBER, 0) : operand(Kind.NUMBER, 0);
    }
    Term left = polynomial(depth - 1);
    Term right = polynomial(dice.between(0, depth - 1));
    return switch (dice.between(0, 7)) {
      case 0 -> typed(Term.of(Kind.NUMBER, "COALESCE($1, $2)", left, right));
      case 1, 2 ->
          typed(
              Term.of(
                  Kind.NUMBER, "CASE WHEN $1 THEN $2 ELSE $3 END", branchCondition(), left, right));
      default -> arithmetic(left, right);
    };
  }

  /** H2 takes a choice among NULLs for text. */
  private static Term typed(Term choice) {
    String type = choice.kind() == Kind.NUMBER ? Term.FINE : choice.kind().inH2;
    return choice.spelled(choice.sql(), "CAST(" + choice.h2() + " AS " + type + ")");
  }

  Term constant(Kind kind) {
    Object value =
        switch (kind) {
          case NUMBER -> new BigDecimal(dice.oneOf("0", "1", "1", "2", "3", "-1", "0.5", "-2.25"));
          case TEXT -> dice.pick(Domains.WORDS);
          case BOOLEAN -> dice.percent(50);
          case TIME -> Instant.ofEpochMilli(timeline.moment());
        };
    return Term.literal(Value.from(value), kind);
  }

  Term floor(Term time, String unit) {
    return Term.of(
        Kind.TIME,
        dice.percent(80) ? "FLOOR($1 TO " + unit + ")" : "DATE_TRUNC('" + unit + "', $1)",
        "java_floorTime($1, '%s', '%s')".formatted(unit, timeline.zone()),
        List.of(time));
  }

  Term splitPart(Term text) {
    String delimiter =
        text.origin() != null && !text.origin().field().delimiter().isEmpty() && dice.percent(85)
            ? text.origin().field().delimiter()
            : dice.oneOf(" ", "a", "-");
    String arguments = "($1, '%s', %s)".formatted(delimiter, dice.oneOf(1, 1, 2, 2, 3, 4));
    return Term.of(
        Kind.TEXT, "SPLIT_PART" + arguments, "java_splitPart" + arguments, List.of(text));
  }

  private Term operand(Kind kind, int depth) {
    if (dice.percent(3)) {
      return Term.literal(Value.ofNull(), kind);
    }
    return dice.percent(30) ? constant(kind) : of(kind, dice.between(0, depth));
  }

  private Term choice(Kind kind, int depth) {
    Term first = dice.percent(75) ? of(kind, depth) : operand(kind, depth);
    Term second = operand(kind, depth);
    return switch (dice.between(0, 8)) {
      case 0 -> Term.of(kind, "CASE WHEN $1 THEN $2 END", condition(depth), first);
      case 1, 2 ->
          Term.of(kind, "CASE WHEN $1 THEN $2 ELSE $3 END", condition(depth), first, second);
      case 3 ->
          Term.of(
              kind,
              "CASE WHEN $1 THEN $2 WHEN $3 THEN $4 ELSE $5 END",
              condition(0),
              first,
              condition(0),
              second,
              operand(kind, 0));
      case 4 -> {
        Term subject = any(0);
        Term equal = new Predicates(this).literalFor(subject);
        yield Term.of(
            kind, "CASE $1 WHEN $2 THEN $3 ELSE $4 END", subject.asSettled(), equal, first, second);
      }
      case 5 -> Term.of(kind, "COALESCE($1, $2)", first, second);
      case 6 -> Term.of(kind, "COALESCE($1, $2, $3)", first, of(kind, 0), second);
      case 7 ->
          Term.of(
              kind,
              "NULLIF($1, $2)",
              "CASE WHEN $3 = $4 THEN NULL ELSE $1 END",
              List.of(first, second, first.asSettled(), second.asSettled()));
      default -> {
        String call = dice.oneOf("GREATEST", "LEAST") + "($1, $2)";
        yield Term.of(kind, call, call + " RESPECT NULLS", List.of(first, second));
      }
    };
  }

  private Term arithmetic(Term one, Term other) {
    List<Term> pair = dice.shuffled(List.of(one, other));
    Term left = pair.get(0);
    Term right = pair.get(1);
    int degree = left.degree() + right.degree();
    int choice = dice.between(0, degree > MAX_DEGREE ? 2 : 7);
    if (choice <= 2) {
      Term sum = Term.of(Kind.NUMBER, choice == 0 ? "($1 - $2)" : "($1 + $2)", left, right);
      // Fractions are added over the product of their denominators.
      return sum.precision() == Term.Precision.EXACT ? sum : sum.with(sum.precision(), degree);
    } else if (choice <= 5) {
      Term product = Term.of(Kind.NUMBER, "($1 * $2)", left, right);
      return product.with(product.precision(), degree);
    }
    return quotient("(" + left.sql() + " / " + right.sql() + ")", left, right);
  }

  private static Term quotient(String sql, Term dividend, Term divisor) {
    String h2 =
        "CAST(CAST(%2$s AS %1$s) / CASE WHEN %4$s <> 0 THEN CAST(%3$s AS %1$s) END AS %1$s)"
            .formatted(Term.FINE, dividend.h2(), divisor.h2(), divisor.settled());
    return Term.column(sql, h2, Kind.NUMBER, Term.Role.VALUE)
        .with(Term.Precision.QUOTIENT, dividend.degree() + divisor.degree());
  }

  private Term function(int depth) {
    Term number = of(Kind.NUMBER, depth);
    return switch (dice.between(0, 10)) {
      case 0 -> Term.of(Kind.NUMBER, "ABS($1)", number);
      case 1 -> Term.of(Kind.NUMBER, "(- $1)", number);
      case 2 -> exactly("FLOOR($1)", "FLOOR($1)", number);
      case 3 -> exactly(dice.oneOf("CEIL($1)", "CEILING($1)"), "CEIL($1)", number);
      case 4 -> rounded(number, dice.between(-1, 2));
      case 5 ->
          dice.oneOf(
              exactly("ROUND($1)", "ROUND($1, 0)", number),
              exactly("CAST($1 AS INTEGER)", "ROUND($1, 0)", number),
              exactly("CAST($1 AS DECIMAL(19, 1))", "ROUND($1, 1)", number),
              Term.of(Kind.NUMBER, "CAST($1 AS DOUBLE)", "$1", List.of(number)));
      case 6 -> remainder(number, operand(Kind.NUMBER, 0));
      case 7 -> power(number);
      case 8 -> whole("CHAR_LENGTH($1)", "CHAR_LENGTH($1)", of(Kind.TEXT, depth));
      default -> {
        String part = dice.pick(TIME_PARTS);
        yield whole(
            part.equals("HOUR") ? "HOUR($1)" : "EXTRACT(" + part + " FROM $1)",
            "java_timePart($1, '%s', '%s')".formatted(part, timeline.zone()),
            of(Kind.TIME, depth));
      }
    };
  }

  private Term remainder(Term dividend, Term divisor) {
    List<Term> exact =
        Stream.of(dividend, divisor)
            .map(each -> each.precision() == Term.Precision.EXACT ? each : rounded(each, 2))
            .toList();
    return Term.of(
        Kind.NUMBER,
        dice.oneOf("MOD($1, $2)", "($1 % $2)"),
        "MOD(CAST($1 AS " + Term.FINE + "), NULLIF(CAST($2 AS " + Term.FINE + "), 0))",
        exact);
  }

  private Term power(Term base) {
    int exponent = 2 * base.degree() > MAX_DEGREE ? dice.oneOf(0, 1) : dice.oneOf(-2, 0, 2, 2);
    Term power =
        Term.of(
            Kind.NUMBER,
            "POWER($1, " + exponent + ")",
            exponent == 0 ? "($1 * 0 + 1)" : exponent == 1 ? "$1" : "($1 * $1)",
            List.of(base));
    power = power.with(power.precision(), base.degree() * Math.abs(exponent));
    return exponent < 0
        ? quotient(power.sql(), Term.literal(Value.of(1), Kind.NUMBER), power)
        : power;
  }

  private Term text(int depth) {
    Term text = of(Kind.TEXT, depth);
    return switch (dice.between(0, 5)) {
      case 0 -> Term.of(Kind.TEXT, dice.oneOf("UPPER($1)", "LOWER($1)"), text);
      case 1 -> Term.of(Kind.TEXT, "($1 || $2)", text, operand(Kind.TEXT, 0));
      case 2 ->
          Term.of(
              Kind.TEXT,
              "SUBSTRING($1 FROM " + dice.between(1, 4) + dice.oneOf(")", " FOR 1)", " FOR 2)"),
              text);
      default -> splitPart(text);
    };
  }

  private Term time(int depth) {
    Term time = of(Kind.TIME, depth);
    if (dice.percent(60)) {
      return floor(time, timeline.unit());
    }
    String sign = dice.oneOf(" + ", " - ");
    return Term.of(
        Kind.TIME,
        "($1" + sign + Timeline.interval(timeline.stepMinutes()) + ")",
        "($1" + sign + timeline.stepMillis() + ")",
        List.of(time));
  }

  private static Term exactly(String sql, String h2, Term number) {
    return Term.of(Kind.NUMBER, sql, h2, List.of(number.asSettled()))
        .with(Term.Precision.EXACT, number.degree());
  }

  private static Term whole(String sql, String h2, Term operand) {
    return Term.of(Kind.NUMBER, sql, "CAST(" + h2 + " AS NUMERIC(20))", List.of(operand));
  }
}

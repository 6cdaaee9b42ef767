package io.secstream.testkit.differential;

import static java.util.stream.Collectors.joining;

import io.secstream.protocol.internal.value.Value;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An expression, written once for SecStream and once for H2.
 *
 * @param degree how many fields may be multiplied in it, which bounds its digits
 * @param origin the field, if the term is just that
 */
record Term(
    String sql,
    String h2,
    Kind kind,
    Precision precision,
    int degree,
    Role role,
    @Nullable Domain origin) {
  /** H2 has no fractions, so it computes quotients to this many decimals. */
  static final String FINE = "NUMERIC(900, 400)";

  /** Far fewer than those, so that equal fractions come out equal. */
  private static final int TRUSTED_DECIMALS = 150;

  /** How near H2 comes to a number. Nothing is computed from a root. */
  enum Precision {
    EXACT,
    QUOTIENT,
    ROOT
  }

  /** Whether windows can be cut, or grouped, by a time. */
  enum Role {
    VALUE,
    EVENT_TIME,
    WINDOW_START,
    WINDOW_END
  }

  static Term column(String sql, String h2, Kind kind, Role role) {
    return new Term(sql, h2, kind, Precision.EXACT, 1, role, null);
  }

  static Term literal(Value value, Kind kind) {
    String text = value.toText(ZoneOffset.UTC);
    String sql = text;
    String h2 = text;
    if (value instanceof Value.Null) {
      sql = h2 = "NULL";
    } else if (value instanceof Value.Text) {
      sql = h2 = "'" + text.replace("'", "''") + "'";
    } else if (value instanceof Value.Time time) {
      sql = "TIMESTAMP '" + text + "'";
      h2 = Long.toString(time.epochMillis());
    }
    String type =
        value instanceof Value.Decimal number
            ? "NUMERIC(200, " + Math.max(0, number.value().scale()) + ")"
            : kind.inH2;
    return new Term(
        text.startsWith("-") && kind == Kind.NUMBER ? "(" + sql + ")" : sql,
        "CAST(" + h2 + " AS " + type + ")",
        kind,
        Precision.EXACT,
        0,
        Role.VALUE,
        null);
  }

  static Term text(String text) {
    return literal(new Value.Text(text), Kind.TEXT);
  }

  /** Both engines spell it alike. In a pattern, {@code $1} stands for the first operand. */
  static Term of(Kind kind, String pattern, Term... operands) {
    return of(kind, pattern, pattern, List.of(operands));
  }

  static Term of(Kind kind, String sql, String h2, List<Term> operands) {
    boolean isNumber = kind == Kind.NUMBER;
    return new Term(
        filled(sql, operands, Term::sql),
        filled(h2, operands, isNumber ? Term::h2 : Term::settled),
        kind,
        operands.stream()
            .filter(operand -> isNumber)
            .map(Term::precision)
            .reduce(Precision.EXACT, BinaryOperator.maxBy(Comparator.naturalOrder())),
        isNumber ? operands.stream().mapToInt(Term::degree).max().orElse(0) : 0,
        Role.VALUE,
        null);
  }

  /** {@code $1, $2, $3} for the places from one to three. */
  static String places(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(i -> "$" + i).collect(joining(", "));
  }

  /** For H2, wherever the last digits of a quotient could change an outcome. */
  String settled() {
    return precision == Precision.EXACT ? h2 : "ROUND(" + h2 + ", " + TRUSTED_DECIMALS + ")";
  }

  Term asSettled() {
    return spelled(sql, settled());
  }

  boolean isBound() {
    return role == Role.WINDOW_START || role == Role.WINDOW_END;
  }

  /** The same value under other names. */
  Term spelled(String newSql, String newH2) {
    return new Term(newSql, newH2, kind, precision, degree, role, origin);
  }

  Term with(Role newRole) {
    return new Term(sql, h2, kind, precision, degree, newRole, origin);
  }

  Term with(Precision newPrecision, int newDegree) {
    return new Term(sql, h2, kind, newPrecision, newDegree, role, origin);
  }

  private static String filled(
      String pattern, List<Term> operands, Function<Term, String> spelling) {
    return Pattern.compile("\\$([0-9])")
        .matcher(pattern)
        .replaceAll(
            place ->
                Matcher.quoteReplacement(
                    spelling.apply(operands.get(Integer.parseInt(place.group(1)) - 1))));
  }
}

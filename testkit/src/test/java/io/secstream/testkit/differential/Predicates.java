package io.secstream.testkit.differential;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.secstream.protocol.internal.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Makes conditions. Their literals are values that occur, their neighbours, and ranges' ends. */
final class Predicates {
  private static final int MAX_LITERAL_DIGITS = 60;

  private final Formulas formulas;
  private final Dice dice;

  Predicates(Formulas formulas) {
    this.formulas = formulas;
    this.dice = formulas.dice();
  }

  Term of(int depth) {
    if (depth <= 0) {
      // Text with a delimiter is rare, but has rewrites and a scheme of its own.
      Optional<Term> split = dice.any(formulas.columns(), Predicates::isSplit);
      return test(split.filter(found -> dice.percent(15)).orElseGet(() -> formulas.any(0)));
    }
    Term first = of(dice.between(0, depth - 1));
    return switch (dice.between(0, 10)) {
      case 0, 1 -> flag("($1 AND $2)", first, of(depth - 1));
      case 2, 3, 4 -> flag("($1 OR $2)", first, of(depth - 1));
      case 5, 6 -> flag("(NOT $1)", of(depth - 1));
      case 7 ->
          flag("($1 IS " + dice.oneOf("", "NOT ") + dice.oneOf("TRUE)", "FALSE)", "NULL)"), first);
      case 8 ->
          dice.oneOf(
              flag("CASE WHEN $1 THEN $2 END", first, of(0)),
              flag("CASE WHEN $1 THEN $2 ELSE $3 END", first, of(0), of(0)),
              flag("COALESCE($1, $2)", first, formulas.constant(Kind.BOOLEAN)));
      default -> test(formulas.any(depth));
    };
  }

  /** An enum may be compared only with its own values, so text is never made up for one. */
  Term literalFor(Term subject) {
    Domain origin = subject.origin();
    if (origin != null && dice.percent(12) && LeakAudit.canaryFor(origin).isPresent()) {
      return Term.literal(LeakAudit.canaryFor(origin).get(), subject.kind());
    } else if (dice.percent(3)) {
      return Term.literal(Value.ofNull(), subject.kind());
    }
    List<Value> values =
        origin != null ? origin.values() : formulas.oracle().valuesOf(subject, formulas.table());
    if (values.isEmpty()) {
      return subject.kind() == Kind.TEXT
          ? Term.literal(Value.ofNull(), Kind.TEXT)
          : formulas.constant(subject.kind());
    }
    Value value = near(dice.pick(values));
    Term literal = Term.literal(value, subject.kind());
    // Beside a field that is a time, text is one too.
    return origin != null && value instanceof Value.Time && dice.percent(25)
        ? literal.spelled("'" + value.toText(formulas.timeline().zone()) + "'", literal.h2())
        : literal;
  }

  private Value near(Value value) {
    if (value instanceof Value.Decimal number) {
      BigDecimal written = number.value().setScale(9, RoundingMode.DOWN).stripTrailingZeros();
      BigDecimal step = BigDecimal.valueOf(dice.oneOf(1, -1), dice.oneOf(0, 0, 1, 2, 4, 10));
      return written.precision() - written.scale() > MAX_LITERAL_DIGITS
          ? Value.of(1)
          : new Value.Decimal(dice.percent(70) ? written : written.add(step));
    }
    return value instanceof Value.Time time && dice.percent(20)
        ? new Value.Time(time.epochMillis() + dice.oneOf(1, -1))
        : value;
  }

  private Term test(Term subject) {
    String not = dice.oneOf("", "", "NOT ");
    if (subject.kind() == Kind.BOOLEAN && dice.percent(60)) {
      return subject;
    } else if (subject.kind() == Kind.TEXT && dice.percent(isSplit(subject) ? 70 : 25)) {
      return dice.percent(60) ? like(subject, not) : hasToken(subject);
    }
    return switch (dice.between(0, 10)) {
      case 0 -> flag("($1 IS " + dice.oneOf("", "NOT ", "NOT ") + "NULL)", subject);
      case 1, 2 -> {
        List<Term> operands = new ArrayList<>(List.of(subject));
        operands.addAll(dice.several(1, 3, () -> partnerOf(subject)));
        // By its definition, since H2 converts a list of constants to one type.
        String anyEqual =
            IntStream.rangeClosed(2, operands.size())
                .mapToObj(place -> "$1 = $" + place)
                .collect(joining(" OR ", "(" + not + "(", "))"));
        yield Term.of(
            Kind.BOOLEAN,
            "($1 " + not + "IN (" + Term.places(2, operands.size()) + "))",
            anyEqual,
            operands);
      }
      case 3 ->
          flag(
              "($1 " + not + "BETWEEN $2 AND $3)", subject, partnerOf(subject), partnerOf(subject));
      case 4 -> flag("($1 IS " + not + "DISTINCT FROM $2)", subject, partnerOf(subject));
      default -> {
        String sign = dice.oneOf("=", "<>", "<>", "<", "<=", "<=", ">", ">=", ">=");
        yield flag(
            dice.percent(80) ? "($1 " + sign + " $2)" : "($2 " + sign + " $1)",
            subject,
            partnerOf(subject));
      }
    };
  }

  private Term partnerOf(Term subject) {
    Optional<Term> column =
        dice.any(
            formulas.columns(),
            other -> other.kind() == subject.kind() && other.origin() != null && dice.percent(8));
    return column.orElseGet(() -> literalFor(subject));
  }

  private Term like(Term subject, String not) {
    String sample = sampleOf(subject);
    int cut = dice.between(0, sample.length());
    if (isSplit(subject) && dice.percent(70)) {
      String delimiter = delimiterOf(subject);
      cut = dice.oneOf(sample.indexOf(delimiter), sample.lastIndexOf(delimiter));
      cut = Math.min(sample.length(), cut + delimiter.length() + dice.oneOf(0, 0, 1, 4));
    }
    boolean escapes = dice.percent(25);
    UnaryOperator<String> quoted = text -> escapes ? text.replaceAll("[%_]", "!$0") : text;
    String head = quoted.apply(sample.substring(0, cut));
    String tail = quoted.apply(sample.substring(cut));
    String pattern =
        dice.oneOf(head + "%", head + "%", head + "%", "%" + tail, head + tail, head + "_%", "%a%");
    return Term.of(
        Kind.BOOLEAN,
        "($1 " + not + "LIKE $2" + (escapes ? " ESCAPE '!')" : ")"),
        "($1 " + not + "LIKE $2 ESCAPE '" + (escapes ? "!')" : "')"),
        List.of(subject, Term.text(pattern)));
  }

  private Term hasToken(Term subject) {
    String delimiter = delimiterOf(subject);
    List<String> tokens = List.of(sampleOf(subject).split(delimiter, -1));
    String token = dice.any(tokens, each -> !each.isEmpty()).orElse("elm");
    return Term.of(
        Kind.BOOLEAN,
        "HAS_TOKEN($1, $2)",
        "(LOCATE($3 || $2 || $3, $3 || $1 || $3) > 0)",
        List.of(subject, Term.text(token), Term.text(delimiter)));
  }

  private String sampleOf(Term text) {
    List<Value> values = formulas.oracle().valuesOf(text, formulas.table());
    return values.isEmpty() ? "elm" : ((Value.Text) dice.pick(values)).value();
  }

  static boolean isSplit(Term text) {
    return text.origin() != null && !text.origin().field().delimiter().isEmpty();
  }

  private static String delimiterOf(Term text) {
    return isSplit(text) ? requireNonNull(text.origin()).field().delimiter() : " ";
  }

  private static Term flag(String pattern, Term... operands) {
    return Term.of(Kind.BOOLEAN, pattern, operands);
  }
}

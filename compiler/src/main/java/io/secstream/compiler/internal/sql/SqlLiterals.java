package io.secstream.compiler.internal.sql;

import static io.secstream.protocol.internal.expr.Expr.Literal.NULL;

import io.secstream.protocol.internal.expr.Expr;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;

/** Reads the constants of SQL. */
final class SqlLiterals {
  private static final int MAX_DIGITS = 100;
  private static final DateTimeFormatter TIMES =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendOffsetId()
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private SqlLiterals() {}

  static Expr read(SqlLiteral literal, ZoneId zone, QueryText text) {
    if (literal instanceof SqlNumericLiteral) {
      BigDecimal number = literal.getValueAs(BigDecimal.class);
      if (number.precision() > MAX_DIGITS || Math.abs((long) number.scale()) > MAX_DIGITS) {
        throw text.problem(literal, "a number may have at most " + MAX_DIGITS + " digits");
      }
      return Expr.literal(number.setScale(Math.max(0, number.scale())));
    } else if (literal instanceof SqlCharStringLiteral) {
      // Text from files is composed too.
      return Expr.literal(
          Normalizer.normalize(literal.getValueAs(String.class), Normalizer.Form.NFC));
    } else if (literal instanceof SqlUnknownLiteral typed
        && List.of("DATE", "TIMESTAMP").contains(typed.tag)) {
      return time(typed.getValue(), zone, literal, text);
    } else if (literal.getValue() == null) {
      return NULL;
    } else if (literal.getValue() instanceof Boolean flag) {
      return Expr.literal(flag);
    }
    throw text.unsupported(
        literal,
        "this kind of constant",
        "write a number, 'text', TRUE, FALSE, NULL or TIMESTAMP '2025-01-06 17:00:00'");
  }

  /** A time that names no offset is on the app's wall clock. */
  static Expr time(String written, ZoneId zone, SqlNode place, QueryText text) {
    try {
      TemporalAccessor parts = TIMES.parse(written.strip().replaceFirst(" ", "T"));
      LocalDateTime wall =
          LocalDate.from(parts)
              .atTime(
                  Objects.requireNonNullElse(
                      parts.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
      return Expr.literal(
          wall.atZone(
                  Objects.<ZoneId>requireNonNullElse(parts.query(TemporalQueries.offset()), zone))
              .toInstant());
    } catch (DateTimeException | IllegalArgumentException e) {
      throw text.problem(
          place, "'" + written + "' is not a time; write one such as '2025-01-06 17:00:00'");
    }
  }
}

package io.secstream.compiler.internal.sql;

import io.secstream.compiler.internal.logical.WindowSizes;
import io.secstream.protocol.internal.window.CalendarWindows;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.window.Windows;
import java.time.Duration;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlNode;

/** Reads intervals, and the units of time that functions name. */
final class Intervals {
  private static final String MEND = "write one such as INTERVAL '5' MINUTE";
  private static final Set<TimeUnit> FIXED_UNITS =
      EnumSet.of(TimeUnit.DAY, TimeUnit.HOUR, TimeUnit.MINUTE, TimeUnit.SECOND);
  private static final Map<String, Integer> MONTHS = Map.of("MONTH", 1, "QUARTER", 3, "YEAR", 12);
  private static final Pattern COUNT = Pattern.compile("[1-9][0-9]{0,2}");
  private static final int DAYS_IN_WEEK = 7;

  /** Calcite would drop these digits without a word. */
  private static final Pattern BELOW_MILLISECOND = Pattern.compile("\\.[0-9]{3}0*[1-9]");

  private Intervals() {}

  /** Tumbling windows of this size, which may be in weeks, months, quarters or years. */
  static Windowing windows(SqlNode node, ZoneId zone, QueryText text) {
    SqlIntervalLiteral.IntervalValue interval = valueOf(node, text);
    String unit = unitOf(interval.getIntervalQualifier());
    if (!MONTHS.containsKey(unit) && !unit.equals("WEEK")) {
      return new Windows(size(node, text), zone);
    }
    if (interval.getSign() < 0 || !COUNT.matcher(interval.getIntervalLiteral()).matches()) {
      throw text.problem(
          node, "a window in " + unit + " must have a whole number of them, from 1 to 999");
    }
    int count = Integer.parseInt(interval.getIntervalLiteral());
    return new CalendarWindows(
        count * MONTHS.getOrDefault(unit, 0), unit.equals("WEEK") ? count * DAYS_IN_WEEK : 0, zone);
  }

  /** A fixed length of time. */
  static Duration size(SqlNode node, QueryText text) {
    SqlIntervalLiteral.IntervalValue interval = valueOf(node, text);
    SqlIntervalQualifier unit = interval.getIntervalQualifier();
    if (unit.timeFrameName != null || !FIXED_UNITS.contains(unit.getStartUnit())) {
      throw text.unsupported(
          node, "an interval in " + unitOf(unit) + " here", "use DAY, HOUR, MINUTE or SECOND");
    }
    int[] parts;
    try {
      parts =
          unit.evaluateIntervalLiteral(
              interval.getIntervalLiteral(), node.getParserPosition(), RelDataTypeSystem.DEFAULT);
    } catch (CalciteContextException e) {
      throw text.problem(e, MEND);
    }
    Duration size =
        Duration.ofDays(parts[1])
            .plusHours(parts[2])
            .plusMinutes(parts[3])
            .plusSeconds(parts[4])
            .plusMillis(parts[5])
            .multipliedBy((long) parts[0] * interval.getSign());
    if (!WindowSizes.allows(size)
        || BELOW_MILLISECOND.matcher(interval.getIntervalLiteral()).find()) {
      throw text.problem(node, "an interval must be " + WindowSizes.RULE);
    }
    return size;
  }

  /** The unit in capitals. One that is also a name of the app comes as a time frame's name. */
  static String unitOf(SqlIntervalQualifier unit) {
    return Objects.requireNonNullElseGet(unit.timeFrameName, () -> unit.getStartUnit().name())
        .toUpperCase(Locale.ROOT);
  }

  private static SqlIntervalLiteral.IntervalValue valueOf(SqlNode node, QueryText text) {
    if (!(node instanceof SqlIntervalLiteral literal)) {
      throw text.problem(node, "a window's size must be an interval in quotes; " + MEND);
    }
    return literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
  }
}

package io.secstream.compiler.internal.sql;

import io.secstream.compiler.internal.logical.WindowSizes;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlNode;

/** Reads a window's size. */
final class Intervals {
  private static final String MEND = "write one such as INTERVAL '5' MINUTE";
  private static final Set<TimeUnit> FIXED_UNITS =
      EnumSet.of(TimeUnit.DAY, TimeUnit.HOUR, TimeUnit.MINUTE, TimeUnit.SECOND);

  /** Calcite would drop these digits without a word. */
  private static final Pattern BELOW_MILLISECOND = Pattern.compile("\\.[0-9]{3}0*[1-9]");

  private Intervals() {}

  static Duration size(SqlNode node, QueryText text) {
    if (!(node instanceof SqlIntervalLiteral literal)) {
      throw text.problem(node, "a window's size must be an interval in quotes; " + MEND);
    }
    var interval = literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
    SqlIntervalQualifier unit = interval.getIntervalQualifier();
    if (unit.timeFrameName != null || !FIXED_UNITS.contains(unit.getStartUnit())) {
      String name = Objects.requireNonNullElse(unit.timeFrameName, unit.getStartUnit().name());
      throw text.unsupported(
          node, "a window measured in " + name, "use DAY, HOUR, MINUTE or SECOND");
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
      throw text.problem(node, "a window's size must be " + WindowSizes.RULE);
    }
    return size;
  }
}

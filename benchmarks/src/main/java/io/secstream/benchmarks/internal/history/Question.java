package io.secstream.benchmarks.internal.history;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.Function;

/** What is asked of the readings. Each range leaves out only the first and the last hour. */
enum Question {
  SUM("SELECT SUM(watts), COUNT(*) FROM readings WHERE %s", true),
  SUM_BY_METER("SELECT meter, SUM(watts) FROM readings WHERE %s GROUP BY meter", true),
  /** Its range begins and ends inside a pane. */
  SUM_TO_THE_MINUTE("SELECT SUM(watts), COUNT(*) FROM readings WHERE %s", true),
  MIN_MAX("SELECT MIN(volts), MAX(celsius) FROM readings WHERE %s", true),
  EQUALITY("SELECT SUM(watts) FROM readings WHERE %s AND volts = 230", false),
  OPE_RANGE("SELECT SUM(watts) FROM readings WHERE %s AND volts >= 254", false),
  MOPE_RANGE("SELECT SUM(watts) FROM readings WHERE %s AND celsius >= 44", false),
  OPEN_ALL("SELECT MAX(watts) FROM readings WHERE %s", false);

  private final String sql;
  private final boolean quick;

  Question(String sql, boolean quick) {
    this.sql = sql;
    this.quick = quick;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether its work hardly grows with the readings. */
  boolean isQuick() {
    return quick;
  }

  /** Over so many readings, with times written as a database wants them. */
  String sql(int readings, Function<Instant, String> literal) {
    Duration margin = Duration.ofMinutes(this == SUM_TO_THE_MINUTE ? 77 : 60);
    Instant from = Reading.number(0).time().plus(margin);
    Instant until = Reading.number(readings).time().truncatedTo(ChronoUnit.HOURS).minus(margin);
    return sql.formatted("ts >= " + literal.apply(from) + " AND ts < " + literal.apply(until));
  }
}

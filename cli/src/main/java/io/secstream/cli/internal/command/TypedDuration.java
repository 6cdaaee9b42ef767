package io.secstream.cli.internal.command;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads a span of time from the command line, as an app file writes one. */
public final class TypedDuration {
  private static final Pattern SPAN = Pattern.compile("([0-9]{1,9}) ?(ms|s|m|h|d)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms",
          ChronoUnit.MILLIS,
          "s",
          ChronoUnit.SECONDS,
          "m",
          ChronoUnit.MINUTES,
          "h",
          ChronoUnit.HOURS,
          "d",
          ChronoUnit.DAYS);

  private TypedDuration() {}

  public static Duration parse(String text) {
    Matcher parts = SPAN.matcher(text);
    if (!parts.matches()) {
      throw new CommandLine.TypeConversionException(
          "'" + text + "' is no span of time; write it as 30s, 15m, 12h or 7d");
    }
    return Duration.of(Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2))));
  }
}

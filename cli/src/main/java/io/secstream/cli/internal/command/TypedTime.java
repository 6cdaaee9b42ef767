package io.secstream.cli.internal.command;

import io.secstream.cli.internal.terminal.UsageException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import org.slf4j.LoggerFactory;

/** Reads the time after an option such as {@code --from}. */
public final class TypedTime {
  private TypedTime() {}

  /** A date or time that names no zone is in the given one. */
  public static Instant parse(String option, String text, ZoneId zone) {
    try {
      if (text.matches("\\d{4}-\\d\\d-\\d\\d")) {
        return LocalDate.parse(text).atStartOfDay(zone).toInstant();
      }
      if (text.matches("\\d{4}-.*")) {
        return ZonedDateTime.parse(
                text.replace(' ', 'T'), DateTimeFormatter.ISO_DATE_TIME.withZone(zone))
            .toInstant();
      }
    } catch (DateTimeParseException e) {
      LoggerFactory.getLogger(TypedTime.class).debug("{} is refused", option, e);
    }
    throw new UsageException(
        option + " cannot read '" + text + "'; write it as 2025-04-01 or 2025-04-01T06:00Z");
  }
}

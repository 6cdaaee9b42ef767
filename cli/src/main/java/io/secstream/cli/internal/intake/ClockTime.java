package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/** What a clock showed. Around a change of the clocks, that is not yet an instant. */
record ClockTime(LocalDateTime local, ZoneId zone) {
  /** Says at which offset a time is meant that the clocks pass twice. */
  interface Arbiter {
    /** Null if that is not known. */
    @Nullable ZoneOffset offsetIn(ZoneOffsetTransition change);
  }

  static ClockTime ofEpochMillis(long epochMillis) {
    return new ClockTime(
        LocalDateTime.ofInstant(Instant.ofEpochMilli(epochMillis), ZoneOffset.UTC), ZoneOffset.UTC);
  }

  /** The change of the clocks that skips or repeats this time; null if there is none. */
  @Nullable ZoneOffsetTransition change() {
    return zone instanceof ZoneOffset ? null : zone.getRules().getTransition(local);
  }

  /** Throws {@link io.secstream.schema.InvalidReadingException} if it is not one instant. */
  Value placed(String cell, Arbiter arbiter) {
    ZoneOffsetTransition change = change();
    if (change == null) {
      return new Value.Time(local.atZone(zone).toInstant().toEpochMilli());
    }
    ZoneOffset offset = arbiter.offsetIn(change);
    if (offset == null) {
      throw Cells.invalid(cell, describe(change));
    }
    return new Value.Time(local.toInstant(offset).toEpochMilli());
  }

  private String describe(ZoneOffsetTransition change) {
    String cause =
        change.isGap()
            ? "does not exist in %s, where the clocks skip it; if its clock keeps no summer time, set the app's `timezone` to %s. Otherwise"
                .formatted(zone, change.getOffsetBefore())
            : "occurs twice in %s, where the clocks go back, and the order of the rows does not tell which is meant;"
                .formatted(zone);
    return "%s add its offset, %s or %s, or set the field's `clock_change` to before or after"
        .formatted(cause, change.getOffsetBefore(), change.getOffsetAfter());
  }
}

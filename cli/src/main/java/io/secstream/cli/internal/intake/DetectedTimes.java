package io.secstream.cli.internal.intake;

import io.secstream.cli.internal.intake.TimesOfDay.Clock;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;

/** A column of times with no format: dates with a time of day, or numbers since 1970. */
final class DetectedTimes implements TimeSpelling {
  private final String field;
  private final ZoneId zone;
  private final EpochTimes epochs = new EpochTimes();

  /** Dates of another style come from another source, so they say nothing of each other. */
  private final Map<WrittenDate.Style, DateOrderVote> votes = new LinkedHashMap<>();

  private long dateCount;
  private long twelveHourCount;
  private boolean hasTwentyFourHours;

  DetectedTimes(String field, ZoneId zone) {
    this.field = field;
    this.zone = zone;
  }

  @Override
  public boolean resembles(String cell) {
    if (Numerals.isNumeral(cell)) {
      return true;
    }
    DatedText text = DatedText.parse(cell);
    return text != null && TimesOfDay.canFollowDate(text.rest());
  }

  @Override
  public void observe(String cell, long line) {
    BigDecimal number = Numerals.parse(cell);
    if (number != null) {
      epochs.observe(cell, number, line);
      return;
    }
    DatedText text = DatedText.parse(cell);
    if (text == null) {
      return;
    }
    dateCount++;
    Clock clock = TimesOfDay.clockOf(text.rest());
    twelveHourCount += clock == Clock.TWELVE_HOURS ? 1 : 0;
    hasTwentyFourHours |= clock == Clock.TWENTY_FOUR_HOURS;
    WrittenDate.Style style = text.date().style();
    if (style.orders().size() > 1) {
      DateOrderVote vote = votes.computeIfAbsent(style, DateOrderVote::new);
      // A damaged cell, which is rejected anyway, must not decide for the others.
      if (clock != Clock.MALFORMED) {
        vote.observe(text.date(), clock, cell, line);
      }
    }
  }

  @Override
  public void settle(String file) {
    for (DateOrderVote vote : votes.values()) {
      DateOrderVote.Doubt doubt = vote.settle();
      // A few strays among other times cost only their own rows.
      if (doubt != null && vote.count() * 2 > dateCount + epochs.count()) {
        throw doubt.example().refusal(file, field, doubt.problem());
      }
    }
    epochs.settle(file, field, dateCount);
  }

  @Override
  public ClockTime readClock(String cell) {
    BigDecimal number = Numerals.parse(cell);
    if (number != null) {
      return ClockTime.ofEpochMillis(epochs.epochMillis(cell, number));
    }
    DatedText text = DatedText.parse(cell);
    if (text == null) {
      throw Cells.invalid(
          cell, "is not a time like 2024-05-01T10:00:00Z; correct it, or set the field's `format`");
    }
    if (twelveHourCount * 2 > dateCount
        && !hasTwentyFourHours
        && TimesOfDay.clockOf(text.rest()) == Clock.EITHER) {
      throw Cells.invalid(cell, "lacks the AM or PM that the rest of its column has; add it");
    }
    return TimesOfDay.read(cell, dateOf(text.date(), cell), text.rest(), zone);
  }

  private LocalDate dateOf(WrittenDate written, String cell) {
    DateOrderVote vote = votes.get(written.style());
    if (vote != null && written.isReal()) {
      return vote.read(written, cell);
    }
    LocalDate date = written.in(written.style().orders().get(0));
    if (date == null) {
      throw Cells.invalid(cell, written.whyUnreal());
    }
    return date;
  }
}

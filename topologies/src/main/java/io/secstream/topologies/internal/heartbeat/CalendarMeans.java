package io.secstream.topologies.internal.heartbeat;

import static java.time.ZoneOffset.UTC;

import io.secstream.api.Context;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps the mean pulse of the day, week, month and year, and reports them on request and at the end
 * of each day. A reading is added to its day alone, and a day to the longer periods when it closes.
 * So a reading that is ahead of the watermark cannot get into an earlier day's report.
 */
abstract class CalendarMeans extends SecVertex {
  private static final List<String> SUMS = List.of("bpm", "pulses");

  abstract boolean isRequest(SecTuple reading);

  /** Emits the means, which are in the order of {@link Period}. */
  abstract void report(Context context, String cause, List<SecField> means);

  @Override
  public Duration timeStep() {
    return Duration.ofMinutes(1);
  }

  @Override
  public void execute(SecTuple reading, Context context) {
    LocalDate today = LocalDate.ofInstant(context.time(), UTC);
    if (openDay(context, "pulses", today).isEmpty()) {
      for (Period period : Period.values()) {
        context.setTimer(midnight(period.end(today)));
      }
    }
    for (String sum : SUMS) {
      State total = openDay(context, sum, today);
      total.set(SecOper.add(total.get(), reading.field(sum)));
    }
    if (isRequest(reading)) {
      report(context, "request", means(context, today));
    }
  }

  @Override
  public void onTimer(Context context) {
    LocalDate today = LocalDate.ofInstant(context.time(), UTC);
    LocalDate yesterday = today.minusDays(1);
    if (!openDay(context, "pulses", yesterday).isEmpty()) {
      report(context, "day_end", means(context, yesterday));
    }
    for (String sum : SUMS) {
      State day = openDay(context, sum, yesterday);
      for (Period period : Period.values()) {
        State closed = closedDays(context, sum, period, yesterday);
        if (period.end(yesterday).equals(today)) {
          closed.clear();
        } else {
          closed.set(SecOper.add(closed.get(), day.get()));
        }
      }
      day.clear();
    }
  }

  /** The counts are public, so each mean stays one sum until the trusted tier divides it. */
  private static List<SecField> means(Context context, LocalDate day) {
    return Stream.of(Period.values())
        .map(
            period ->
                SecOper.divide(
                    total(context, "bpm", period, day), total(context, "pulses", period, day)))
        .toList();
  }

  /** From the start of the period to this day. */
  private static SecField total(Context context, String sum, Period period, LocalDate day) {
    return period
        .start(day)
        .datesUntil(day.plusDays(1))
        .map(each -> openDay(context, sum, each).get())
        .reduce(closedDays(context, sum, period, day).get(), SecOper::add);
  }

  private static State openDay(Context context, String sum, LocalDate day) {
    return context.state(sum, midnight(day));
  }

  private static State closedDays(Context context, String sum, Period period, LocalDate day) {
    return context.state(sum + " of the " + period, midnight(period.start(day)));
  }

  private static Instant midnight(LocalDate day) {
    return day.atStartOfDay().toInstant(UTC);
  }
}

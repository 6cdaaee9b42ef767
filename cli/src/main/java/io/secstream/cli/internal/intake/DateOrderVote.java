package io.secstream.cli.internal.intake;

import static io.secstream.cli.internal.intake.DateOrder.DAY_FIRST;
import static io.secstream.cli.internal.intake.DateOrder.MONTH_FIRST;
import static io.secstream.cli.internal.intake.DateOrder.YEAR_FIRST;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the order of a column's dates of one style. Only dates that are impossible in an order
 * count against it. How close the dates would lie proves nothing: twelve days of January are also
 * the first days of twelve months.
 */
final class DateOrderVote {
  /** A first number with more values than this is no year. */
  private static final int MOST_YEARS = 20;

  private static final int VOTES_AGAINST_ONE_TYPO = 3;
  private static final int VOTES_AGAINST_EACH_TYPO = 100;

  private final WrittenDate.Style style;
  private final Map<WrittenDate, Tally> dates = new LinkedHashMap<>();
  private boolean startsWithOneDigit;
  private boolean hasTwelveHourClock;
  private DateOrder order = DAY_FIRST;
  private @Nullable Doubt doubt;

  /** Why the order is not known, told of one cell. */
  record Doubt(Tally example, String problem) {}

  DateOrderVote(WrittenDate.Style style) {
    this.style = style;
  }

  void observe(WrittenDate date, TimesOfDay.Clock clock, String cell, long line) {
    if (dates.containsKey(date) || date.isReal()) {
      dates.computeIfAbsent(date, unused -> new Tally()).add(cell, line);
      startsWithOneDigit |= cell.startsWith(style.mark(), 1);
      hasTwelveHourClock |= clock == TimesOfDay.Clock.TWELVE_HOURS;
    }
  }

  long count() {
    return count(date -> true);
  }

  /** Returns null if one order has won. */
  @Nullable Doubt settle() {
    List<DateOrder> ranked = new ArrayList<>(style.orders());
    if (startsWithOneDigit
        || dates.keySet().stream().map(WrittenDate::first).distinct().count() > MOST_YEARS) {
      ranked.remove(YEAR_FIRST);
    }
    ranked.sort(Comparator.comparingLong(each -> count(date -> date.in(each) == null)));
    order = ranked.get(0);
    List<DateOrder> open =
        ranked.stream().filter(rival -> rival == order || !isRuledOut(rival)).toList();
    if (open.size() > 1) {
      doubt = new Doubt(exampleOf(open), describe(open));
    }
    return doubt;
  }

  /** Throws {@link io.secstream.schema.InvalidReadingException} with the cause and the mend. */
  LocalDate read(WrittenDate written, String cell) {
    if (doubt != null) {
      throw Cells.invalid(cell, "is not written like the rest of its column, and " + doubt.problem);
    }
    LocalDate date = written.in(order);
    if (date == null) {
      throw Cells.invalid(
          cell,
          "is no real date with the %s first, as its column has it; correct it"
              .formatted(order.first()));
    }
    return date;
  }

  private boolean isRuledOut(DateOrder rival) {
    long votes = count(date -> fitsOnly(date, order, rival));
    long typos = count(date -> fitsOnly(date, rival, order));
    if (typos > 0) {
      return votes >= (typos == 1 ? VOTES_AGAINST_ONE_TYPO : typos * VOTES_AGAINST_EACH_TYPO);
    }
    // No country puts points in a date that starts with the month.
    boolean againstCustom =
        rival == MONTH_FIRST && style.mark().startsWith(".") && !hasTwelveHourClock;
    return votes > 0 || againstCustom || count(date -> differs(date, rival)) == 0;
  }

  private Tally exampleOf(List<DateOrder> open) {
    DateOrder rival = open.get(1);
    Tally conflicting = first(date -> fitsOnly(date, rival, order));
    return conflicting.count() > 0 ? conflicting : first(date -> differs(date, rival));
  }

  private String describe(List<DateOrder> open) {
    DateOrder rival = open.get(1);
    Tally other = first(date -> fitsOnly(date, order, rival));
    String formats =
        open.stream()
            .sorted()
            .map(each -> "'%s' for the %s first".formatted(each.patternFor(style), each.first()))
            .collect(Collectors.joining(" or "));
    if (other.count() > 0) {
      return ("has the %s first, but %s on line %d has the %s first; write all dates alike, or set"
              + " the field's `format` to %s")
          .formatted(
              rival.first(), Cells.quoted(other.cell()), other.line(), order.first(), formats);
    }
    return "may start with the %s, and no other date tells which; set the field's `format` to %s"
        .formatted(
            open.stream().sorted().map(DateOrder::first).collect(Collectors.joining(" or the ")),
            formats);
  }

  private static boolean fitsOnly(WrittenDate date, DateOrder one, DateOrder notOther) {
    return date.in(one) != null && date.in(notOther) == null;
  }

  private boolean differs(WrittenDate date, DateOrder rival) {
    LocalDate other = date.in(rival);
    return other != null && !other.equals(date.in(order));
  }

  private long count(Predicate<WrittenDate> which) {
    return dates.entrySet().stream()
        .filter(entry -> which.test(entry.getKey()))
        .mapToLong(entry -> entry.getValue().count())
        .sum();
  }

  private Tally first(Predicate<WrittenDate> which) {
    return dates.keySet().stream().filter(which).findFirst().map(dates::get).orElseGet(Tally::new);
  }
}

package io.secstream.cli.internal.draft;

import io.secstream.cli.internal.intake.CellKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The columns that together hold a sample's event time.
 *
 * @param format the pattern that joins a year, a month and so on; else empty
 */
record TimeColumns(List<ColumnProfile> columns, Optional<String> format) {
  private static final Pattern TIME_NAME =
      Pattern.compile(
          "t|(.*_)?(ts|time|timestamp|datetime|date|epoch|unix|unixtime|utc|when)(_.*)?|.*_at"
              + "|zeit|zeitstempel|zeitpunkt|datum|fecha|horodatage");
  private static final Pattern EVENT_TIME_NAME =
      Pattern.compile("(event_?)?(ts|time|time_?stamp|date_?time|date)(_utc)?");
  private static final Pattern CLOCK_NAME = Pattern.compile("time|zeit|uhrzeit|heure|hora|ora");
  private static final List<String> PART_NAMES =
      List.of("year", "month", "day", "hour", "minute", "second");
  private static final List<String> PART_PATTERNS = List.of("yyyy", "M", "d", "H", "m", "s");
  private static final int PARTS_OF_A_DATE = 3;

  /** Takes the surest kind of evidence first. */
  static Optional<TimeColumns> among(List<ColumnProfile> all) {
    List<ColumnProfile> likeliestFirst =
        all.stream()
            .sorted(
                Comparator.comparing((ColumnProfile it) -> !it.isMostlyFilled())
                    .thenComparing(it -> !it.isNamed(EVENT_TIME_NAME))
                    .thenComparing(it -> !it.isNamed(TIME_NAME)))
            .toList();
    return first(likeliestFirst, it -> it.holdsDates() && it.hasAny(CellKind.DATE_AND_TIME))
        .filter(time -> !isBesideEpochs(time, all))
        .or(() -> first(likeliestFirst, TimeColumns::holdsEpochs))
        .or(() -> dateAndClock(likeliestFirst))
        .or(() -> parts(all))
        .or(() -> first(likeliestFirst, ColumnProfile::holdsDates))
        .or(() -> first(likeliestFirst, TimeColumns::holdsUnnamedEpochs))
        .or(() -> first(likeliestFirst, TimeColumns::isTimeByNameAlone));
  }

  boolean lackTimeOfDay() {
    ColumnProfile first = columns.get(0);
    return format.isPresent()
        ? columns.size() == PARTS_OF_A_DATE
        : columns.size() == 1 && first.holdsDates() && !first.hasAny(CellKind.DATE_AND_TIME);
  }

  /** Whether a column that is not the event time should be a timestamp too. */
  static boolean holdsTimes(ColumnProfile column) {
    return column.holdsDates() || holdsEpochs(column);
  }

  /** A column named ts is likelier the event time than one named installed. */
  private static boolean isBesideEpochs(TimeColumns time, List<ColumnProfile> all) {
    return !time.columns().get(0).isNamed(EVENT_TIME_NAME)
        && all.stream().anyMatch(it -> holdsEpochs(it) && it.isNamed(EVENT_TIME_NAME));
  }

  private static boolean holdsEpochs(ColumnProfile column) {
    return column.holds(CellKind.EPOCH) && column.isNamed(TIME_NAME);
  }

  private static boolean holdsUnnamedEpochs(ColumnProfile column) {
    return column.holds(CellKind.EPOCH) && !DeviceColumn.isNamedAsLabel(column);
  }

  /** The reader's message then says which {@code format} it needs, if any. */
  private static boolean isTimeByNameAlone(ColumnProfile column) {
    return column.hasValues()
        && column.isNamed(EVENT_TIME_NAME)
        && !column.holds(CellKind::isClock);
  }

  private static Optional<TimeColumns> first(
      List<ColumnProfile> columns, Predicate<ColumnProfile> test) {
    return columns.stream()
        .filter(test)
        .findFirst()
        .map(column -> new TimeColumns(List.of(column), Optional.empty()));
  }

  private static Optional<TimeColumns> dateAndClock(List<ColumnProfile> columns) {
    return columns.stream()
        .filter(it -> it.holdsDates() || (it.hasValues() && it.name().equals("date")))
        .filter(it -> !holdsClocks(it))
        .findFirst()
        .flatMap(
            date ->
                columns.stream()
                    .filter(it -> holdsClocks(it))
                    .min(Comparator.comparingInt(it -> distance(date, it)))
                    .map(clock -> new TimeColumns(List.of(date, clock), Optional.empty())));
  }

  /** Where every cell could be a date too, the name decides. */
  private static boolean holdsClocks(ColumnProfile column) {
    return column.holds(CellKind::isClock) && (!column.holdsDates() || column.isNamed(CLOCK_NAME));
  }

  /** Of two neighbours, the one after the date is nearer. */
  private static int distance(ColumnProfile date, ColumnProfile clock) {
    return Math.abs(2 * (clock.column().number() - date.column().number()) - 1);
  }

  private static Optional<TimeColumns> parts(List<ColumnProfile> all) {
    List<ColumnProfile> parts = new ArrayList<>();
    for (String name : PART_NAMES) {
      Optional<ColumnProfile> part =
          all.stream()
              .filter(it -> it.name().equals(name) && it.holds(CellKind::isNumber))
              .findFirst();
      if (part.isEmpty()) {
        break;
      }
      parts.add(part.get());
    }
    String format = String.join(" ", PART_PATTERNS.subList(0, parts.size()));
    return parts.size() < PARTS_OF_A_DATE
        ? Optional.empty()
        : Optional.of(new TimeColumns(parts, Optional.of(format)));
  }
}

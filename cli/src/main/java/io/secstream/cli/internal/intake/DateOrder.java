package io.secstream.cli.internal.intake;

/** Which of a date's three numbers comes first. */
enum DateOrder {
  DAY_FIRST("day", "d/M/y"),
  MONTH_FIRST("month", "M/d/y"),
  YEAR_FIRST("year", "y/M/d");

  private final String first;
  private final String pattern;

  DateOrder(String first, String pattern) {
    this.first = first;
    this.pattern = pattern;
  }

  String first() {
    return first;
  }

  /** The {@code format} that reads dates of a style in this order. */
  String patternFor(WrittenDate.Style style) {
    return pattern.replace("/", style.mark()).replace("y", style.shortYear() ? "yy" : "yyyy");
  }
}

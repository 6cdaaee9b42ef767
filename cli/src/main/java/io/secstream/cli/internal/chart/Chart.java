package io.secstream.cli.internal.chart;

import java.math.BigDecimal;
import java.util.List;

/** What one picture shows. */
public sealed interface Chart {
  String title();

  /** What the picture leaves out, or nothing. */
  String note();

  record Point(long timeMillis, BigDecimal value) {}

  /** {@code joined} is whether a line may run through the points, which are in order of time. */
  record Series(String label, int colour, List<Point> points, boolean joined) {}

  /** Something that happened at a time. */
  record Mark(long timeMillis, String label) {}

  record Bar(String label, BigDecimal value) {}

  record OverTime(String title, String note, List<Series> series) implements Chart {}

  record Bars(String title, String note, List<Bar> bars) implements Chart {}
}

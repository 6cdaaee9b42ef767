package io.secstream.cli.internal.chart;

import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.terminal.Counted;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes a chart of each amount in one query's or vertex's rows, in bounded memory: a line for each
 * group over time or, if all rows are of one window, bars.
 */
public final class ResultCharts {
  /** As many as there are colours that can be told apart. */
  public static final int MOST_SERIES = 8;

  private static final int MOST_BARS = 12;
  private static final int MOST_CHARTS = 4;
  private static final Comparator<Chart.Bar> BY_VALUE = Comparator.comparing(Chart.Bar::value);

  private static final class Amount {
    final Map<String, ThinnedSeries> series = new TreeMap<>();
    final Queue<Chart.Bar> greatest = new PriorityQueue<>(BY_VALUE);
    boolean hasMoreSeries;
    long rows;
    long tooLarge;

    void add(String group, Chart.Point point) {
      if (!Float.isFinite(point.value().floatValue())) {
        tooLarge++;
        return;
      }
      rows++;
      if (series.size() < MOST_SERIES || series.containsKey(group)) {
        series.computeIfAbsent(group, absent -> new ThinnedSeries()).add(point);
      } else {
        hasMoreSeries = true;
      }
      greatest.add(new Chart.Bar(group, point.value()));
      if (greatest.size() > MOST_BARS) {
        greatest.remove();
      }
    }

    Chart overTime(String title) {
      List<Chart.Series> lines = new ArrayList<>();
      series.forEach((group, points) -> lines.add(points.toSeries(group, lines.size())));
      return new Chart.OverTime(
          title,
          note(hasMoreSeries ? "Only the first " + MOST_SERIES + " groups are drawn." : ""),
          lines);
    }

    Chart bars(String title) {
      return new Chart.Bars(
          title,
          note(
              rows > MOST_BARS
                  ? "The greatest " + MOST_BARS + " of " + Counted.of(rows, "row") + "."
                  : ""),
          greatest.stream().sorted(BY_VALUE.reversed().thenComparing(Chart.Bar::label)).toList());
    }

    private String note(String choice) {
      return tooLarge == 0
          ? choice
          : (choice + " Too large to draw: " + Counted.of(tooLarge, "number") + ".").strip();
    }
  }

  private final List<String> columns;
  private final Set<String> groupColumns;
  private final boolean hasCombiner;
  private final ZoneId zone;
  private final Map<Integer, Amount> amounts = new TreeMap<>();
  private @Nullable Long firstWindow;
  private boolean hasSeveralWindows;

  public ResultCharts(Plan plan, String node) {
    columns = requireNonNull(plan.resultColumns().get(node));
    groupColumns = GroupColumns.of(plan, node);
    hasCombiner =
        plan.nodes().stream()
            .anyMatch(
                each ->
                    each.name().equals(node)
                        && each instanceof Operator.OpenRows rows
                        && rows.combine());
    zone = plan.timezone();
  }

  /** Takes the last revision of each row, window by window. */
  public void add(Result row) {
    long window = row.windowStartMillis();
    firstWindow = Objects.requireNonNullElse(firstWindow, window);
    hasSeveralWindows |= firstWindow != window;
    String group = groupOf(row);
    for (int column = 0; column < row.values().size(); column++) {
      if (row.values().get(column) instanceof Value.Decimal number && !namesGroup(row, column)) {
        amounts
            .computeIfAbsent(column, absent -> new Amount())
            .add(group, new Chart.Point(window, number.value()));
      }
    }
  }

  /** Of the last few amounts, which in most queries matter most. */
  public List<Chart> charts() {
    return amounts.entrySet().stream()
        .skip(Math.max(0, amounts.size() - MOST_CHARTS))
        .filter(each -> each.getValue().rows > 0)
        .map(
            each ->
                hasSeveralWindows
                    ? each.getValue().overTime(columns.get(each.getKey()))
                    : each.getValue().bars(columns.get(each.getKey())))
        .toList();
  }

  /** Only a combiner's code knows its key's columns, so those are found by their values. */
  private boolean namesGroup(Result row, int column) {
    return groupColumns.contains(columns.get(column))
        || (hasCombiner
            && column < row.key().size()
            && row.key().get(column).equals(row.values().get(column)));
  }

  private String groupOf(Result row) {
    List<Value> values = row.values();
    StringJoiner group = new StringJoiner(", ");
    for (int column = 0; column < values.size(); column++) {
      Value value = values.get(column);
      if (value instanceof Value.Text text) {
        group.add(text.value());
      } else if (value instanceof Value.Bool
          || (namesGroup(row, column) && !(value instanceof Value.Time))) {
        group.add(
            columns.get(column)
                + " "
                + (value instanceof Value.Null ? "NULL" : value.toText(zone)));
      }
    }
    return group.toString();
  }
}

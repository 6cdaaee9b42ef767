package io.secstream.cli.internal.chart;

import static j2html.TagCreator.figcaption;
import static j2html.TagCreator.figure;
import static j2html.TagCreator.li;
import static j2html.TagCreator.p;
import static j2html.TagCreator.ul;

import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.protocol.internal.value.Value;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import j2html.tags.specialized.FigureTag;
import j2html.tags.specialized.UlTag;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Draws a chart as a figure of a page. The page's styles give it its colours. */
public final class ChartDrawing {
  private static final int WIDTH = 600;
  private static final int HEIGHT = 220;
  private static final int MARGIN = 14;
  private static final int BOTTOM = HEIGHT - 24;
  private static final int RIGHT = WIDTH - 36;
  private static final int BAR_HEIGHT = 20;
  private static final int LETTER_WIDTH = 7;
  private static final int LONGEST_LABEL = 28;

  /** With more, dots would only thicken the lines. */
  private static final int MOST_DOTS = 150;

  private static final class Shape extends ContainerTag<Shape> {
    Shape(String name, String style) {
      super(name);
      withCondClass(!style.isEmpty(), style);
    }

    Shape at(String attribute, double place) {
      return attr(attribute, coordinate(place));
    }

    Shape explained(String tip) {
      return with(new Shape("title", "").withText(TerminalText.printable(tip)));
    }
  }

  /** Maps values onto places in the picture. */
  private record Scale(double from, double to, double start, double end) {
    double of(double value) {
      return to == from ? (start + end) / 2 : start + (end - start) * (value - from) / (to - from);
    }
  }

  private ChartDrawing() {}

  public static DomContent of(Chart chart, ZoneId zone, List<Chart.Mark> marks) {
    FigureTag figure = figure(figcaption(TerminalText.printable(chart.title())));
    if (chart instanceof Chart.OverTime overTime) {
      figure.with(overTime(overTime, zone, marks), legend(overTime.series()));
    } else {
      figure.with(bars((Chart.Bars) chart));
    }
    return figure.condWith(!chart.note().isEmpty(), p(chart.note()).withClass("note"));
  }

  private static Shape overTime(Chart.OverTime chart, ZoneId zone, List<Chart.Mark> marks) {
    List<Chart.Point> points =
        chart.series().stream().flatMap(series -> series.points().stream()).toList();
    List<BigDecimal> values = points.stream().map(Chart.Point::value).toList();
    LongSummaryStatistics times =
        points.stream().mapToLong(Chart.Point::timeMillis).summaryStatistics();
    List<Tick> levels = Tick.ofNumbers(Collections.min(values), Collections.max(values));
    int left = MARGIN + widthOf(levels.stream().map(Tick::text));
    Scale x = new Scale((double) times.getMin(), (double) times.getMax(), left, RIGHT);
    Scale y = new Scale(levels.get(0).at(), levels.get(levels.size() - 1).at(), BOTTOM, MARGIN);

    Shape picture = picture(chart, HEIGHT);
    for (Tick level : levels) {
      double at = y.of(level.at());
      picture.with(line("grid", left, at, RIGHT, at), text("end", left - 6, at + 4, level.text()));
    }
    for (Tick time : Tick.ofTimes(times.getMin(), times.getMax(), zone)) {
      double at = x.of(time.at());
      picture.with(
          line("grid", at, BOTTOM, at, BOTTOM + 4), text("middle", at, BOTTOM + 17, time.text()));
    }
    int drawn = 0;
    for (Chart.Mark mark : marks) {
      if (mark.timeMillis() >= times.getMin() && mark.timeMillis() <= times.getMax()) {
        double at = x.of((double) mark.timeMillis());
        picture.with(
            line("mark", at, MARGIN, at, BOTTOM),
            text("end mark", at - 4, MARGIN + 11 + 13 * (drawn++ % 4), shortened(mark.label())));
      }
    }
    for (Chart.Series series : chart.series()) {
      picture.with(series(series, x, y, zone));
    }
    return picture;
  }

  private static Shape series(Chart.Series series, Scale x, Scale y, ZoneId zone) {
    Shape group = new Shape("g", colour(series.colour()));
    StringJoiner path = new StringJoiner(" ");
    for (Chart.Point point : series.points()) {
      double across = x.of((double) point.timeMillis());
      double down = y.of(point.value().doubleValue());
      path.add(coordinate(across) + "," + coordinate(down));
      if (series.points().size() <= MOST_DOTS || !series.joined()) {
        String tip =
            shortened(series.label())
                + " "
                + new Value.Time(point.timeMillis()).toText(zone)
                + ": "
                + point.value().toPlainString();
        group.with(
            new Shape("circle", "")
                .at("cx", across)
                .at("cy", down)
                .at("r", 2.5)
                .explained(tip.strip()));
      }
    }
    return group.condWith(
        series.joined(), new Shape("polyline", "").attr("points", path.toString()));
  }

  private static UlTag legend(List<Chart.Series> series) {
    UlTag legend = ul().withClass("legend");
    for (Chart.Series each : series) {
      legend.condWith(
          !each.label().isEmpty(),
          li(TerminalText.printable(each.label())).withClass(colour(each.colour())));
    }
    return legend;
  }

  private static Shape bars(Chart.Bars chart) {
    DoubleSummaryStatistics values =
        chart.bars().stream().mapToDouble(bar -> bar.value().doubleValue()).summaryStatistics();
    int left = MARGIN + widthOf(chart.bars().stream().map(bar -> shortened(bar.label())));
    int right =
        WIDTH
            - MARGIN
            - widthOf(chart.bars().stream().map(bar -> shortened(bar.value().toPlainString())));
    Scale x = new Scale(Math.min(0, values.getMin()), Math.max(0, values.getMax()), left, right);
    Shape picture = picture(chart, chart.bars().size() * BAR_HEIGHT + MARGIN);
    int top = MARGIN / 2;
    for (Chart.Bar bar : chart.bars()) {
      double zero = x.of(0);
      double tip = x.of(bar.value().doubleValue());
      String value = bar.value().toPlainString();
      picture.with(
          text("end", left - 6, top + 13, shortened(bar.label())),
          new Shape("rect", colour(0))
              .at("x", Math.min(zero, tip))
              .at("y", top + 2)
              .at("width", Math.abs(tip - zero))
              .at("height", BAR_HEIGHT - 5)
              .explained(bar.label() + ": " + value),
          text("", Math.max(zero, tip) + 6, top + 13, shortened(value)));
      top += BAR_HEIGHT;
    }
    return picture;
  }

  private static Shape picture(Chart chart, int height) {
    return new Shape("svg", "chart")
        .attr("viewBox", "0 0 " + WIDTH + " " + height)
        .attr("role", "img")
        .attr("aria-label", TerminalText.printable(chart.title()));
  }

  private static Shape line(String style, double x1, double y1, double x2, double y2) {
    return new Shape("line", style).at("x1", x1).at("y1", y1).at("x2", x2).at("y2", y2);
  }

  private static Shape text(String style, double x, double y, String text) {
    return new Shape("text", style).at("x", x).at("y", y).withText(text);
  }

  private static String shortened(String label) {
    String text = TerminalText.printable(label);
    return text.codePointCount(0, text.length()) <= LONGEST_LABEL
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_LABEL - 1)) + "…";
  }

  private static int widthOf(Stream<String> texts) {
    return LETTER_WIDTH
        * texts.mapToInt(text -> text.codePointCount(0, text.length())).max().orElse(0);
  }

  private static String colour(int series) {
    return "series-" + series % ResultCharts.MOST_SERIES;
  }

  private static String coordinate(double place) {
    return Double.toString(Math.round(place * 10) / 10.0);
  }
}

package io.secstream.cli.internal.page;

import static j2html.TagCreator.div;
import static j2html.TagCreator.h3;
import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.chart.Chart;
import io.secstream.cli.internal.chart.ChartDrawing;
import io.secstream.cli.internal.chart.ResultCharts;
import io.secstream.cli.internal.inspect.CloudReading;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.value.Value;
import j2html.tags.DomContent;
import j2html.tags.specialized.DivTag;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The newest readings on a page, as Kafka stores them. */
public final class CloudPart {
  private static final int ROWS = 6;
  private static final int DIGITS_SHOWN = 8;

  private CloudPart() {}

  /**
   * {@code keySets} has the operator's names for those that are known, oldest first, so that each
   * keeps its colour.
   */
  public static DivTag of(
      Plan plan, Map<String, List<CloudReading>> byStream, Map<Long, String> keySets) {
    DivTag part = div(h3("What the cloud sees")).withClass("tier cloud");
    if (plan.plaintext()) {
      part.with(Html.warning("Encryption is off: the cloud can read all of this."));
    }
    byStream.forEach(
        (stream, readings) -> {
          if (readings.isEmpty()) {
            part.with(Html.note("No reading is among the latest records of " + stream + "."));
          } else {
            part.with(
                chart(stream, readings, plan.timezone(), keySets),
                table(readings, plan.timezone()));
          }
        });
    return part;
  }

  private static DomContent chart(
      String stream, List<CloudReading> readings, ZoneId zone, Map<Long, String> keySets) {
    List<CloudReading.Cell> cells = readings.get(readings.size() - 1).cells();
    if (cells.isEmpty()) {
      return Html.note("The readings of " + stream + " hold no values: the app only counts them.");
    }
    Map<Long, List<Chart.Point>> points = new LinkedHashMap<>();
    for (CloudReading reading : readings) {
      points
          .computeIfAbsent(reading.keySet(), absent -> new ArrayList<>())
          .add(new Chart.Point(reading.arrivalMillis(), BigDecimal.valueOf(reading.lastBits())));
    }
    Map<Long, Integer> colours = coloursOf(points.keySet(), keySets.keySet());
    List<Chart.Series> series =
        points.entrySet().stream()
            .map(
                each ->
                    new Chart.Series(
                        keySets.getOrDefault(each.getKey(), "key set " + idOf(each.getKey())),
                        requireNonNull(colours.get(each.getKey())),
                        each.getValue(),
                        false))
            .sorted(Comparator.comparing(Chart.Series::label))
            .toList();
    CloudReading.Cell last = cells.get(cells.size() - 1);
    String title =
        "%s in %s (%s): its last two bytes, as readings arrive"
            .formatted(last.fields(), stream, last.form());
    String note =
        series.size() > ResultCharts.MOST_SERIES ? "There are more key sets than colours." : "";
    return ChartDrawing.of(new Chart.OverTime(title, note, series), zone, List.of());
  }

  /** Each keeps the colour of its place by age, unless an older one in the picture has that. */
  static Map<Long, Integer> coloursOf(Set<Long> shown, Set<Long> oldestFirst) {
    List<Long> byAge = Stream.concat(oldestFirst.stream(), shown.stream()).distinct().toList();
    Map<Long, Integer> colours = new HashMap<>();
    for (int place = 0; place < byAge.size(); place++) {
      if (shown.contains(byAge.get(place))) {
        int colour = place % ResultCharts.MOST_SERIES;
        while (colours.size() < ResultCharts.MOST_SERIES && colours.containsValue(colour)) {
          colour = (colour + 1) % ResultCharts.MOST_SERIES;
        }
        colours.put(byAge.get(place), colour);
      }
    }
    return colours;
  }

  private static DomContent table(List<CloudReading> readings, ZoneId zone) {
    List<String> fields = fieldsOf(readings.get(readings.size() - 1));
    List<List<String>> rows = new ArrayList<>();
    for (int i = readings.size() - 1; i >= 0 && rows.size() < ROWS; i--) {
      CloudReading reading = readings.get(i);
      // An upgrade may have changed the columns.
      if (fieldsOf(reading).equals(fields)) {
        List<String> row =
            new ArrayList<>(
                List.of(
                    shortened(reading.sender()),
                    new Value.Time(reading.paneStartMillis()).toText(zone),
                    idOf(reading.keySet())));
        reading
            .cells()
            .forEach(
                cell ->
                    row.add(
                        cell.form().equals("public") ? cell.stored() : shortened(cell.stored())));
        rows.add(row);
      }
    }
    List<String> columns =
        Stream.concat(Stream.of("sender", "pane", "key set"), fields.stream()).toList();
    return div(Html.table(columns, rows)).withClass("bytes");
  }

  private static List<String> fieldsOf(CloudReading reading) {
    return reading.cells().stream().map(CloudReading.Cell::fields).toList();
  }

  private static String idOf(long keySet) {
    return shortened(HexFormat.of().toHexDigits(keySet));
  }

  private static String shortened(String hex) {
    return hex.length() > DIGITS_SHOWN ? hex.substring(0, DIGITS_SHOWN) + "…" : hex;
  }
}

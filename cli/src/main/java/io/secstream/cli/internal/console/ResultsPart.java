package io.secstream.cli.internal.console;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.chart.Chart;
import io.secstream.cli.internal.chart.ChartDrawing;
import io.secstream.cli.internal.chart.ResultCharts;
import io.secstream.cli.internal.page.CloudPart;
import io.secstream.cli.internal.page.Html;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.result.Result;
import j2html.tags.DomContent;
import j2html.tags.specialized.DivTag;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One query's or vertex's newest rows, beside the readings as the cloud has them. */
final class ResultsPart {
  private static final int ROWS = 6;

  private ResultsPart() {}

  static DomContent of(AppWatch watch, String node, KeyStatus.AppKeyStatus keys) {
    record Named(KeyStatus.Epoch epoch, String name) {}
    List<Named> epochs =
        keys.groups().stream()
            .flatMap(
                group ->
                    group.epochs().stream()
                        .map(epoch -> new Named(epoch, group.name() + ", epoch " + epoch.epoch())))
            .sorted(Comparator.comparing(each -> each.epoch().created()))
            .toList();
    Map<Long, String> keySets = new LinkedHashMap<>();
    epochs.forEach(
        each -> keySets.put(HexFormat.fromHexDigitsToLong(each.epoch().keySet()), each.name()));
    // Under files, the times of results are not those of the clock.
    List<Chart.Mark> rotations =
        epochs.stream()
            .filter(each -> keys.live() && each.epoch().epoch() > 1)
            .filter(each -> !each.epoch().phase().equals("preparing"))
            .map(
                each ->
                    new Chart.Mark(
                        Instant.parse(each.epoch().created()).toEpochMilli(), each.name()))
            .toList();
    return div(
            results(watch, node, rotations),
            CloudPart.of(
                watch.plan(),
                watch.glance().map(AppWatch.Glance::cloudSample).orElse(Map.of()),
                keySets))
        .withClass("halves");
  }

  private static DomContent results(AppWatch watch, String node, List<Chart.Mark> rotations) {
    ZoneId zone = watch.plan().timezone();
    List<Result> all = watch.results().of(node);
    List<Result> rows = all.stream().filter(row -> row.failure() == null).toList();
    DivTag part = div(h3("What the trusted tier decrypts")).withClass("tier trusted");
    if (rows.size() < all.size()) {
      Result last =
          all.stream()
              .filter(row -> row.failure() != null)
              .reduce((earlier, later) -> later)
              .orElseThrow();
      part.with(
          Html.warning(
              Counted.of(all.size() - rows.size(), "row")
                  + " failed, the last since: "
                  + last.failure()));
    }
    if (rows.isEmpty()) {
      return part.with(Html.note("No recent rows. They appear as windows close."));
    }
    ResultCharts charts = new ResultCharts(watch.plan(), node);
    rows.forEach(charts::add);
    List<List<String>> newest =
        rows.stream()
            .sorted(Comparator.comparingLong(Result::windowStartMillis).reversed())
            .limit(ROWS)
            .map(row -> row.values().stream().map(value -> value.toText(zone)).toList())
            .toList();
    return part.with(
            each(charts.charts(), chart -> ChartDrawing.of(chart, zone, rotations)),
            Html.table(requireNonNull(watch.plan().resultColumns().get(node)), newest))
        .condWith(
            watch.results().lacksRowsOf(node),
            Html.note(
                "Only "
                    + Html.number(RecentResults.MOST_ROWS)
                    + " rows of a window are looked at."));
  }
}

package io.secstream.cli.internal.run;

import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.header;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.p;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.style;
import static j2html.TagCreator.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.chart.ChartDrawing;
import io.secstream.cli.internal.chart.ResultCharts;
import io.secstream.cli.internal.inspect.CloudReading;
import io.secstream.cli.internal.inspect.CloudSample;
import io.secstream.cli.internal.intake.Rejection;
import io.secstream.cli.internal.output.Written;
import io.secstream.cli.internal.page.CloudPart;
import io.secstream.cli.internal.page.Html;
import io.secstream.cli.internal.page.PlanPart;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import j2html.tags.DomContent;
import j2html.tags.specialized.MainTag;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A run as one page that needs no other file and runs no script: its counts, plots and plan. */
final class RunReport {
  private static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

  private final Plan plan;
  private final Explanation explanation;
  private final Map<String, ResultCharts> charts = new HashMap<>();
  private Map<String, List<CloudReading>> cloudSample = Map.of();

  RunReport(LoadedApp app) {
    plan = app.plan();
    explanation = app.compilation().explanation();
    plan.resultColumns().keySet().forEach(node -> charts.put(node, new ResultCharts(plan, node)));
  }

  /** Call it once all readings are in Kafka. */
  void sampleCloud(KafkaAccess kafka) {
    try (CloudSample sample = new CloudSample(kafka, plan)) {
      cloudSample = sample.take();
    }
  }

  /** Takes the rows in the order of their files. */
  void add(Result row) {
    requireNonNull(charts.get(row.node())).add(row);
  }

  String toHtml(Outcome outcome) {
    MainTag page = main(counts(outcome.summary())).with(problems(outcome));
    page.with(
        section(h2("Results"), each(outcome.results().tables(), this::results)),
        section(
            h2("The last readings"),
            CloudPart.of(plan, cloudSample, Map.of()).withClass("tier cloud halves")),
        section(h2("Plan"), PlanPart.of(explanation)));
    return Html.page(
        plan.app() + " · SecStream report",
        List.of(
            meta().attr("http-equiv", "Content-Security-Policy").withContent(POLICY),
            style(rawHtml(Html.styles()))),
        body(
            header(
                h1(Html.text(plan.app())),
                span("SecStream report"),
                span("It holds results in the clear, so keep it from the cloud.")
                    .withClass("aside")),
            page));
  }

  private static DomContent counts(Summary summary) {
    return dl(
            Html.figure(
                "Readings",
                Html.number(summary.readings()),
                Html.number(summary.late())
                    + " late, "
                    + Html.number(summary.duplicates())
                    + " repeated"),
            Html.figure(
                "Rejected rows", Html.number(summary.rejected()), "kept in " + FileRun.REJECTED),
            Html.figure(
                "Failed results", Html.number(summary.failedResults()), "left out of the files"),
            Html.figure(
                "Key sets",
                Html.number(summary.keySets()),
                Counted.of(summary.rotations(), "rotation")),
            Html.figure(
                "Decryptions",
                Html.number(summary.trustedDecryptions()),
                summary.plaintext() ? "encryption was off" : "all in the trusted tier"))
        .withClass("figures");
  }

  private List<DomContent> problems(Outcome outcome) {
    List<DomContent> problems = new ArrayList<>();
    for (Result failed : outcome.results().firstFailures()) {
      String time = new Value.Time(failed.windowStartMillis()).toText(plan.timezone());
      problems.add(
          Html.warning(failed.node() + " has no result at " + time + ": " + failed.failure()));
    }
    for (Rejection row : outcome.firstRejections()) {
      problems.add(
          Html.warning("Rejected line " + row.line() + " of " + row.file() + ": " + row.reason()));
    }
    return problems;
  }

  private DomContent results(Written.Table table) {
    String file = table.file().getFileName().toString();
    String part =
        table.firstRows().size() < table.rows()
            ? "The first " + table.firstRows().size() + " of "
            : "";
    return div(
            h3(Html.text(table.node())),
            each(
                requireNonNull(charts.get(table.node())).charts(),
                chart -> ChartDrawing.of(chart, plan.timezone(), List.of())),
            div(
                Html.table(table.columns(), table.firstRows()),
                p(
                        text(part + Counted.of(table.rows(), "row") + " in "),
                        a(Html.text(file))
                            .withHref(URLEncoder.encode(file, UTF_8).replace("+", "%20")))
                    .withClass("note")))
        .withClass("tier trusted halves");
  }
}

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
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import j2html.tags.DomContent;
import j2html.tags.specialized.MainTag;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A run as one page that needs no other file and runs no script: its counts, plots and plan.
 *
 * <p>A run must never lose its results to its report, so a fault here is only a warning.
 */
final class RunReport {
  private static final String POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

  private static final Logger LOG = LoggerFactory.getLogger(RunReport.class);

  private final LoadedApp app;
  private final Plan plan;
  private final Map<String, ResultCharts> charts = new HashMap<>();
  private final Consumer<String> warnings;
  private Map<String, List<CloudReading>> cloudSample = Map.of();
  private @Nullable RuntimeException plotFault;

  RunReport(LoadedApp app, Consumer<String> warnings) {
    this.app = app;
    this.plan = app.plan();
    this.warnings = warnings;
  }

  /** Call it once all readings are in Kafka. */
  void sampleCloud(KafkaAccess kafka) {
    try (CloudSample sample = new CloudSample(kafka.impatient(), plan)) {
      cloudSample = sample.take();
    } catch (RuntimeException e) {
      warn("the report lacks the cloud's readings", e);
    }
  }

  /** Takes the rows in the order of their files. */
  void add(Result row) {
    try {
      chartsOf(row.node()).add(row);
    } catch (RuntimeException e) {
      plotFault = e;
    }
  }

  /** Leaves no file unless it is whole, since a plot that lacks rows would mislead. */
  void writeTo(Path file, Outcome outcome) {
    try {
      if (plotFault != null) {
        throw plotFault;
      }
      Files.write(file, toHtml(outcome).getBytes(UTF_8));
    } catch (IOException | RuntimeException e) {
      FileUtils.deleteQuietly(file.toFile());
      warn("the results are whole, but there is no " + file.getFileName(), e);
    }
  }

  private void warn(String loss, Exception cause) {
    LOG.warn(loss, cause);
    warnings.accept(TerminalText.printable(loss + " (" + cause + ")"));
  }

  private ResultCharts chartsOf(String node) {
    return charts.computeIfAbsent(node, absent -> new ResultCharts(plan, node));
  }

  private String toHtml(Outcome outcome) {
    MainTag page = main(counts(outcome.summary())).with(problems(outcome));
    page.with(
        section(h2("Results"), each(outcome.results().tables(), this::results)),
        section(
            h2("The last readings"),
            CloudPart.of(plan, cloudSample, Map.of())
                .condWith(cloudSample.isEmpty(), Html.note("They could not be read from Kafka."))
                .withClass("tier cloud halves")),
        section(h2("Plan"), PlanPart.of(app.compilation().explanation())));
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
                chartsOf(table.node()).charts(),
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

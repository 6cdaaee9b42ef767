package io.secstream.cli.internal.console;

import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.p;

import io.secstream.cli.internal.page.Html;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.Spans;
import io.secstream.protocol.internal.wire.Tally;
import io.secstream.runtime.internal.stage.Watermarks;
import j2html.tags.DomContent;
import j2html.tags.specialized.DivTag;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** An app's rate, watermark, lag and counts. */
final class ProgressPart {
  /** Where a page says that it could not be brought up to date. */
  static final String TROUBLE = "trouble";

  private ProgressPart() {}

  static DomContent of(AppWatch watch, boolean live) {
    DivTag part = div(div().withId(TROUBLE));
    watch
        .trouble()
        .ifPresent(why -> part.with(Html.warning("These figures are out of date: " + why)));
    watch
        .glance()
        .flatMap(AppWatch.Glance::failure)
        .ifPresent(why -> part.with(Html.warning("The app is held up: " + why)));
    return part.with(
        watch
            .glance()
            .map(glance -> figures(glance, watch.plan().timezone(), live))
            .orElse(Html.note("Asking Kafka…")),
        p("This page is no longer live. Is 'secstream console' still running?")
            .withClass("warning stale"));
  }

  private static DomContent figures(AppWatch.Glance glance, ZoneId zone, boolean live) {
    Tally tally = glance.tally();
    OptionalDouble rate = glance.readingsPerSecond();
    return dl(
            Html.figure(
                "Readings a second",
                rate.isEmpty()
                    ? "…"
                    : String.format(
                        Locale.ROOT,
                        rate.getAsDouble() < 100 ? "%.1f" : "%,.0f",
                        rate.getAsDouble()),
                Html.number(tally.getReadings()) + " in all"),
            watermark(glance.watermarkMillis(), zone, live),
            Html.figure(
                "Lag in offsets",
                Html.number(glance.lag().values().stream().mapToLong(Long::longValue).sum()),
                glance.lag().entrySet().stream()
                    .map(stage -> stage.getKey() + " " + Html.number(stage.getValue()))
                    .collect(Collectors.joining(", "))),
            Html.figure(
                "Late or unusable",
                Html.number(tally.getLate() + tally.getUnusable()),
                Html.number(tally.getLate())
                    + " late; also "
                    + Counted.of(tally.getDuplicates(), "repeat")),
            Html.figure(
                "Decryptions",
                Html.number(tally.getTrustedDecryptions()),
                "all in the trusted tier"))
        .withClass("figures");
  }

  private static DomContent watermark(long millis, ZoneId zone, boolean live) {
    if (millis == Watermarks.NONE) {
      return Html.figure("Watermark", "none yet", "no window has closed");
    } else if (millis == Watermarks.END) {
      return Html.figure("Watermark", "end", "all results are out");
    }
    OffsetDateTime time = Instant.ofEpochMilli(millis).atZone(zone).toOffsetDateTime();
    String source =
        live
            ? Spans.of(Math.max(0, System.currentTimeMillis() - millis) / 1000) + " ago"
            : "by published files";
    return Html.figure(
        "Watermark",
        time.format(DateTimeFormatter.ofPattern("HH:mm:ssXXX", Locale.ROOT)),
        time.toLocalDate() + ", " + source);
  }
}

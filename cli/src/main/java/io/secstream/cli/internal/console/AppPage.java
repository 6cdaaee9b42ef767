package io.secstream.cli.internal.console;

import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.header;
import static j2html.TagCreator.link;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.p;
import static j2html.TagCreator.script;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.page.Html;
import io.secstream.cli.internal.page.PlanPart;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.plan.Lineage;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.AppReply;
import j2html.tags.DomContent;
import j2html.tags.specialized.DivTag;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** One app's page, whose parts each ask again for themselves. */
final class AppPage {
  /** Whatever text got into a page, htmx would run none of it. */
  private static final String HTMX_SETTINGS =
      """
      {"allowEval": false, "allowScriptTags": false, "selfRequestsOnly": true,
       "historyEnabled": false, "includeIndicatorStyles": false, "attributesToSettle": [],
       "responseHandling": [{"code": "204", "swap": false}, {"code": "...", "swap": true}]}
      """;

  /** A part of the page, and how often it is asked for. */
  enum Part {
    PROGRESS("1s"),
    RESULTS("1s"),
    KEYS("2s"),
    PLAN("10s");

    private final String period;

    Part(String period) {
      this.period = period;
    }

    String page() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final AppWatch watch;
  private final AppReply app;
  private final String name;
  private final String node;
  private final Supplier<KeyStatus> keys;

  /** {@code result} names the query or vertex to show; an unknown one gives the first. */
  AppPage(AppWatch watch, AppReply app, String result, Supplier<KeyStatus> keys) {
    this.watch = watch;
    this.app = app;
    this.name = watch.plan().app();
    Set<String> nodes = watch.plan().resultColumns().keySet();
    this.node = nodes.contains(result) ? result : nodes.stream().findFirst().orElse("");
    this.keys = keys;
  }

  static String withoutApps(String operator) {
    return frame(
        "SecStream console",
        operator,
        nav(),
        p("No app has been submitted. Run 'secstream submit APP', and load this page again."));
  }

  String whole(String operator, List<String> apps) {
    Function<String, String> ofResult =
        result -> Links.to("", Links.APP, name, Links.RESULT, result);
    return frame(
        name + " · SecStream console",
        operator,
        tabs(apps, name, other -> Links.to("", Links.APP, other)),
        each(
            live(Part.PROGRESS),
            section(
                div(h2("Results"), tabs(watch.plan().resultColumns().keySet(), node, ofResult))
                    .withClass("heading"),
                live(Part.RESULTS)),
            section(
                h2("Keys"), div(live(Part.KEYS), KeysPart.revokeByName(name)).withClass("card")),
            section(h2("Plan"), div(live(Part.PLAN)).withClass("card"))));
  }

  /**
   * Empty if the browser has seen just this. An unchanged part then keeps its focus and selection.
   */
  Optional<String> part(Part part, String seen) {
    DomContent content = contentOf(part);
    String digest = digestOf(content);
    // The progress always comes anew, which tells the page that it is live.
    return (part != Part.PROGRESS && digest.equals(seen))
        ? Optional.empty()
        : Optional.of(live(part, content, digest).render());
  }

  private DivTag live(Part part) {
    DomContent content = contentOf(part);
    return live(part, content, digestOf(content));
  }

  private DivTag live(Part part, DomContent content, String digest) {
    return div(content)
        .withId(part.page())
        .attr(
            "hx-get",
            Links.to(part.page(), Links.APP, name, Links.RESULT, node, Links.SEEN, digest))
        .attr("hx-trigger", "every " + part.period)
        .attr("hx-swap", "outerHTML")
        .attr("hx-disinherit", "*");
  }

  private DomContent contentOf(Part part) {
    return switch (part) {
      case PROGRESS -> ProgressPart.of(watch, app.getLive());
      case RESULTS ->
          node.isEmpty()
              ? Html.note(
                  "The app has no query or vertex; 'secstream history query' asks what it keeps.")
              : ResultsPart.of(watch, node, keys.get().apps().get(0));
      case KEYS -> {
        KeyStatus status = keys.get();
        yield KeysPart.of(status.apps().get(0), status.warnings());
      }
      case PLAN ->
          Explanation.parse(app.getDefinition().getExplanation())
              .map(this::planOf)
              .orElse(
                  Html.note(
                      "The app was submitted without an account of its plan; 'secstream explain' gives one."));
    };
  }

  private DomContent planOf(Explanation latest) {
    return div()
        .condWith(
            watch.plan().version() > Lineage.FIRST_VERSION,
            Html.warning(
                "This is the latest version alone. The cloud also learns what earlier ones showed it,"
                    + " and devices may still send their columns."))
        .with(PlanPart.of(latest));
  }

  private static String digestOf(DomContent content) {
    return HexFormat.of()
        .formatHex(Tls.sha256(content.render().getBytes(UTF_8)).toByteArray(), 0, Long.BYTES);
  }

  private static DomContent tabs(
      Collection<String> names, String current, Function<String, String> address) {
    return nav(
        each(
            names,
            each ->
                a(Html.text(each))
                    .withHref(address.apply(each))
                    .condAttr(each.equals(current), "aria-current", "page")));
  }

  private static String frame(String title, String operator, DomContent apps, DomContent content) {
    return Html.page(
        title,
        List.of(
            meta().withName("htmx-config").withContent(HTMX_SETTINGS),
            link().withRel("stylesheet").withHref("./page.css"),
            script().withSrc("./htmx.js")),
        body(
            header(
                h1("SecStream"), apps, span(Html.text("operator " + operator)).withClass("aside")),
            main(content),
            div().withId(Dialogs.ID)));
  }
}

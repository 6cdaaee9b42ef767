package io.secstream.cli.internal.page;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.span;
import static j2html.TagCreator.td;
import static j2html.TagCreator.th;
import static j2html.TagCreator.tr;

import io.secstream.compiler.internal.explain.Explanation;
import j2html.tags.DomContent;
import j2html.tags.specialized.TrTag;
import java.util.ArrayList;
import java.util.List;

/** A plan on a page: its operators by tier, and what the cloud learns of each field. */
public final class PlanPart {
  private PlanPart() {}

  public static DomContent of(Explanation plan) {
    List<String> always = new ArrayList<>(plan.cloudLearns());
    plan.streams()
        .forEach(
            stream ->
                stream.leakage().forEach(fact -> always.add("of " + stream.name() + ": " + fact)));
    return div(
        // The picture escapes its own texts.
        div(rawHtml(plan.toSvg())).withClass("plan wide"),
        h3("What the cloud learns of each field"),
        Html.table(
            tr(
                th("stream"),
                th("field"),
                th("sensitivity"),
                th("schemes"),
                th("bytes"),
                th("the cloud learns")),
            plan.fields().stream().map(PlanPart::row).toList()),
        each(
            plan.history(),
            kept ->
                each(
                    h3(Html.text(kept.summary() + ". The cloud learns")),
                    Html.list(kept.leakage()))),
        h3("What it learns in any case"),
        Html.list(always),
        each(
            plan.warnings(),
            warning ->
                Html.warning(
                    warning.subject() + ": " + warning.problem() + ". Mend: " + warning.mend())));
  }

  private static TrTag row(Explanation.FieldEntry field) {
    boolean leaks = !field.leakage().isEmpty();
    return tr(
        td(Html.text(field.stream())),
        td(Html.text(field.name())),
        td(field.sensitivity()),
        td(field.schemes().isEmpty() ? "not sent" : String.join(", ", field.schemes())),
        td(field.bytes() + (field.packedWith().isEmpty() ? "" : " shared")),
        td(span(Html.text(leaks ? String.join("; ", field.leakage()) : "nothing"))
                .withClass(leaks ? "leak" : "safe"))
            .withClass("prose"));
  }
}

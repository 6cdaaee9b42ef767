package io.secstream.cli.internal.console;

import static j2html.TagCreator.button;
import static j2html.TagCreator.dialog;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import io.secstream.cli.internal.page.Html;
import io.secstream.protocol.internal.wire.Report;
import j2html.tags.DomContent;
import j2html.tags.specialized.ButtonTag;

/** The questions before an action, and its outcome. */
final class Dialogs {
  static final String ID = "dialog";

  private Dialogs() {}

  static DomContent beforeRotating(String app, String group) {
    return question(
        h2(text("Rotate group "), Html.text(group), text("?")),
        "It gets a new epoch, and its devices switch as soon as they hear of it. The stream runs on, and results stay exact.",
        button("Rotate").withClass("confirm"),
        Links.to("rotate", Links.APP, app, Links.GROUP, group));
  }

  static DomContent beforeRevoking(String app, String device) {
    return question(
        h2(text("Revoke device "), Html.text(device), text("?")),
        "It is refused at once, its later readings no longer count, and its group is rotated. To come back, it must be enrolled again.",
        button("Revoke").withClass("danger"),
        Links.to("revoke", Links.APP, app, Links.DEVICE, device));
  }

  static DomContent outcome(Report report) {
    return box(
        h2(report.getFailuresCount() == 0 ? "Done" : "Not wholly done"),
        each(
            each(report.getLinesList(), line -> p(Html.text(line))),
            each(report.getFailuresList(), Html::warning)),
        leaving("Close"));
  }

  static DomContent refusal(String reason) {
    return box(h2("That did not work"), Html.warning(reason), leaving("Close"));
  }

  private static DomContent question(
      DomContent heading, String consequence, ButtonTag action, String address) {
    action
        .attr("hx-post", address)
        .attr("hx-target", "#" + ID)
        .attr("hx-disabled-elt", "#" + ID + " button");
    return box(heading, p(consequence), leaving("Cancel"), action);
  }

  private static ButtonTag leaving(String label) {
    return Links.opening(button(label), "./nothing").attr("autofocus");
  }

  private static DomContent box(DomContent heading, DomContent text, DomContent... buttons) {
    return dialog(heading, text, div(buttons).withClass("buttons"))
        .attr("open")
        .attr("role", "alertdialog");
  }
}

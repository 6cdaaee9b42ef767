package io.secstream.cli.internal.console;

import static j2html.TagCreator.button;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.tr;

import io.secstream.cli.internal.page.Html;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.Spans;
import io.secstream.keymanager.internal.service.KeyStatus;
import j2html.tags.DomContent;
import j2html.tags.specialized.TdTag;
import j2html.tags.specialized.TrTag;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** An app's groups, epochs and devices, with the buttons that rotate and revoke. */
final class KeysPart {
  /** Of each group's devices, or else of its stragglers. */
  static final int NAMES_SHOWN = 24;

  /** Beyond these, an epoch shows only while a device may use it. */
  private static final int NEWEST_EPOCHS = 3;

  private static final int REVOKED_SHOWN = 5;

  private KeysPart() {}

  static DomContent of(KeyStatus.AppKeyStatus app, List<String> warnings) {
    List<KeyStatus.Revoked> revoked = app.revoked();
    int earlier = Math.max(0, revoked.size() - REVOKED_SHOWN);
    return div(
        Html.table(
            tr(
                th("group"),
                th("epoch"),
                th("phase"),
                th("made"),
                th("key set"),
                th("held by"),
                th("devices (click one to revoke it)"),
                th()),
            app.groups().stream().flatMap(group -> rowsOf(app.name(), group).stream()).toList()),
        earlier == 0
            ? text("")
            : Html.note(Counted.of(revoked.size(), "device") + " revoked; these are the latest."),
        each(revoked.subList(earlier, revoked.size()), each -> Html.note(each.toText())),
        each(warnings, Html::warning));
  }

  /** It stands apart from the table, whose updates would wipe what is typed. */
  static DomContent revokeByName(String app) {
    return Links.opening(
        form(
            label(
                text("Revoke by name "),
                input().withName(Links.DEVICE).isRequired().attr("autocomplete", "off")),
            button("Revoke…")),
        Links.to("revoke", Links.APP, app));
  }

  private static List<TrTag> rowsOf(String app, KeyStatus.Group group) {
    List<KeyStatus.Epoch> epochs =
        group.epochs().stream()
            .sorted(Comparator.comparingInt(KeyStatus.Epoch::epoch).reversed())
            .toList();
    List<List<TdTag>> shown = new ArrayList<>();
    for (KeyStatus.Epoch epoch : epochs) {
      if (shown.size() < NEWEST_EPOCHS || epoch.devices() > 0) {
        shown.add(cellsOf(epoch, group));
      }
    }
    if (shown.isEmpty()) {
      shown.add(List.of(td("none yet").attr("colspan", 5)));
    }
    List<TrTag> rows = new ArrayList<>();
    rows.add(
        tr(td(strong(Html.text(group.name()))).attr("rowspan", shown.size()))
            .with(shown.get(0))
            .with(
                devicesOf(app, group).attr("rowspan", shown.size()),
                td(Links.opening(
                            button("Rotate…"),
                            Links.to("rotate", Links.APP, app, Links.GROUP, group.name()))
                        .attr("aria-label", "Rotate " + group.name()))
                    .withClass("number")
                    .attr("rowspan", shown.size())));
    shown.stream().skip(1).forEach(cells -> rows.add(tr().with(cells)));
    return rows;
  }

  private static List<TdTag> cellsOf(KeyStatus.Epoch epoch, KeyStatus.Group group) {
    return List.of(
        td(Integer.toString(epoch.epoch())),
        td(span(epoch.phase()).withClass("phase " + epoch.phase())),
        td(epoch.created()),
        td(code(epoch.keySet())),
        td(Html.number(group.sendersUnder(epoch))));
  }

  private static TdTag devicesOf(String app, KeyStatus.Group group) {
    List<String> stragglers = group.stragglers().stream().map(KeyStatus.Straggler::device).toList();
    List<String> facts = new ArrayList<>(List.of(Counted.of(group.devices(), "device")));
    if (group.stragglerCount() > 0) {
      facts.add(
          Counted.of(group.stragglerCount(), "straggler")
              + ", which may still send under an earlier epoch");
    }
    if (group.waiting() > 0) {
      facts.add(Html.number(group.waiting()) + " with a token and no keys yet");
    }
    if (group.rotationDue()) {
      facts.add("a rotation is under way");
    }
    Optional.ofNullable(group.rotatesEverySeconds())
        .ifPresent(seconds -> facts.add("rotates every " + Spans.of(seconds)));
    return td(
            each(
                Objects.requireNonNullElse(group.members(), stragglers),
                device -> deviceButton(app, device, stragglers.contains(device))),
            Html.note(String.join("; ", facts)))
        .withClass("prose");
  }

  private static DomContent deviceButton(String app, String device, boolean straggles) {
    return Links.opening(
            button(Html.text(device.isEmpty() ? "''" : device)),
            Links.to("revoke", Links.APP, app, Links.DEVICE, device))
        .condWith(straggles, text(" (straggler)"))
        .withClass(straggles ? "device straggler" : "device");
  }
}

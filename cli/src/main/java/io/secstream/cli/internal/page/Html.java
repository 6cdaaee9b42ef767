package io.secstream.cli.internal.page;

import static j2html.TagCreator.bdi;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.head;
import static j2html.TagCreator.html;
import static j2html.TagCreator.li;
import static j2html.TagCreator.link;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.p;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.title;
import static j2html.TagCreator.tr;
import static j2html.TagCreator.ul;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.secstream.compiler.internal.text.TerminalText;
import j2html.TagCreator;
import j2html.tags.DomContent;
import j2html.tags.specialized.BodyTag;
import j2html.tags.specialized.TrTag;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The parts that all pages are made of. Whatever is given as a string stays text. */
public final class Html {
  private static final Pattern NUMBER = Pattern.compile("-?[\\d,]+(\\.\\d+)?");

  /** A longer text wraps, so that it pushes no number out of sight. */
  private static final int LONGEST_UNBROKEN = 30;

  private Html() {}

  public static String page(String name, List<DomContent> inHead, BodyTag body) {
    return TagCreator.document(
        html(
                head(
                        meta().withCharset("utf-8"),
                        meta()
                            .withName("viewport")
                            .withContent("width=device-width, initial-scale=1"),
                        title(TerminalText.printable(name)),
                        // Browsers would otherwise ask for an icon.
                        link().withRel("icon").withHref("data:,"))
                    .with(inHead),
                body)
            .withLang("en"));
  }

  public static String styles() {
    return resource("page.css");
  }

  public static String resource(String name) {
    try (InputStream file = requireNonNull(Html.class.getResourceAsStream(name), name)) {
      return new String(file.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A user's text, whose control characters show and whose direction stays its own. */
  public static DomContent text(String text) {
    return bdi(TerminalText.printable(text));
  }

  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** One figure of a {@code <dl class="figures">}. */
  public static DomContent figure(String name, String value, String detail) {
    return div(dt(name), dd(value), dd(detail).withClass("note"));
  }

  public static DomContent note(String text) {
    return p(text(text)).withClass("note");
  }

  public static DomContent warning(String text) {
    return p(text(text)).withClass("warning");
  }

  public static DomContent list(List<String> items) {
    return ul(each(items, item -> li(text(item))));
  }

  /** A column whose cells are all numbers is set flush right. */
  public static DomContent table(List<String> columns, List<List<String>> rows) {
    List<Boolean> numeric =
        IntStream.range(0, columns.size())
            .mapToObj(
                column ->
                    rows.stream()
                        .map(row -> row.get(column))
                        .allMatch(cell -> cell.isEmpty() || NUMBER.matcher(cell).matches()))
            .toList();
    TrTag header = tr();
    for (int i = 0; i < columns.size(); i++) {
      header.with(th(text(columns.get(i))).withCondClass(numeric.get(i), "number"));
    }
    return table(
        header,
        rows.stream()
            .map(
                row -> {
                  TrTag cells = tr();
                  for (int i = 0; i < row.size(); i++) {
                    String cell = row.get(i);
                    cells.with(
                        td(text(cell))
                            .withCondClass(cell.length() > LONGEST_UNBROKEN, "prose")
                            .withCondClass(numeric.get(i), "number"));
                  }
                  return cells;
                })
            .toList());
  }

  public static DomContent table(TrTag header, List<TrTag> rows) {
    return div(TagCreator.table(thead(header), tbody().with(rows))).withClass("wide");
  }
}

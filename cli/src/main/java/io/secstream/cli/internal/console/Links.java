package io.secstream.cli.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import j2html.tags.Tag;
import java.net.URLEncoder;
import java.util.StringJoiner;

/**
 * How the console's pages refer to one another. htmx fetches and swaps, so there is no script of
 * ours.
 */
final class Links {
  static final String APP = "app";
  static final String RESULT = "result";
  static final String GROUP = "group";
  static final String DEVICE = "device";
  static final String SEEN = "seen";

  private Links() {}

  /** A page's relative address, with its parameters as names and values in turn. */
  static String to(String page, String... parameters) {
    StringJoiner query = new StringJoiner("&", "./" + page + "?", "");
    for (int i = 0; i < parameters.length; i += 2) {
      query.add(parameters[i] + "=" + URLEncoder.encode(parameters[i + 1], UTF_8));
    }
    return query.toString();
  }

  /** Has a button or form show what an address gives in the dialog. */
  static <T extends Tag<T>> T opening(T control, String address) {
    return control.attr("hx-get", address).attr("hx-target", "#" + Dialogs.ID);
  }
}

package io.secstream.cli.internal.terminal;

import java.util.Locale;

/** A number of things, in words. */
public final class Counted {
  private Counted() {}

  public static String of(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}

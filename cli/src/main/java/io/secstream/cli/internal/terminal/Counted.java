package io.secstream.cli.internal.terminal;

import java.util.Locale;

/** A number of things, in words. */
public final class Counted {
  private Counted() {}

  public static String of(long count, String noun) {
    return of(count, noun, noun + "s");
  }

  public static String of(long count, String one, String many) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? one : many);
  }
}

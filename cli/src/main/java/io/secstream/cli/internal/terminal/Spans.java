package io.secstream.cli.internal.terminal;

import java.time.Duration;

/** A span of time, in the largest unit of which it has two. */
public final class Spans {
  private Spans() {}

  public static String of(long seconds) {
    Duration span = Duration.ofSeconds(seconds);
    if (span.toDays() >= 2) {
      return span.toDays() + "d";
    } else if (span.toHours() >= 2) {
      return span.toHours() + "h";
    }
    return span.toMinutes() >= 2 ? span.toMinutes() + "m" : seconds + "s";
  }
}

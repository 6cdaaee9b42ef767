package io.secstream.protocol.internal.window;

import java.time.Duration;
import java.time.ZoneOffset;

/** One window over all time, which closes only when the input ends. */
public record EndlessWindow() implements Windowing {
  /** Far beyond any reading, and far enough within a long to add a period to. */
  private static final Window ALL = new Window(Long.MIN_VALUE / 4, Long.MAX_VALUE / 4);

  @Override
  public Window sliceOf(long epochMillis) {
    return ALL;
  }

  @Override
  public Windows grid() {
    return new Windows(Duration.ofDays(1), ZoneOffset.UTC);
  }
}

package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.window.Windows;

/** Finds the window of a time, at no cost while times stay in one window. Not thread-safe. */
public final class WindowFinder {
  private final Windows windows;
  private Window last = new Window(0, 0);

  public WindowFinder(Windows windows) {
    this.windows = windows;
  }

  public Window containing(long epochMillis) {
    if (epochMillis < last.startMillis() || epochMillis >= last.endMillis()) {
      last = windows.containing(epochMillis);
    }
    return last;
  }
}

package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.HoppingWindows;
import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.window.Windowing;

/** Finds the slice of a time, at no cost while times stay in one slice. Not thread-safe. */
public final class WindowFinder {
  private final Windowing windows;
  private Window last = new Window(0, 0);
  private long firstEndMillis;

  public WindowFinder(Windowing windows) {
    this.windows = windows;
  }

  public Window containing(long epochMillis) {
    if (epochMillis < last.startMillis() || epochMillis >= last.endMillis()) {
      last = windows.sliceOf(epochMillis);
      firstEndMillis =
          windows instanceof HoppingWindows
              ? windows.firstEndMillis(epochMillis)
              : last.endMillis();
    }
    return last;
  }

  /** When the first window that holds this time closes. */
  public long firstEndMillis(long epochMillis) {
    containing(epochMillis);
    return firstEndMillis;
  }

  /**
   * The start of the slice that holds a watermark. No reading of an earlier one is still in time.
   */
  public long completeUntilMillis(long watermark) {
    if (watermark < ValueType.Temporal.YEAR_1_MILLIS) {
      return Watermarks.NONE;
    }
    return watermark == Watermarks.END
        ? watermark
        : containing(Math.min(watermark, ValueType.Temporal.YEAR_10000_MILLIS)).startMillis();
  }
}

package io.secstream.protocol.internal.window;

import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/**
 * Windows of one size that start at every slide. With a slide of 10 and a size of 30 minutes, 10:07
 * is in those from 09:40, 09:50 and 10:00.
 *
 * <p>A slice lasts the greatest common divisor of the two, on the zone's wall clock, and a window
 * is always the same number of slices.
 */
public record HoppingWindows(Duration slide, Duration size, ZoneId zone) implements Windowing {
  public static final int MAX_SLICES = 10_000;

  public HoppingWindows {
    if (size.dividedBy(Windows.commonStep(slide, size)) > MAX_SLICES) {
      throw new IllegalArgumentException(
          "a window would be more than %d steps of what divides both its slide and its size; lengthen the slide, or make the size a multiple of it"
              .formatted(MAX_SLICES));
    }
  }

  @Override
  public Window sliceOf(long epochMillis) {
    return grid().containing(epochMillis);
  }

  @Override
  public List<Window> windowsOf(long epochMillis) {
    Windows grid = grid();
    Windows starts = new Windows(slide, zone);
    Window first = stepsFrom(epochMillis, 1 - slices());
    Window last = grid.containing(epochMillis);
    List<Window> windows = new ArrayList<>();
    for (int i = slices(); i > 0; i--) {
      if (starts.containing(first.startMillis()).startMillis() == first.startMillis()) {
        windows.add(new Window(first.startMillis(), last.endMillis()));
      }
      first = grid.containing(first.endMillis());
      last = grid.containing(last.endMillis());
    }
    return windows;
  }

  @Override
  public long firstEndMillis(long epochMillis) {
    List<Window> windows = slide.equals(grid().size()) ? List.of() : windowsOf(epochMillis);
    return (windows.isEmpty() ? sliceOf(epochMillis) : windows.get(0)).endMillis();
  }

  @Override
  public long earliestOpenStartMillis(long epochMillis) {
    return stepsFrom(epochMillis, 1 - slices()).startMillis();
  }

  @Override
  public long latestEndMillis(long epochMillis) {
    long start = new Windows(slide, zone).containing(epochMillis).startMillis();
    return stepsFrom(start, slices() - 1).endMillis();
  }

  @Override
  public Windows grid() {
    return new Windows(Windows.commonStep(slide, size), zone);
  }

  @Override
  public long nextStartMillis(long epochMillis) {
    return new Windows(slide, zone).nextStartMillis(epochMillis);
  }

  private int slices() {
    return (int) size.dividedBy(grid().size());
  }

  private Window stepsFrom(long epochMillis, int steps) {
    Windows grid = grid();
    Window slice = grid.containing(epochMillis);
    for (int step = 0; step < Math.abs(steps); step++) {
      slice = grid.containing(steps < 0 ? slice.startMillis() - 1 : slice.endMillis());
    }
    return slice;
  }
}

package io.secstream.cli.internal.terminal;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalLong;

/**
 * Shows on standard error what is going on. On a terminal it is one line that redraws itself; in a
 * file, a line for each step and for each tenth of a long one.
 */
public final class ProgressLine implements AutoCloseable {
  private static final String ERASE_LINE = "\r\033[K";
  private static final boolean ON_TERMINAL = Boolean.getBoolean("secstream.terminal");
  private static final int BAR_CELLS = 20;
  private static final Duration REDRAW = Duration.ofMillis(100);
  private static final Duration LOG_AT_MOST_EVERY = Duration.ofSeconds(2);

  private final PrintWriter out;

  private String step = "";
  private TimeLeft timeLeft = new TimeLeft();
  private long shownNanos;
  private long shownTenths;

  public ProgressLine(PrintWriter out) {
    this.out = out;
  }

  /** Makes room for a message that cannot wait until the line is closed. */
  static void clearTerminal(PrintStream err) {
    if (ON_TERMINAL) {
      err.print(ERASE_LINE);
    }
  }

  public synchronized void step(String name) {
    step = name;
    timeLeft = new TimeLeft();
    shownTenths = 0;
    show(name + "...");
  }

  /** Prints a line that stays. */
  public synchronized void warn(String message) {
    out.println((ON_TERMINAL ? ERASE_LINE : "") + "warning: " + message);
    out.flush();
  }

  /** Counts up in a step whose length is not known. */
  public synchronized void count(long done) {
    if (ON_TERMINAL && hasWaited(REDRAW)) {
      show(String.format(Locale.ROOT, "%s... %,d", step, done));
    }
  }

  public synchronized void advance(long done, long total) {
    OptionalLong seconds = timeLeft.secondsAfter(System.nanoTime(), done, total);
    long tenths = 10 * done / total;
    boolean due =
        ON_TERMINAL ? hasWaited(REDRAW) : tenths > shownTenths && hasWaited(LOG_AT_MOST_EVERY);
    if (due || done == total) {
      shownTenths = tenths;
      int filled = (int) (BAR_CELLS * done / total);
      show(
          String.format(
              Locale.ROOT,
              "%s [%s%s] %3d%% %,d of %,d%s",
              step,
              "#".repeat(filled),
              "-".repeat(BAR_CELLS - filled),
              100 * done / total,
              done,
              total,
              seconds.isPresent() ? ", " + seconds.getAsLong() + " s left" : ""));
    }
  }

  @Override
  public synchronized void close() {
    if (ON_TERMINAL) {
      show("");
    }
  }

  private boolean hasWaited(Duration wait) {
    return System.nanoTime() - shownNanos >= wait.toNanos();
  }

  private void show(String text) {
    if (ProcessEnd.isUnderWay()) {
      return;
    }
    shownNanos = System.nanoTime();
    out.print(ON_TERMINAL ? ERASE_LINE + text : text + System.lineSeparator());
    out.flush();
  }
}

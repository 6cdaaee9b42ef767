package io.secstream.cli.internal.terminal;

import io.secstream.compiler.internal.text.TerminalText;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;

/**
 * Turns Ctrl-C or a signal into an interrupt of this thread, and holds the process's end until it
 * is closed.
 */
public final class Foreground implements AutoCloseable {
  private final CompletableFuture<Boolean> left = new CompletableFuture<>();
  private final ProcessEnd.Registration atEnd;

  public Foreground() {
    Thread own = Thread.currentThread();
    atEnd =
        ProcessEnd.register(
            () -> {
              own.interrupt();
              left.join();
            });
  }

  /** Prints a line of a command that runs for long, after the time. */
  public static void tell(PrintWriter err, String news) {
    err.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + TerminalText.printable(news));
  }

  @Override
  public void close() {
    atEnd.close();
    left.complete(true);
  }
}

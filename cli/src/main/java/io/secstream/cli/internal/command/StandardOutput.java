package io.secstream.cli.internal.command;

import io.secstream.cli.internal.terminal.RunFailedException;
import java.io.PrintWriter;

/** For commands whose only result is what they print. */
public final class StandardOutput {
  private StandardOutput() {}

  /** A writer keeps its failures to itself, so a full disk would pass for success. */
  public static void deliver(String result, PrintWriter out) {
    out.println(result.stripTrailing());
    if (out.checkError()) {
      throw new RunFailedException("cannot write to standard output; check where it leads");
    }
  }
}

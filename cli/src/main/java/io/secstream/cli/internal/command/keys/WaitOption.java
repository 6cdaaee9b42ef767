package io.secstream.cli.internal.command.keys;

import java.time.Duration;
import picocli.CommandLine.Option;

/** How long a command that rotates waits for devices to switch. */
final class WaitOption {
  @Option(
      names = "--wait",
      paramLabel = "SPAN",
      description =
          "How long to wait for devices to switch before naming those that have not; by default 10s.")
  private Duration span = Duration.ofSeconds(10);

  Duration span() {
    return span;
  }
}

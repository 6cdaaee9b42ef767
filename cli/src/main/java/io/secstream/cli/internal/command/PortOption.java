package io.secstream.cli.internal.command;

import io.secstream.cli.internal.terminal.UsageException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --port} option of the commands that open the console. */
final class PortOption {
  private static final int LAST_PORT = 65_535;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The console's port on loopback; by default any free one.")
  private @Nullable Integer port;

  boolean isGiven() {
    return port != null;
  }

  int number() {
    if (port != null && (port < 0 || port > LAST_PORT)) {
      throw new UsageException("--port takes a number up to " + LAST_PORT);
    }
    return Objects.requireNonNullElse(port, 0);
  }
}

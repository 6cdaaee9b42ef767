package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.sizing.Sizing;
import io.secstream.cli.internal.terminal.UsageException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The load for which an app is sized. */
final class RateOptions {
  private static final long MOST = 1_000_000_000;
  private static final long SECONDS_BETWEEN_READINGS = 60;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Sizes the app for N readings a second on each stream.")
  private @Nullable Long rate;

  @Option(
      names = "--devices",
      paramLabel = "N",
      description =
          "How many devices send them; by default as many as would, at one reading a minute.")
  private @Nullable Long devices;

  Optional<Sizing> sizing(LoadedApp app) {
    if (rate == null) {
      if (devices != null) {
        throw new UsageException("--devices needs --rate N");
      }
      return Optional.empty();
    } else if (rate < 1 || rate > MOST || (devices != null && (devices < 1 || devices > MOST))) {
      throw new UsageException("--rate and --devices take 1 to " + MOST);
    }
    return Optional.of(
        Sizing.of(
            app.compilation(), rate, devices == null ? rate * SECONDS_BETWEEN_READINGS : devices));
  }
}

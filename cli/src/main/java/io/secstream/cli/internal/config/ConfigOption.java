package io.secstream.cli.internal.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --config} option of every command that works on a standing cluster. */
public final class ConfigOption {
  static final String VARIABLE = "SECSTREAM_CONFIG";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "The cluster's configuration; by default $SECSTREAM_CONFIG, or else"
              + " ~/.secstream/cluster.yaml.")
  private @Nullable Path given;

  public Path file() {
    return named().orElseGet(() -> home().resolve(".secstream").resolve("cluster.yaml"));
  }

  /** A file that nobody has named may be missing, and then gives the defaults. */
  public ClusterConfig load() {
    Path file = file();
    return named().isEmpty() && Files.notExists(file)
        ? ClusterConfig.defaults(file)
        : ClusterConfig.read(file);
  }

  static Path home() {
    return Path.of(
        Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
  }

  private Optional<Path> named() {
    return Optional.ofNullable(given)
        .or(
            () ->
                Optional.ofNullable(System.getenv(VARIABLE))
                    .filter(text -> !text.isEmpty())
                    .map(Path::of));
  }
}

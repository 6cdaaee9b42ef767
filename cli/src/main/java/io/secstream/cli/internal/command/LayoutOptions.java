package io.secstream.cli.internal.command;

import io.secstream.cli.internal.run.Arrangement;
import io.secstream.cli.internal.sizing.Sizing;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.CompileOptions;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How many tasks and workers a submission asks for, and where its trusted tier runs. */
final class LayoutOptions {
  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "Of each stream, and so its cloud tasks; by default 2. It cannot change later.")
  private @Nullable Integer partitions;

  @Option(
      names = "--trusted-partitions",
      paramLabel = "N",
      description = "The trusted tasks; by default 1. It cannot change later.")
  private @Nullable Integer trustedPartitions;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "The cloud's Storm workers; by default one for every four partitions.")
  private @Nullable Integer workers;

  @Option(
      names = "--trusted-apart",
      negatable = true,
      description = "Submits only the cloud's topology; 'secstream trusted' runs the trusted tier.")
  private @Nullable Boolean trustedApart;

  /** A count that is given stands before the suggested one. */
  CompileOptions applyTo(CompileOptions defaults, Optional<Sizing> sizing) {
    return defaults
        .withPartitions(
            choose(
                "--partitions",
                partitions,
                sizing.map(Sizing::partitions).orElse(defaults.partitions())))
        .withTrustedPartitions(
            choose(
                "--trusted-partitions",
                trustedPartitions,
                sizing.map(Sizing::trustedPartitions).orElse(defaults.trustedPartitions())));
  }

  /** What is left out stays as it was. */
  Arrangement applyTo(Arrangement earlier, Optional<Sizing> sizing) {
    return new Arrangement(
        Objects.requireNonNullElse(trustedApart, earlier.trustedApart()),
        choose("--workers", workers, sizing.map(Sizing::workers).orElse(earlier.workers())));
  }

  private static int choose(String option, @Nullable Integer given, int otherwise) {
    int count = Objects.requireNonNullElse(given, otherwise);
    if (count < 1 || count > Sizing.MOST_PARTITIONS) {
      throw new UsageException(
          "%s takes 1 to %d%s"
              .formatted(
                  option,
                  Sizing.MOST_PARTITIONS,
                  given == null ? ", and this rate needs more; split the devices among apps" : ""));
    }
    return count;
  }
}

package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Publication;
import io.secstream.cli.internal.run.RunInputs;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.CompileOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code secstream publish}. */
@Command(
    name = "publish",
    description =
        "Sends files to a submitted app: readings in their devices' names, or a table's new rows.")
public final class PublishCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private ConfigOption config;

  @Parameters(
      paramLabel = "APP",
      description = "What was submitted, which says how files are read.")
  private String app;

  @Option(
      names = "--input",
      paramLabel = "NAME=FILE",
      description = "A file for the stream or table NAME. A table's files replace all its rows.")
  private List<String> inputs = List.of();

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description =
          "The tables hold for readings from this ISO 8601 date or time on. By default, for all that the cloud has not yet taken.")
  private @Nullable String from;

  @Option(
      names = "--end",
      description = "Ends every stream afterwards, for good, which closes all windows.")
  private boolean end;

  @Option(
      names = "--rejected",
      paramLabel = "FILE",
      description = "Where rejected rows go; by default, the app's name followed by -rejected.csv.")
  private @Nullable Path rejected;

  @Override
  public Integer call() {
    if (inputs.isEmpty() && !end) {
      throw new UsageException("there is nothing to publish; add --input NAME=FILE");
    }
    LoadedApp loaded = LoadedApp.load(app, CompileOptions.defaults());
    String name = loaded.plan().app();
    try (Site site = Site.standing(config.load())) {
      Deployment deployment =
          Deployment.find(loaded, site)
              .orElseThrow(
                  () ->
                      new UsageException(
                          "app " + name + " has not been submitted; run 'secstream submit' first"));
      RunInputs files = InputArguments.read(inputs, deployment.app(), Set.of());
      if (from != null && files.tables().isEmpty()) {
        throw new UsageException("--from is for tables, and no --input names one; leave it out");
      }
      long fromMillis =
          from == null
              ? Long.MIN_VALUE
              : TypedTime.parse("--from", from, loaded.plan().timezone()).toEpochMilli();
      Publication publication =
          new Publication(
              deployment,
              files,
              fromMillis,
              end,
              rejected == null ? Path.of(name + "-rejected.csv") : rejected);
      return publication.send(command.commandLine().getOut(), command.commandLine().getErr());
    }
  }
}

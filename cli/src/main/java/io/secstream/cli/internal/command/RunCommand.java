package io.secstream.cli.internal.command;

import static java.util.Objects.requireNonNull;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.run.FileRun;
import io.secstream.cli.internal.run.Outcome;
import io.secstream.cli.internal.run.Rotation;
import io.secstream.cli.internal.run.RunInputs;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.runtime.internal.table.RedisTableStore;
import io.secstream.topologies.internal.ReferenceApp;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code secstream run}. */
@Command(
    name = "run",
    description = "Plays files through simulated devices, Kafka, Storm and the trusted tier.")
public final class RunCommand implements Callable<Integer> {
  private static final int ROWS_SHOWN = 10;
  private static final int MOST_GROUPS = 1000;

  @Spec private CommandSpec command;
  @Mixin private AppArguments arguments;

  @Option(
      names = "--input",
      paramLabel = "NAME=FILE",
      description =
          "A CSV or JSON Lines file, plain or gzipped, for the stream or table NAME. Repeat it for more files.")
  private @Nullable List<String> inputs;

  @Option(
      names = "--generate",
      paramLabel = "SEED",
      description =
          "In place of --input, has a reference application make up its input from this number.")
  private @Nullable Long seed;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where the results go; by default, the app's name followed by -out.")
  private @Nullable Path out;

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description = "Leaves all that the cloud stored in DIR/cloud, and the keys in DIR/trusted.")
  private @Nullable Path keep;

  @Option(
      names = "--redis",
      paramLabel = "URL",
      description =
          "Keeps the cloud's encrypted tables in this Redis, as in redis://localhost:6379.")
  private @Nullable URI redis;

  @Option(
      names = "--groups",
      paramLabel = "N",
      description = "Spreads the devices over N groups, each with its own keys.")
  private int groups = 1;

  @Option(
      names = "--rotate-every",
      paramLabel = "N",
      description = "Rotates the next group's keys after every N readings.")
  private @Nullable Long rotateEvery;

  @Option(
      names = "--cluster",
      description =
          "Runs separate processes, as 'cluster up' does, in place of the embedded engine.")
  private boolean cluster;

  @Override
  public Integer call() {
    if ((inputs == null) == (seed == null)) {
      throw new ParameterException(
          command.commandLine(),
          "give either --input=NAME=FILE or, for a reference application, --generate=SEED");
    }
    if (groups < 1 || groups > MOST_GROUPS) {
      throw new UsageException("--groups takes a number from 1 to " + MOST_GROUPS);
    }
    if (rotateEvery != null && rotateEvery < 1) {
      throw new UsageException("--rotate-every takes a number of readings, at least 1");
    }
    if (cluster && redis != null) {
      throw new UsageException("--cluster starts its own Redis; leave --redis out");
    }
    Rotation rotation = new Rotation(groups, Objects.requireNonNullElse(rotateEvery, 0L));
    LoadedApp app = arguments.load();
    Path directory = out == null ? Path.of(app.plan().app() + "-out") : out;
    PrintWriter err = command.commandLine().getErr();
    RunInputs files =
        InputArguments.readAll(
            inputs == null ? List.of(generateInput(app, directory)) : inputs, app);
    if (redis != null) {
      RedisTableStore.problemWith(redis)
          .ifPresent(
              problem -> {
                throw new UsageException("the Redis of --redis cannot be used: " + problem);
              });
    }
    if (app.plan().history().keepsAnything()) {
      err.println("warning: 'run' keeps no history; 'secstream submit' does");
    }
    Outcome outcome;
    try (ProgressLine progress = new ProgressLine(err)) {
      outcome =
          new FileRun(app, files, directory, keep, redis, rotation, cluster)
              .execute(progress, deployment -> {});
    }
    outcome.printResults(command.commandLine().getOut(), ROWS_SHOWN);
    outcome.printAccount(err, app.plan().timezone());
    return outcome.exitStatus();
  }

  /** Writes the file beside the results, and returns what --input would name it by. */
  private String generateInput(LoadedApp app, Path directory) {
    ReferenceApp reference =
        arguments
            .reference()
            .orElseThrow(
                () ->
                    new UsageException(
                        "--generate needs a reference application; give this app --input NAME=FILE"));
    Folders.create(directory, "--out");
    Path file = directory.resolve("generated-" + seed + ".csv");
    try {
      Files.write(file, reference.generateFile(requireNonNull(seed)));
    } catch (IOException e) {
      throw new UsageException(
          "cannot write %s: %s; give --out another folder".formatted(file, Folders.reason(e)));
    }
    return app.topology().streams().get(0).name() + "=" + file;
  }
}

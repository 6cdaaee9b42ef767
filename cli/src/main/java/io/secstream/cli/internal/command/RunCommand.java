package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.console.ProgressLine;
import io.secstream.cli.internal.console.UsageException;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.intake.Input;
import io.secstream.cli.internal.run.FileRun;
import io.secstream.cli.internal.run.Outcome;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.schema.StreamSchema;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code secstream run}. */
@Command(
    name = "run",
    description = "Plays files through simulated devices, Kafka, Storm and the trusted tier.",
    footer = "%nExample: secstream run billing.yaml --input readings=march.csv.gz --out march")
public final class RunCommand implements Callable<Integer> {
  private static final int ROWS_SHOWN = 10;

  @Spec private CommandSpec command;
  @Mixin private AppArguments arguments;

  @Option(
      names = "--input",
      paramLabel = "NAME=FILE",
      required = true,
      description = "A CSV file, plain or gzipped, for the stream NAME. Repeat it for more files.")
  private List<String> inputs;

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

  @Override
  public Integer call() {
    LoadedApp app = arguments.load();
    Path directory = out == null ? Path.of(app.plan().app() + "-out") : out;
    PrintWriter err = command.commandLine().getErr();
    Outcome outcome;
    try (ProgressLine progress = new ProgressLine(err)) {
      outcome =
          new FileRun(app, inputsOf(app), directory, keep).execute(progress, deployment -> {});
    }
    outcome.printResults(command.commandLine().getOut(), ROWS_SHOWN);
    outcome.printAccount(err, app.plan().timezone());
    return outcome.exitStatus();
  }

  private List<Input> inputsOf(LoadedApp app) {
    List<Input> found = new ArrayList<>();
    for (String argument : inputs) {
      Input input = input(argument, app);
      requireNew(input, found);
      found.add(input);
    }
    for (Stage stage : app.plan().stagesIn(Tier.CLOUD)) {
      String stream = app.plan().sourceOf(stage).contract().stream();
      if (!stage.operators().isEmpty()
          && found.stream().noneMatch(input -> input.schema().name().equals(stream))) {
        throw new UsageException(
            "stream '" + stream + "' has no file; add --input " + stream + "=FILE");
      }
    }
    return found;
  }

  private static void requireNew(Input input, List<Input> earlier) {
    String stream = input.schema().name();
    for (Input other : earlier) {
      if (other.schema().name().equals(stream) && Folders.isSameFile(other.file(), input.file())) {
        throw new UsageException(
            "stream '%s' is given the file %s twice, so its readings would count twice; give it once"
                .formatted(stream, other.name()));
      }
    }
  }

  private static Input input(String argument, LoadedApp app) {
    List<StreamSchema> streams = app.topology().streams();
    int equals = argument.indexOf('=');
    if (equals < 1 || equals == argument.length() - 1) {
      throw new UsageException(
          "--input needs a stream and a file, as in --input "
              + streams.get(0).name()
              + "=readings.csv");
    }
    String name = argument.substring(0, equals);
    String file = argument.substring(equals + 1);
    StreamSchema schema =
        streams.stream()
            .filter(stream -> stream.name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new UsageException(
                        "--input names the stream '%s', but the app has only %s"
                            .formatted(
                                name,
                                streams.stream()
                                    .map(StreamSchema::name)
                                    .collect(Collectors.joining(", ")))));
    return new Input(
        schema, app.plan().source(schema.name()).contract(), file, TypedPath.parse(file));
  }
}

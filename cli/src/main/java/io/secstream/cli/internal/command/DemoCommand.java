package io.secstream.cli.internal.command;

import io.secstream.cli.internal.console.ExitStatus;
import io.secstream.cli.internal.console.UsageException;
import io.secstream.cli.internal.demo.Demo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code secstream demo}. */
@Command(
    name = "demo",
    description = "Runs the smart-meter application on generated readings, and checks its results.")
public final class DemoCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Leaves the readings, the results and the logs in DIR.")
  private @Nullable Path out;

  @Override
  public Integer call() throws IOException {
    Path directory = out == null ? Files.createTempDirectory("secstream-demo-") : out;
    if (Files.exists(directory.resolve("readings.csv"))) {
      throw new UsageException(
          directory + " already has a readings.csv; give --out another folder");
    }
    new Demo().run(directory, command.commandLine().getOut(), command.commandLine().getErr());
    // Not after a failure, whose message points to the logs in there.
    if (out == null) {
      PathUtils.deleteDirectory(directory);
    }
    return ExitStatus.DONE;
  }
}

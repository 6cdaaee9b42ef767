package io.secstream.cli.internal.command;

import io.secstream.cli.internal.demo.Demo;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.folder.ScratchFolder;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.ProcessEnd;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Option(
      names = "--live",
      description =
          "Runs a live stream with the console open, until Ctrl-C. --out then gets only the logs.")
  private boolean live;

  @Mixin private PortOption port;

  @Override
  public Integer call() throws IOException {
    if (port.isGiven() && !live) {
      throw new UsageException("--port is the console's; add --live");
    }
    if (out == null) {
      runInScratch();
    } else if (!live && Files.exists(out.resolve("readings.csv"))) {
      throw new UsageException(out + " already has a readings.csv; give --out another folder");
    } else {
      Folders.create(out, "--out");
      runIn(out);
    }
    return ExitStatus.DONE;
  }

  private void runInScratch() throws IOException {
    ScratchFolder scratch = new ScratchFolder();
    try {
      runIn(scratch.path());
    } catch (RunFailedException e) {
      // Its message points to the logs in there.
      if (!ProcessEnd.isUnderWay()) {
        scratch.leave();
      }
      throw e;
    }
    scratch.close();
  }

  private void runIn(Path directory) throws IOException {
    CommandLine line = command.commandLine();
    if (live) {
      new LiveDemoRun(line.getOut(), line.getErr()).run(directory.resolve("logs"), port.number());
    } else {
      new Demo().run(directory, line.getOut(), line.getErr());
    }
  }
}

package io.secstream.cli.internal.command;

import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.console.ExitStatus;
import io.secstream.cli.internal.console.UsageException;
import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.folder.ScratchFolder;
import io.secstream.cli.internal.output.ResultFiles;
import io.secstream.cli.internal.output.Written;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.runtime.internal.kafka.StageOffsets;
import io.secstream.runtime.internal.storm.TierTopology;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code secstream results}. */
@Command(
    name = "results",
    description = "Shows a submitted app's results so far, or writes them to files.")
public final class ResultsCommand implements Callable<Integer> {
  private static final int ROWS_SHOWN = 10;

  /** Longer than a worker takes to start. */
  private static final Duration STANDSTILL = Duration.ofSeconds(60);

  @Spec private CommandSpec command;
  @Mixin private SubmittedApp app;
  @Mixin private ConfigOption config;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Writes all rows of each query and vertex to a CSV file in DIR.")
  private @Nullable Path out;

  @Option(
      names = "--no-wait",
      description = "Does not wait for the app to process what has been published.")
  private boolean noWait;

  @Override
  public Integer call() throws InterruptedException {
    PrintWriter err = command.commandLine().getErr();
    if (out != null) {
      Folders.create(out, "--out");
    }
    try (Site site = Site.standing(config.load());
        ScratchFolder scratch = new ScratchFolder()) {
      AppReply stored = Deployment.describe(site, app.name());
      Plan plan = PlanJson.read(stored.getDefinition().getPlan());
      if (!noWait && !hasProcessedAll(site, plan)) {
        err.println(
            "warning: the app has not processed all that was published; 'secstream status' says why");
      }
      try (ResultReader reader = new ResultReader(site.kafka().impatient(), stored);
          ResultFiles files =
              new ResultFiles(plan.resultColumns(), plan.timezone(), scratch.path())) {
        Optional<String> failure = reader.readAll(files::accept);
        Written written = files.writeTo(out == null ? scratch.path() : out);
        written.printFirstRows(command.commandLine().getOut(), ROWS_SHOWN);
        written.printFailures(err, plan.timezone());
        failure.ifPresent(
            reason -> err.println(TerminalText.printable("error: the app is held up: " + reason)));
        return failure.isPresent() || written.failedResults() > 0
            ? ExitStatus.FAILED
            : ExitStatus.DONE;
      }
    }
  }

  private static boolean hasProcessedAll(Site site, Plan plan) throws InterruptedException {
    boolean running;
    try {
      running = site.storm().state(TierTopology.nameOf(plan.app(), Tier.CLOUD)).isPresent();
    } catch (ClusterException | UsageException e) {
      // Workers go on without Nimbus, and results can be read without it.
      running = true;
    }
    try (StageOffsets offsets = new StageOffsets(site.kafka().impatient(), plan)) {
      return offsets.awaitProcessed(running ? STANDSTILL : Duration.ZERO);
    }
  }
}

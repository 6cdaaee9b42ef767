package io.secstream.cli.internal.command;

import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.folder.ScratchFolder;
import io.secstream.cli.internal.output.ResultFiles;
import io.secstream.cli.internal.output.Written;
import io.secstream.cli.internal.results.Delivery;
import io.secstream.cli.internal.results.FileSink;
import io.secstream.cli.internal.results.HistorySink;
import io.secstream.cli.internal.results.KafkaSink;
import io.secstream.cli.internal.results.LatestResult;
import io.secstream.cli.internal.results.PrintingSink;
import io.secstream.cli.internal.results.RedisSink;
import io.secstream.cli.internal.results.ResultLines;
import io.secstream.cli.internal.results.ResultSink;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.PendingWork;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code secstream results}. */
@Command(
    name = "results",
    description = "Shows a submitted app's results, follows them, or delivers them.")
public final class ResultsCommand implements Callable<Integer> {
  private static final int ROWS_SHOWN = 10;

  enum Store {
    REDIS,
    KAFKA,
    HISTORY
  }

  @Spec private CommandSpec command;
  @Mixin private SubmittedApp app;
  @Mixin private ConfigOption config;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Writes all rows of each query and vertex to a CSV file in DIR; with --follow, appends JSON Lines.")
  private @Nullable Path out;

  @Option(
      names = "--to",
      paramLabel = "STORE",
      description =
          "Delivers to redis (redis.trusted), kafka (results.kafka) or history, from where that had got to.")
  private @Nullable Store store;

  @Option(
      names = "--follow",
      description = "Goes on with each revision as it comes, as JSON Lines.")
  private boolean follow;

  @Option(
      names = "--query",
      paramLabel = "NAME",
      description = "Shows the latest row of this query or vertex.")
  private @Nullable String query;

  @Option(
      names = "--key",
      paramLabel = "VALUE",
      description =
          "The group whose row --query shows. Repeat it for each further part of the key.")
  private List<String> key = List.of();

  @Option(names = "--json", description = "Prints JSON Lines in place of tables.")
  private boolean json;

  @Option(
      names = "--no-wait",
      description = "Does not wait for the app to process what has been published.")
  private boolean noWait;

  @Override
  public Integer call() throws InterruptedException {
    requireOneJob();
    if (out != null) {
      Folders.create(out, "--out");
    }
    ClusterConfig cluster = config.load();
    try (Site site = Site.standing(cluster);
        ResultReader reader =
            new ResultReader(site.kafka().impatient(), Deployment.describe(site, app.name()))) {
      Plan plan = reader.plan();
      KafkaAccess kafka = site.kafka().impatient();
      if (query != null && !plan.resultColumns().containsKey(query)) {
        throw new UsageException(
            "app %s has no query or vertex '%s'; %s"
                .formatted(plan.app(), query, Mends.choose(query, plan.resultColumns().keySet())));
      }
      Supplier<ResultSink> sink = sinkFor(cluster, site, plan);
      if (!noWait && !follow && !new PendingWork(site, plan).awaitResults()) {
        warn(PendingWork.WARNING);
      }
      boolean whole = true;
      if (query != null && !follow) {
        whole =
            show(
                new LatestResult(kafka, reader, query, key)
                    .find(cluster.trustedRedis(), this::warn));
      } else if (follow || json || store != null) {
        String done = new Delivery(kafka, reader, follow, this::warn).to(sink);
        if (out != null || store != null) {
          StandardOutput.deliver(done, command.commandLine().getOut());
        }
      } else {
        whole = tabulate(reader);
      }
      if (reader.failure().isPresent()) {
        tell("error: the app is held up: " + reader.failure().get());
        return ExitStatus.FAILED;
      }
      reader.pastFailure().ifPresent(reason -> tell("note: the app has recovered from: " + reason));
      return whole ? ExitStatus.DONE : ExitStatus.FAILED;
    }
  }

  private void requireOneJob() {
    if (Stream.of(out, store, query).filter(Objects::nonNull).count() > 1) {
      throw new UsageException("give only one of --out, --to and --query");
    } else if (query == null && !key.isEmpty()) {
      throw new UsageException("--key needs --query NAME");
    } else if (json && (out != null || store != null)) {
      throw new UsageException("--json is for standard output; leave it out with --out and --to");
    }
  }

  private Supplier<ResultSink> sinkFor(ClusterConfig cluster, Site site, Plan plan) {
    if (store == Store.REDIS) {
      URI redis = cluster.resultsRedis();
      return () -> new RedisSink(redis, plan);
    } else if (store == Store.KAFKA) {
      KafkaAccess target = cluster.resultsKafka();
      return () -> new KafkaSink(target, cluster.kafka().impatient(), plan);
    } else if (store == Store.HISTORY) {
      if (plan.history().results().isEmpty()) {
        throw new UsageException(
            "app %s keeps no results in history; name a query in its 'history' section, and run 'secstream upgrade'"
                .formatted(plan.app()));
      }
      AppReply described = Deployment.describe(site, plan.app());
      return () -> new HistorySink(site.keys(), cluster.history().address(), described);
    }
    Path folder = out;
    return () ->
        folder == null
            ? new PrintingSink(command.commandLine().getOut(), plan, query, key)
            : new FileSink(folder.toAbsolutePath(), plan);
  }

  private boolean show(Optional<String> line) {
    if (line.isEmpty()) {
      tell(
          key.isEmpty()
              ? "error: " + query + " has no row without a key; name a group with --key"
              : "error: "
                  + query
                  + " has no row for the key "
                  + key
                  + "; 'results --json' shows the keys that it has");
      return false;
    }
    ResultLines.Shown row = ResultLines.parse(line.get());
    if (json) {
      StandardOutput.deliver(line.get(), command.commandLine().getOut());
    } else if (row.failure() == null) {
      StandardOutput.deliver(
          TextTable.render(row.columns(), List.of(row.cells())), command.commandLine().getOut());
    }
    if (row.failure() != null) {
      tell("error: the latest row has failed: " + row.failure());
    }
    return row.failure() == null;
  }

  private boolean tabulate(ResultReader reader) {
    Plan plan = reader.plan();
    if (reader.oldest() > 0) {
      warn(
          "Kafka no longer has the app's first results; 'results --follow' can deliver later ones to keep");
    }
    try (ScratchFolder scratch = new ScratchFolder();
        ResultFiles files =
            new ResultFiles(plan.resultColumns(), plan.timezone(), scratch.path())) {
      reader.readAll(files::accept);
      Written written = files.writeTo(out == null ? scratch.path() : out);
      written.printFirstRows(command.commandLine().getOut(), ROWS_SHOWN);
      written.printFailures(command.commandLine().getErr(), plan.timezone());
      return written.failedResults() == 0;
    }
  }

  private void warn(String warning) {
    tell("warning: " + warning);
  }

  private void tell(String message) {
    command.commandLine().getErr().println(TerminalText.printable(message));
  }
}

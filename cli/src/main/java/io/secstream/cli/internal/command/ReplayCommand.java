package io.secstream.cli.internal.command;

import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.run.AppStatus;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.run.TierStatus;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.text.TextTable;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.runtime.internal.kafka.Replay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code secstream replay}. */
@Command(
    name = "replay",
    description = "Feeds the side topic's readings back in, as far as they can still count.")
public final class ReplayCommand implements Callable<Integer> {
  /** Longer than a worker takes to start. */
  private static final Duration STANDSTILL = Duration.ofSeconds(60);

  @Spec private CommandSpec command;
  @Mixin private SubmittedApp app;
  @Mixin private ConfigOption config;

  @Override
  public Integer call() throws InterruptedException {
    try (Site site = Site.standing(config.load());
        ResultReader reader =
            new ResultReader(site.kafka().impatient(), Deployment.describe(site, app.name()))) {
      Plan plan = reader.plan();
      if (AppStatus.tiersOf(site, plan.app()).get(0).status().equals(TierStatus.STOPPED)) {
        throw new UsageException("app " + plan.app() + " is stopped; submit it, and then replay");
      }
      reader.skipToEnd();
      Replay.Report report =
          new Replay(site.kafka().impatient(), plan, reader.watermarkMillis()).run(STANDSTILL);
      StandardOutput.deliver(describe(report), command.commandLine().getOut());
      if (report.deleted() > 0) {
        command
            .commandLine()
            .getErr()
            .println(
                "warning: Kafka deleted "
                    + Counted.of(report.deleted(), "offset")
                    + " of the side topic before this replay, and their readings can never count; replay sooner, or lengthen that topic's retention");
      }
      if (!report.processed()) {
        throw new RunFailedException(
            "the cloud has not taken them all, and will when it goes on; 'secstream status' says why");
      }
      return report.deleted() == 0 && report.never().isEmpty() && report.again().isEmpty()
          ? ExitStatus.DONE
          : ExitStatus.ROWS_REJECTED;
    }
  }

  private static String describe(Replay.Report report) {
    if (report.records() == 0) {
      return report.deleted() == 0
          ? "Nothing has been set aside since the last replay."
          : "Nothing is left to replay.";
    }
    List<List<String>> rows = new ArrayList<>();
    long again = report.again().values().stream().mapToLong(Long::longValue).sum();
    long never = report.never().values().stream().mapToLong(Long::longValue).sum();
    addRow(
        rows,
        report.sent() - again,
        report.processed() ? "now counted, once" : "sent, and not yet judged");
    addRow(rows, report.records() - report.sent() - never, "copies of others in this replay");
    Map<SetAside.Reason, Long> uncounted = new TreeMap<>(report.never());
    report.again().forEach((reason, count) -> uncounted.merge(reason, count, Long::sum));
    uncounted.forEach((reason, count) -> addRow(rows, count, fateOf(reason)));
    return TextTable.titled("Went through " + Counted.of(report.records(), "side record"), rows);
  }

  private static void addRow(List<List<String>> rows, long count, String fate) {
    if (count > 0) {
      rows.add(List.of(String.format(Locale.ROOT, "%,d", count), fate));
    }
  }

  private static String fateOf(SetAside.Reason reason) {
    return switch (reason) {
      case NO_TABLE -> "still waiting for a table; publish it for their time, and replay again";
      case UNKNOWN_KEY_SET ->
          "still under a key set that the cloud lacks; once it is published, stop and submit the app, and replay again";
      case LATE -> "can never count where they were missed: those windows have closed";
      default -> "can never count: " + reason.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    };
  }
}

package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.run.Arrangement;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.run.Upgrader;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.upgrade.Upgrade;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code secstream upgrade}. */
@Command(
    name = "upgrade",
    description = "Switches a submitted app to a changed version of it, at window boundaries.")
public final class UpgradeCommand implements Callable<Integer> {
  private static final String EARLIEST = "earliest";

  @Spec private CommandSpec command;
  @Mixin private ConfigOption config;

  @Parameters(paramLabel = "APP", description = "The new version, with the submitted one's name.")
  private String app;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description =
          "When the changes take effect; by default, at the next window boundary. With a time in the past, or 'earliest', new queries start from what Kafka still holds.")
  private @Nullable String from;

  @Option(names = "--dry-run", description = "Only says what would happen.")
  private boolean dryRun;

  @Option(
      names = "--discard-state",
      description = "Goes ahead even if open windows or a vertex's state cannot carry over.")
  private boolean discardState;

  @Override
  public Integer call() throws InterruptedException {
    LoadedApp loaded = LoadedApp.load(app, CompileOptions.defaults());
    String name = loaded.plan().app();
    OptionalLong fromMillis = fromMillis(loaded.plan().timezone());
    PrintWriter out = command.commandLine().getOut();
    try (Site site = Site.standing(config.load());
        ProgressLine progress = new ProgressLine(command.commandLine().getErr())) {
      Upgrader upgrader = new Upgrader(loaded, site, fromMillis);
      Upgrade upgrade = upgrader.upgrade();
      if (upgrader.keepsThePlan() && loaded.jar() == null) {
        StandardOutput.deliver("App " + name + " has this plan already.", out);
        return ExitStatus.DONE;
      }
      StandardOutput.deliver(upgrade.toText().stripTrailing() + "\n" + devicesLine(upgrade), out);
      if (dryRun) {
        return ExitStatus.DONE;
      }
      if (!upgrade.losses().isEmpty() && !discardState) {
        throw new UsageException(
            "nothing was changed, since state of "
                + upgrade.losses().stream()
                    .map(loss -> "'" + loss.name() + "'")
                    .distinct()
                    .collect(Collectors.joining(", "))
                + " would be lost; upgrade in smaller steps, or add --discard-state");
      }
      progress.step("Upgrading");
      boolean runs = upgrader.apply(discardState);
      boolean apart = Arrangement.of(site.kafka().impatient(), name).trustedApart();
      progress.close();
      if (!upgrader.upgrade().fates().equals(upgrade.fates())) {
        StandardOutput.deliver(
            "The app had moved on meanwhile, so this holds instead:\n"
                + upgrader.upgrade().toText(),
            out);
      }
      StandardOutput.deliver(
          "App "
              + name
              + (runs ? " runs" : " is stopped, and 'submit' starts")
              + " version "
              + upgrade.plan().version()
              + "."
              + (apart ? " Restart each copy of 'secstream trusted'." : ""),
          out);
      return ExitStatus.DONE;
    }
  }

  private OptionalLong fromMillis(ZoneId zone) {
    if (from == null) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(
        from.equalsIgnoreCase(EARLIEST)
            ? Long.MIN_VALUE
            : TypedTime.parse("--from", from, zone).toEpochMilli());
  }

  private static String devicesLine(Upgrade upgrade) {
    return upgrade.newContracts()
        ? "Devices need a new contract. Every group rotates, and they get it with their new keys; until then their readings count for all that began before."
        : "Devices keep their contract and their keys.";
  }
}

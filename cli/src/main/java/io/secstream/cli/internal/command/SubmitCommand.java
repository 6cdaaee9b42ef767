package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.run.AppStatus;
import io.secstream.cli.internal.run.Arrangement;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.run.TierStatus;
import io.secstream.cli.internal.sizing.Sizing;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.wire.AppClock;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code secstream submit}. */
@Command(
    name = "submit",
    description = "Starts an app on a standing cluster, or starts a stopped one again.")
public final class SubmitCommand implements Runnable {
  enum Clock {
    AUTO,
    LIVE,
    FILES
  }

  @Spec private CommandSpec command;
  @Mixin private AppArguments arguments;
  @Mixin private ConfigOption config;
  @Mixin private RateOptions rate;
  @Mixin private LayoutOptions layout;

  @Option(
      names = "--clock",
      paramLabel = "CLOCK",
      description =
          "What closes windows: live (Kafka's clock), files (the times in published files), or auto, the default, which is files until the first device enrols.")
  private Clock clock = Clock.AUTO;

  @Override
  public void run() {
    LoadedApp loaded = arguments.load();
    Optional<Sizing> sizing = rate.sizing(loaded);
    CompileOptions options = layout.applyTo(loaded.options(), sizing);
    LoadedApp app = options.equals(loaded.options()) ? loaded : loaded.compiledWith(options);
    String name = app.plan().app();
    try (Site site = Site.standing(config.load());
        ProgressLine progress = new ProgressLine(command.commandLine().getErr())) {
      // Without Storm, the app would be left with keys and topics, and nothing running.
      site.requireStorm();
      Optional<Deployment> earlier = Deployment.find(app, site);
      earlier.ifPresent(this::requireSameOptions);
      Arrangement before =
          earlier.isPresent()
              ? Arrangement.of(site.kafka().impatient(), name)
              : Arrangement.defaultFor(options);
      Arrangement arrangement = layout.applyTo(before, sizing);
      if (earlier.isPresent() && !arrangement.equals(before)) {
        requireStopped(site, name, before.trustedApart() && !arrangement.trustedApart());
      }
      sizing.ifPresent(
          suggested -> tell(suggested, earlier.map(Deployment::app).orElse(app).options()));
      progress.step("Submitting");
      AppClock chosen =
          earlier
              .map(known -> known.describe().getDefinition().getClock())
              .orElse(AppClock.valueOf(clock.name()));
      Deployment deployment =
          Deployment.register(earlier.map(Deployment::app).orElse(app), site, chosen, List.of());
      arrangement.store(site.kafka().impatient(), name);
      boolean started = deployment.start(arrangement);
      deployment.requirePlaced(arrangement);
      progress.close();
      String state =
          !started
              ? "was running already"
              : earlier.isPresent() ? "runs again, from where it stopped" : "is running";
      String apart =
          arrangement.trustedApart()
              ? " Its trusted tier runs wherever you start 'secstream trusted'."
              : "";
      StandardOutput.deliver(
          "App " + name + " " + state + "." + apart, command.commandLine().getOut());
    }
  }

  private void tell(Sizing suggested, CompileOptions inForce) {
    PrintWriter err = command.commandLine().getErr();
    err.print(suggested.toText());
    if (inForce.partitions() < suggested.partitions()
        || inForce.trustedPartitions() < suggested.trustedPartitions()) {
      err.printf(
          Locale.ROOT,
          "warning: the app has %d partitions and %d trusted ones, which is too few for this rate%n",
          inForce.partitions(),
          inForce.trustedPartitions());
    }
    err.flush();
  }

  private static void requireStopped(Site site, String app, boolean copiesToo) {
    for (TierStatus tier : AppStatus.tiersOf(site, app)) {
      if (!tier.status().equals(TierStatus.APART) && !tier.status().equals(TierStatus.STOPPED)) {
        throw new UsageException(
            "app " + app + " is running; stop it before you change its workers or --trusted-apart");
      } else if (copiesToo && !tier.workers().isEmpty()) {
        throw new UsageException(
            "'secstream trusted' still runs on "
                + String.join(", ", tier.workers())
                + "; end it first");
      }
    }
  }

  /** An option that is left out stays as it was first given. */
  private void requireSameOptions(Deployment earlier) {
    CompileOptions first = earlier.app().options();
    Map<String, Object> fixed =
        Map.of(
            "--additive",
            first.additive(),
            "--plaintext",
            first.plaintext(),
            "--partitions",
            first.partitions(),
            "--trusted-partitions",
            first.trustedPartitions(),
            "--clock",
            Clock.valueOf(earlier.describe().getDefinition().getClock().name()));
    CommandLine.ParseResult given = command.commandLine().getParseResult();
    fixed.forEach(
        (option, value) -> {
          if (!given.matchedOptionValue(option, value).equals(value)) {
            throw new UsageException(
                "app %s was submitted with another %s, which cannot change; leave it out, or give the app another name"
                    .formatted(earlier.plan().app(), option));
          }
        });
    if (first.plaintext() && !given.hasMatchedOption("--plaintext")) {
      throw new UsageException(
          "app "
              + earlier.plan().app()
              + " was submitted with encryption off; add --plaintext, or give the app another name");
    }
  }
}

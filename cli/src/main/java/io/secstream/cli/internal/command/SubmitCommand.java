package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.console.ProgressLine;
import io.secstream.cli.internal.console.UsageException;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Site;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.wire.AppClock;
import java.util.List;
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

  @Option(
      names = "--clock",
      paramLabel = "CLOCK",
      description =
          "What closes windows: live (Kafka's clock), files (the times in published files), or auto, the default, which is files until the first device enrols.")
  private Clock clock = Clock.AUTO;

  @Override
  public void run() {
    LoadedApp app = arguments.load();
    try (Site site = Site.standing(config.load());
        ProgressLine progress = new ProgressLine(command.commandLine().getErr())) {
      // An app whose Storm is away would otherwise be left with keys and topics, and nothing
      // running.
      site.requireStorm();
      Optional<Deployment> earlier = Deployment.find(app, site);
      earlier.ifPresent(this::requireSameOptions);
      progress.step("Submitting");
      AppClock chosen =
          earlier
              .map(known -> known.describe().getDefinition().getClock())
              .orElse(AppClock.valueOf(clock.name()));
      Deployment deployment =
          Deployment.register(earlier.map(Deployment::app).orElse(app), site, chosen, List.of());
      boolean started = deployment.start();
      deployment.requirePlaced();
      progress.close();
      String state =
          !started
              ? "was running already"
              : earlier.isPresent() ? "runs again, from where it stopped" : "is running";
      StandardOutput.deliver(
          "App " + app.plan().app() + " " + state + ".", command.commandLine().getOut());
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

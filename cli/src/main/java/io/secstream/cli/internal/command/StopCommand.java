package io.secstream.cli.internal.command;

import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Site;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code secstream stop}. */
@Command(
    name = "stop",
    description =
        "Stops an app. Its keys, readings and state stay, and 'submit' goes on from there.")
public final class StopCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private SubmittedApp app;
  @Mixin private ConfigOption config;

  @Override
  public void run() {
    String name = app.name();
    try (Site site = Site.standing(config.load())) {
      boolean ran = Deployment.stop(site, name);
      if (!ran) {
        // It refuses a name that was never submitted.
        Deployment.describe(site, name);
      }
      StandardOutput.deliver(
          "App " + name + (ran ? " is stopped." : " was not running."),
          command.commandLine().getOut());
    }
  }
}

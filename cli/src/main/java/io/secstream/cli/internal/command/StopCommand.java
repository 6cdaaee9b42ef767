package io.secstream.cli.internal.command;

import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.run.Deployment;
import io.secstream.cli.internal.run.Site;
import io.secstream.runtime.internal.kafka.Catalogue;
import java.util.List;
import org.apache.kafka.common.KafkaException;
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
      List<String> copies;
      try (Catalogue catalogue = new Catalogue(site.kafka().impatient())) {
        copies = catalogue.trustedCopiesOf(name);
      } catch (KafkaException e) {
        // The topologies are stopped, which is all that was asked.
        copies = List.of();
      }
      String apart =
          copies.isEmpty()
              ? ""
              : " 'secstream trusted' goes on, on "
                  + String.join(", ", copies)
                  + ", until you end it there.";
      StandardOutput.deliver(
          "App " + name + (ran ? " is stopped." : " was not running.") + apart,
          command.commandLine().getOut());
    }
  }
}

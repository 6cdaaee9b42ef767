package io.secstream.cli.internal.command;

import static java.util.stream.Collectors.joining;

import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.run.AppStatus;
import io.secstream.cli.internal.run.Site;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.StatusRequest;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code secstream status}. */
@Command(
    name = "status",
    description =
        "Shows each submitted app: where it runs, how far it has got and what it has counted.")
public final class StatusCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private ConfigOption config;

  @Option(names = "--json", description = "Prints JSON in place of text.")
  private boolean json;

  @Override
  public void run() {
    try (Site site = Site.standing(config.load())) {
      List<AppStatus> apps =
          KeyStatus.parse(
                  site.keys().call(Route.STATUS, StatusRequest.getDefaultInstance()).getJson())
              .apps()
              .stream()
              .map(app -> AppStatus.of(site, app.name()))
              .toList();
      String text =
          apps.isEmpty()
              ? "No app has been submitted."
              : apps.stream().map(AppStatus::toText).collect(joining("\n"));
      StandardOutput.deliver(json ? AppStatus.toJson(apps) : text, command.commandLine().getOut());
    }
  }
}

package io.secstream.cli.internal.command;

import static java.util.stream.Collectors.joining;

import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.monitor.MonitorServer;
import io.secstream.cli.internal.monitor.Samples;
import io.secstream.cli.internal.run.AppStatus;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.UsageException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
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
public final class StatusCommand implements Callable<Integer> {
  @Spec private CommandSpec command;
  @Mixin private ConfigOption config;
  @Mixin private ServeOption serve;

  @Option(names = "--json", description = "Prints JSON in place of text.")
  private boolean json;

  @Override
  public Integer call() {
    Optional<InetSocketAddress> address = serve.address();
    if (json && address.isPresent()) {
      throw new UsageException("give only one of --json and --serve");
    }
    try (Site site = Site.standing(config.load())) {
      if (address.isPresent()) {
        serve(site, address.get());
      } else {
        print(site);
      }
    }
    return ExitStatus.DONE;
  }

  private void print(Site site) {
    List<AppStatus> apps =
        site.keyStatus().apps().stream().map(app -> AppStatus.of(site, app.name())).toList();
    String text =
        apps.isEmpty()
            ? "No app has been submitted."
            : apps.stream().map(AppStatus::toText).collect(joining("\n"));
    StandardOutput.deliver(json ? AppStatus.toJson(apps) : text, command.commandLine().getOut());
  }

  private void serve(Site site, InetSocketAddress address) {
    try (MonitorServer server = new MonitorServer(address, () -> Samples.ofSite(site))) {
      StandardOutput.deliver(server.announcement(), command.commandLine().getOut());
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

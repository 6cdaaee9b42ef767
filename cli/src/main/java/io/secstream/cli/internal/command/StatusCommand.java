package io.secstream.cli.internal.command;

import static java.util.stream.Collectors.joining;

import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.monitor.MonitorServer;
import io.secstream.cli.internal.monitor.Samples;
import io.secstream.cli.internal.run.AppStatus;
import io.secstream.cli.internal.run.Site;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.text.TerminalText;
import io.secstream.keymanager.internal.service.KeyStatus;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.runtime.internal.stage.StageException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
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
      if (address.isEmpty()) {
        return print(site);
      }
      serve(site, address.get());
    }
    return ExitStatus.DONE;
  }

  /** An app whose records cannot be read must not hide the others. */
  private int print(Site site) {
    List<String> names =
        site.keyStatus().apps().stream().map(KeyStatus.AppKeyStatus::name).toList();
    List<AppStatus> apps = new ArrayList<>();
    for (String name : names) {
      try {
        apps.add(AppStatus.of(site, name));
      } catch (StageException | FormatException e) {
        command
            .commandLine()
            .getErr()
            .println(TerminalText.printable("error: app " + name + ": " + e.getMessage()));
      }
    }
    String text =
        names.isEmpty()
            ? "No app has been submitted."
            : apps.stream().map(AppStatus::toText).collect(joining("\n"));
    StandardOutput.deliver(json ? AppStatus.toJson(apps) : text, command.commandLine().getOut());
    return apps.size() < names.size() ? ExitStatus.FAILED : ExitStatus.DONE;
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

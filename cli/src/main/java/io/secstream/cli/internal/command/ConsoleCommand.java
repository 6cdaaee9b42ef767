package io.secstream.cli.internal.command;

import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.config.KeySettings;
import io.secstream.cli.internal.console.ConsoleRelay;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.ConsoleRequest;
import java.io.PrintWriter;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code secstream console}. */
@Command(
    name = "console",
    description =
        "Brings the key manager's console to your browser: plans, live results, rotation and revocation.")
public final class ConsoleCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private ConfigOption config;
  @Mixin private PortOption port;

  @Override
  public void run() {
    int number = port.number();
    KeySettings settings = config.load().keys();
    KeyClient keys = new KeyClient(new IdentityFolder(settings.operator()), settings.url());
    // A key manager that is away, or that refuses this operator, is better told of here.
    keys.call(Route.CONSOLE, ConsoleRequest.newBuilder().setPage("nothing").build());
    PrintWriter out = command.commandLine().getOut();
    try (ConsoleRelay relay =
        new ConsoleRelay(
            keys, number, link -> out.println("A browser has signed in. For another: " + link))) {
      StandardOutput.deliver(
          "Open this link, which works once. Ctrl-C signs you out.\n" + relay.link(), out);
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

package io.secstream.cli.internal.command;

import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.monitor.MonitorServer;
import io.secstream.cli.internal.monitor.Samples;
import io.secstream.cli.internal.run.TrustedCopy;
import io.secstream.cli.internal.terminal.Foreground;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.apache.kafka.common.errors.InterruptException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code secstream trusted}. */
@Command(
    name = "trusted",
    description =
        "Runs an app's trusted tier here, apart from Storm, until it is stopped. Copies share the work.")
public final class TrustedCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private SubmittedApp app;
  @Mixin private ConfigOption config;
  @Mixin private ServeOption serve;

  @Override
  public void run() {
    Optional<InetSocketAddress> address = serve.address();
    String name = app.name();
    // A copy that leaves its group in good order is replaced at once.
    try (Foreground foreground = new Foreground();
        TrustedCopy copy = new TrustedCopy(config.load(), name, app.classes(), this::tell);
        MonitorServer server =
            address
                .map(at -> new MonitorServer(at, () -> Samples.ofCopy(name, copy)))
                .orElse(null)) {
      if (server != null) {
        StandardOutput.deliver(server.announcement(), command.commandLine().getOut());
      }
      runUntilInterrupted(copy);
    }
  }

  private void runUntilInterrupted(TrustedCopy copy) {
    try {
      while (!Thread.interrupted()) {
        copy.partitions().step();
      }
    } catch (InterruptException e) {
      // Kafka's clients cannot close while the thread is still marked.
      var unused = Thread.interrupted();
    }
    tell("This copy stops");
  }

  private void tell(String news) {
    Foreground.tell(command.commandLine().getErr(), news);
  }
}

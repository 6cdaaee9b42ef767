package io.secstream.cli.internal.command;

import io.secstream.cli.internal.console.ConsoleRelay;
import io.secstream.cli.internal.demo.LiveDemo;
import io.secstream.cli.internal.embedded.ClusterException;
import io.secstream.cli.internal.run.Workspace;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.Foreground;
import io.secstream.cli.internal.terminal.ProgressLine;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.runtime.internal.stage.StageException;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import org.apache.kafka.common.KafkaException;

/** {@code secstream demo --live}: runs until Ctrl-C, and tells how the results hold. */
final class LiveDemoRun {
  private static final int SECONDS_BETWEEN_NEWS = 20;

  private final PrintWriter out;
  private final PrintWriter err;

  LiveDemoRun(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  void run(Path logs, int port) throws IOException {
    try (Workspace workspace = new Workspace(null);
        ProgressLine progress = new ProgressLine(err)) {
      LiveDemo demo = new LiveDemo(workspace, logs, progress);
      // The meters must stop before Kafka does, and what is registered last ends first.
      try (Foreground foreground = new Foreground();
          demo;
          ConsoleRelay relay =
              new ConsoleRelay(
                  demo.keys(),
                  port,
                  link -> out.println("A browser has signed in. For another: " + link))) {
        progress.close();
        out.println(
            "Five meters send encrypted readings each second, and a sixth is asleep. In the console, rotate");
        out.println(
            "a group and watch the results go on. This link works once, and Ctrl-C ends the demo.");
        out.println(relay.link());
        openInBrowser(relay.link());
        follow(demo);
      }
    } catch (StageException
        | ClusterException
        | KafkaException
        | KeyServiceException
        | RunFailedException e) {
      throw new RunFailedException(e.getMessage() + "\nThe logs are in " + logs, e);
    }
  }

  private void follow(LiveDemo demo) throws IOException {
    LiveDemo.Standing standing = new LiveDemo.Standing(0, 0, 0);
    try {
      for (long second = 1; ; second++) {
        standing = demo.step();
        if (second % SECONDS_BETWEEN_NEWS == 0) {
          tell(standing);
        }
      }
    } catch (InterruptedException e) {
      tell(standing);
    } catch (RuntimeException | IOException e) {
      // Libraries wrap an interrupt, and Kafka's clients cannot close while the thread is marked.
      if (!Thread.interrupted()) {
        throw e;
      }
      tell(standing);
    }
  }

  private void tell(LiveDemo.Standing standing) {
    out.println(
        Counted.of(standing.readings(), "reading")
            + ", "
            + Counted.of(standing.rotations(), "rotation")
            + ", and "
            + Counted.of(standing.exactWindows(), "window")
            + " equal to a plain computation.");
  }

  private static void openInBrowser(URI link) {
    boolean mac = System.getProperty("os.name", "").startsWith("Mac");
    if (mac || System.getenv("DISPLAY") != null || System.getenv("WAYLAND_DISPLAY") != null) {
      try {
        new ProcessBuilder(mac ? "open" : "xdg-open", link.toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
      } catch (IOException e) {
        // The link has been printed.
      }
    }
  }
}

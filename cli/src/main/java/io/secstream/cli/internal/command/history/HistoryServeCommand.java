package io.secstream.cli.internal.command.history;

import io.secstream.cli.internal.command.StandardOutput;
import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.config.HistorySettings;
import io.secstream.cli.internal.terminal.Foreground;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.history.internal.service.HistoryServer;
import io.secstream.history.internal.service.KafkaIntake;
import io.secstream.history.internal.store.Database;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.net.URI;
import java.nio.file.Files;
import java.time.Clock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = "Runs the history service, which holds no key, until it is stopped.")
final class HistoryServeCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private ConfigOption config;

  @Override
  public void run() {
    ClusterConfig cluster = config.load();
    try (Foreground foreground = new Foreground()) {
      // Within it, since the process may end as soon as the foreground is left.
      try {
        serve(cluster.history(), cluster.kafka());
      } catch (InterruptedException e) {
        Foreground.tell(command.commandLine().getErr(), "The history service has stopped");
      }
    }
  }

  private void serve(HistorySettings history, KafkaAccess kafka) throws InterruptedException {
    HistoryServer.Settings settings = settingsOf(history);
    Clock clock = Clock.systemUTC();
    try (Database database = history.database().open();
        KafkaIntake intake = new KafkaIntake(kafka, database, clock);
        HistoryServer server = new HistoryServer(database, intake, settings, clock)) {
      StandardOutput.deliver(
          "The history service serves %s. Its database is %s."
              .formatted(history.address().url(), history.database()),
          command.commandLine().getOut());
      server.join();
    }
  }

  private static HistoryServer.Settings settingsOf(HistorySettings history) {
    URI url = history.address().url();
    boolean secure = url.getScheme().equals("https");
    if (secure != history.certificate().isPresent()) {
      throw new UsageException(
          secure
              ? "history.url is https, so the service needs history.certificate and history.key; add both"
              : "history.certificate is for https, and history.url is http; change the URL");
    } else if (!Files.isRegularFile(history.signers())) {
      throw new UsageException(
          "there is no file %s; copy signers.pem from a trusted host's certificate folder, and name it in history.signers"
              .formatted(history.signers()));
    }
    return new HistoryServer.Settings(
        history.listen(), url.getPort(), history.signers(), history.certificate().orElse(null));
  }
}

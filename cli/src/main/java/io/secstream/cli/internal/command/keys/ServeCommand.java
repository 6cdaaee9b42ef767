package io.secstream.cli.internal.command.keys;

import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.config.KeySettings;
import io.secstream.cli.internal.console.KeyConsole;
import io.secstream.cli.internal.embedded.Logs;
import io.secstream.cli.internal.keys.KafkaCloud;
import io.secstream.cli.internal.terminal.ExitStatus;
import io.secstream.cli.internal.terminal.ProcessEnd;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.keymanager.internal.service.StoreFolder;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Runs the key manager until it is stopped.")
final class ServeCommand implements Callable<Integer> {
  @Mixin private StoreAccess access;

  @Option(
      names = "--certificate-lifetime",
      paramLabel = "SPAN",
      description = "How long a certificate lasts; by default 365d. Each is renewed halfway.")
  private Duration lifetime = StoreFolder.CERTIFICATE_LIFETIME;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (lifetime.toSeconds() < 10 || lifetime.toDays() > 36_500) {
      throw new UsageException("--certificate-lifetime takes a span from 10s to 36500d");
    }
    ClusterConfig config = access.config();
    KeySettings keys = config.keys();
    try (KafkaCloud cloud = new KafkaCloud(config.kafka());
        KeyConsole console = new KeyConsole(config.kafka())) {
      KeyStore store = access.store().open(access.masterKey().existing());
      Path log = keys.store().resolve("server.log");
      if (Files.notExists(log)) {
        PrivateFiles.write(log, new byte[0]);
      }
      Logs.toFile(log);
      try (KeyServer server =
              KeyServer.start(
                  store,
                  cloud,
                  new KeyServer.Settings(
                      keys.url(), keys.listen(), lifetime, config.history().address()),
                  console);
          ProcessEnd.Registration atEnd = ProcessEnd.register(server::close)) {
        access.print("The key manager serves " + server.url() + ". Its log is " + log + ".");
        server.join();
      }
    }
    return ExitStatus.DONE;
  }
}

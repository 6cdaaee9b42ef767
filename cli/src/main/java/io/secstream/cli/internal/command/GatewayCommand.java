package io.secstream.cli.internal.command;

import io.secstream.cli.internal.config.ClusterConfig;
import io.secstream.cli.internal.config.ConfigOption;
import io.secstream.cli.internal.config.GatewaySettings;
import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.monitor.MonitorServer;
import io.secstream.cli.internal.monitor.Samples;
import io.secstream.cli.internal.terminal.Foreground;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.gateway.internal.Broker;
import io.secstream.gateway.internal.Gateway;
import io.secstream.gateway.internal.GatewayException;
import io.secstream.gateway.internal.Journal;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code secstream gateway}. */
@Command(
    name = "gateway",
    description =
        "Carries small devices' readings from an MQTT broker to Kafka, and their sealed keys back,"
            + " until it is stopped. It holds no keys.",
    footer =
        "%nEach option stands in for the key of its name under 'gateway' in the configuration.")
public final class GatewayCommand implements Runnable {
  @Spec private CommandSpec command;
  @Mixin private ConfigOption config;
  @Mixin private ServeOption serve;

  @Option(
      names = "--broker",
      paramLabel = "URL",
      description = "The MQTT broker, as " + Broker.ADDRESS_FORM + ".")
  private @Nullable String address;

  @Option(names = "--user", paramLabel = "NAME", description = "The gateway's MQTT user name.")
  private @Nullable String user;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "A file whose first line is its password.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--broker-authority",
      paramLabel = "FILE",
      description = "The certificates that vouch for the broker, as PEM; by default Java's own.")
  private @Nullable Path brokerAuthority;

  @Option(
      names = "--key-authority",
      paramLabel = "FILE",
      description = "What 'secstream keys authority' printed.")
  private @Nullable Path keyAuthority;

  @Override
  public void run() {
    Optional<InetSocketAddress> monitored = serve.address();
    Journal journal = new Journal(this::tell);
    try (Foreground foreground = new Foreground();
        Gateway gateway = open(config.load(), journal);
        MonitorServer server =
            monitored
                .map(at -> new MonitorServer(at, () -> Samples.ofGateway(journal)))
                .orElse(null)) {
      if (server != null) {
        StandardOutput.deliver(server.announcement(), command.commandLine().getOut());
      }
      gateway.serve();
    } catch (InterruptedException e) {
      tell("The gateway stops: " + journal.summary());
    } catch (GatewayException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  private Gateway open(ClusterConfig cluster, Journal journal) {
    Broker broker = broker(cluster.gateway());
    Path authority =
        Optional.ofNullable(keyAuthority)
            .or(cluster.gateway()::keyAuthority)
            .orElseThrow(
                () ->
                    new UsageException(
                        "the gateway must know the key manager; save what 'secstream keys authority' prints, and name it with --key-authority or gateway.key_authority"));
    KafkaAccess kafka = cluster.kafka().impatient();
    // This says what is wrong with Kafka's settings, without quoting a password.
    kafka.newAdmin().close(Duration.ZERO);
    return new Gateway(broker, kafka.settings(), cluster.keys().url(), authority, journal);
  }

  private Broker broker(GatewaySettings filed) {
    Broker broker =
        new Broker(
            Optional.ofNullable(address)
                .map(GatewayCommand::parseAddress)
                .or(filed::broker)
                .orElseThrow(
                    () ->
                        new UsageException(
                            "name the MQTT broker with --broker or gateway.broker, as "
                                + Broker.ADDRESS_FORM)),
            Optional.ofNullable(user).or(filed::user),
            Optional.ofNullable(passwordFile).map(GatewayCommand::firstLine).or(filed::password),
            Optional.ofNullable(brokerAuthority).or(filed::brokerAuthority));
    if (broker.authority().isPresent() && !broker.usesTls()) {
      throw new UsageException(
          "a broker authority is for TLS; write the broker as mqtts://HOST:PORT");
    }
    if (broker.password().isPresent() && broker.user().isEmpty()) {
      throw new UsageException("a password needs a user; give --user or gateway.user");
    }
    return broker;
  }

  private static URI parseAddress(String text) {
    try {
      URI url = new URI(text);
      if (Broker.isAddress(url)) {
        return url;
      }
    } catch (URISyntaxException e) {
      // Its message would quote the text, which may hold a password.
    }
    throw new UsageException("--broker must be written as " + Broker.ADDRESS_FORM);
  }

  private static String firstLine(Path file) {
    try (BufferedReader text = Files.newBufferedReader(file)) {
      return Objects.requireNonNullElse(text.readLine(), "");
    } catch (IOException e) {
      throw new UsageException(
          "cannot read " + file + ": " + Folders.reason(e) + "; check --password-file");
    }
  }

  private void tell(String news) {
    Foreground.tell(command.commandLine().getErr(), news);
  }
}

package io.secstream.cli.internal.command;

import io.secstream.cli.internal.monitor.MonitorServer;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --serve} option. */
final class ServeOption {
  @Option(
      names = "--serve",
      paramLabel = "[HOST:]PORT",
      description =
          "Serves /health and Prometheus's /metrics over HTTP; without HOST, on loopback.")
  private @Nullable String address;

  Optional<InetSocketAddress> address() {
    return Optional.ofNullable(address).map(MonitorServer::parseAddress);
  }
}

package io.secstream.gateway.internal;

import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/**
 * How to reach the MQTT broker.
 *
 * @param authority the certificates that vouch for it under TLS; with none, the JVM's own
 */
public record Broker(
    URI address, Optional<String> user, Optional<String> password, Optional<Path> authority) {
  public static final String ADDRESS_FORM = "mqtt://HOST:PORT, or mqtts://HOST:PORT for TLS";
  private static final int LAST_PORT = 65_535;

  public static boolean isAddress(URI url) {
    return String.valueOf(url.getScheme()).matches("mqtts?")
        && url.getHost() != null
        && url.getPort() > 0
        && url.getPort() <= LAST_PORT
        && url.getUserInfo() == null
        && url.getPath().matches("/?");
  }

  public boolean usesTls() {
    return address.getScheme().equals("mqtts");
  }

  /** Leaves the password out. */
  @Override
  public String toString() {
    return address.toString();
  }
}

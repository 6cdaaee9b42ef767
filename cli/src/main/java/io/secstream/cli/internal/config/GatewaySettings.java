package io.secstream.cli.internal.config;

import io.secstream.gateway.internal.Broker;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What the configuration file says of the gateway. Its options can stand in for each.
 *
 * @param brokerAuthority the certificates that vouch for the MQTT broker
 * @param keyAuthority those that vouch for the key manager
 */
public record GatewaySettings(
    Optional<URI> broker,
    Optional<String> user,
    Optional<String> password,
    Optional<Path> brokerAuthority,
    Optional<Path> keyAuthority) {
  static final List<String> KEYS =
      List.of("broker", "user", "password", "broker_authority", "key_authority");

  static GatewaySettings of(Map<String, Setting> given) {
    Function<String, Optional<Setting>> find = key -> Optional.ofNullable(given.get(key));
    return new GatewaySettings(
        find.apply("broker").map(url -> url.url(Broker::isAddress, Broker.ADDRESS_FORM)),
        find.apply("user").map(Setting::text),
        find.apply("password").map(Setting::text),
        find.apply("broker_authority").map(Setting::path),
        find.apply("key_authority").map(Setting::path));
  }

  /** Leaves the password out. */
  @Override
  public String toString() {
    return "the gateway's settings";
  }
}

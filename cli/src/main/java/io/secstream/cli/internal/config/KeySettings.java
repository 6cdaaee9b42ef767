package io.secstream.cli.internal.config;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the key manager is, and where its files are.
 *
 * @param url where clients reach it
 * @param listen the address that it binds
 * @param operator the operator's certificate folder
 * @param trusted the trusted workers' certificate folder, on trusted hosts
 */
public record KeySettings(
    URI url, String listen, Path store, Path operator, Path trusted, @Nullable Path masterKeyFile) {
  static final List<String> KEYS =
      List.of("url", "listen", "store", "operator", "trusted", "master_key_file");

  static KeySettings of(Path file, Map<String, Setting> given) {
    Path keys = file.toAbsolutePath().resolveSibling("keys").normalize();
    return new KeySettings(
        find(given, "url")
            .map(
                url -> url.url(address -> "https".equals(address.getScheme()), "https://HOST:PORT"))
            .orElse(URI.create("https://127.0.0.1:7443")),
        find(given, "listen").map(Setting::text).orElse("127.0.0.1"),
        find(given, "store").map(Setting::path).orElse(keys.resolve("store")),
        find(given, "operator").map(Setting::path).orElse(keys.resolve("operator")),
        find(given, "trusted").map(Setting::path).orElse(keys.resolve("trusted")),
        find(given, "master_key_file").map(Setting::path).orElse(null));
  }

  private static Optional<Setting> find(Map<String, Setting> given, String key) {
    return Optional.ofNullable(given.get(key));
  }
}

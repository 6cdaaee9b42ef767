package io.secstream.cli.internal.config;

import io.secstream.history.internal.service.ServerCertificate;
import io.secstream.protocol.internal.history.HistoryAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where the history service is, and what it runs with.
 *
 * @param address where clients reach it
 * @param listen the address that it binds
 * @param signers a PEM file with the public keys that sign owners' passes
 * @param certificate what it shows for https
 */
public record HistorySettings(
    HistoryAddress address,
    String listen,
    HistoryDatabase database,
    Path signers,
    Optional<ServerCertificate> certificate) {
  static final List<String> KEYS =
      List.of("url", "authority", "listen", "database", "signers", "certificate", "key");

  static HistorySettings of(Path file, KeySettings keys, Map<String, Setting> given) {
    Function<String, Optional<Setting>> find = key -> Optional.ofNullable(given.get(key));
    URI url =
        find.apply("url")
            .map(
                setting ->
                    setting.url(
                        HistorySettings::isAddress,
                        "https://HOST:PORT, or http://127.0.0.1:PORT on this machine"))
            .orElse(URI.create("http://127.0.0.1:7444"));
    Path usualDatabase = file.toAbsolutePath().resolveSibling("history/history.db").normalize();
    return new HistorySettings(
        new HistoryAddress(url, find.apply("authority").map(Setting::path).orElse(null)),
        find.apply("listen").map(Setting::text).orElse("127.0.0.1"),
        find.apply("database")
            .map(HistoryDatabase::of)
            .orElse(HistoryDatabase.inFile(usualDatabase)),
        find.apply("signers").map(Setting::path).orElse(keys.trusted().resolve("signers.pem")),
        certificateOf(given.get("certificate"), given.get("key")));
  }

  /** Messages quote the address, so it has no room for a password. */
  private static boolean isAddress(URI url) {
    return url.getUserInfo() == null
        && url.getQuery() == null
        && url.getPath().matches("/?")
        && ("https".equals(url.getScheme())
            || ("http".equals(url.getScheme()) && HistoryAddress.isLoopback(url.getHost())));
  }

  private static Optional<ServerCertificate> certificateOf(
      @Nullable Setting chain, @Nullable Setting key) {
    if (chain != null && key != null) {
      return Optional.of(new ServerCertificate(chain.path(), key.path()));
    } else if (chain != null) {
      throw chain.problem("needs its private key; add history.key");
    } else if (key != null) {
      throw key.problem("needs its certificate; add history.certificate");
    }
    return Optional.empty();
  }
}

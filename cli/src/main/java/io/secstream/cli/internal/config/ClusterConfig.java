package io.secstream.cli.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.cli.internal.folder.Folders;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/** The configuration file: how to reach Kafka, Storm, Redis, the key manager and history. */
public final class ClusterConfig {
  private static final String BOOTSTRAP_SERVERS = "bootstrap.servers";
  private static final int MAX_BYTES = 1 << 20;
  private static final List<String> SECTIONS =
      List.of("kafka", "storm", "redis", "keys", "history", "results", "gateway");

  /** One value for all clients would have the stages share offsets, or fence each other. */
  private static final Set<String> PER_CLIENT =
      Set.of("group.id", "group.instance.id", "group.protocol", "transactional.id");

  private final Path file;
  private final Map<String, String> kafka;
  private final Map<String, String> resultsKafka;
  private final Map<String, Object> storm = new LinkedHashMap<>();
  private final @Nullable URI cloudRedis;
  private final @Nullable URI trustedRedis;
  private final KeySettings keys;
  private final GatewaySettings gateway;
  private final HistorySettings history;

  private ClusterConfig(Path file, Map<String, Setting> sections) {
    this.file = file;
    kafka = kafkaSettings(sections);
    resultsKafka = kafkaSettings(section(sections, "results", List.of("kafka")));
    section(sections, "storm", List.of())
        .forEach((key, value) -> storm.put(key, stormValue(key, value)));
    Map<String, Setting> redis = section(sections, "redis", List.of("cloud", "trusted"));
    cloudRedis = redisUrl(redis.get("cloud"));
    trustedRedis = redisUrl(redis.get("trusted"));
    keys = KeySettings.of(file, section(sections, "keys", KeySettings.KEYS));
    gateway = GatewaySettings.of(section(sections, "gateway", GatewaySettings.KEYS));
    history = HistorySettings.of(file, keys, section(sections, "history", HistorySettings.KEYS));
  }

  /** What an empty file in this place would say. */
  public static ClusterConfig defaults(Path file) {
    return new ClusterConfig(file, Map.of());
  }

  /**
   * Reads the file, with {@code ${env:NAME}} taken from this process's environment.
   *
   * @throws UsageException if it is missing, unreadable or wrong
   */
  public static ClusterConfig read(Path file) {
    return read(file, System::getenv);
  }

  static ClusterConfig read(Path file, Function<String, @Nullable String> environment) {
    return new ClusterConfig(
        file,
        Setting.parse(file, textOf(file), environment)
            .map(root -> root.entries(SECTIONS))
            .orElse(Map.of()));
  }

  public Path file() {
    return file;
  }

  /**
   * Returns the settings of every Kafka client.
   *
   * @throws UsageException if the file names no broker
   */
  public KafkaAccess kafka() {
    if (!kafka.containsKey(BOOTSTRAP_SERVERS)) {
      throw absent("Kafka", "kafka: {bootstrap.servers: 'HOST:9092'}");
    }
    return new KafkaAccess(kafka);
  }

  /**
   * Returns the settings of Storm's client.
   *
   * @throws UsageException if the file names no Nimbus
   */
  public Map<String, Object> storm() {
    if (!storm.containsKey(Config.NIMBUS_SEEDS)) {
      throw absent("Storm", "storm: {nimbus.seeds: [HOST]}");
    }
    return Collections.unmodifiableMap(storm);
  }

  public @Nullable URI cloudRedis() {
    return cloudRedis;
  }

  public @Nullable URI trustedRedis() {
    return trustedRedis;
  }

  /**
   * The trusted tier's own settings, if its certificate folder has any, and otherwise {@link
   * #kafka}.
   */
  public KafkaAccess trustedKafka() {
    KafkaAccess own = new KafkaAccess(kafka).orThoseIn(keys.trusted());
    return own.settings().containsKey(BOOTSTRAP_SERVERS) ? own : kafka();
  }

  /**
   * The Kafka on the trusted side that takes results. Throws {@link UsageException} if there is
   * none.
   */
  public KafkaAccess resultsKafka() {
    if (!resultsKafka.containsKey(BOOTSTRAP_SERVERS)) {
      throw new UsageException(
          file
              + " names no Kafka for results; add \"results: {kafka: {bootstrap.servers: 'HOST:9092'}}\" to it");
    }
    return new KafkaAccess(resultsKafka);
  }

  /**
   * The trusted Redis. Throws {@link UsageException} if there is none, or it has the cloud's
   * address.
   */
  public URI resultsRedis() {
    if (trustedRedis == null) {
      throw absent("trusted Redis", "redis: {trusted: 'redis://HOST:6379'}");
    }
    if (cloudRedis != null
        && cloudRedis.getPort() == trustedRedis.getPort()
        && !Collections.disjoint(namesOf(cloudRedis.getHost()), namesOf(trustedRedis.getHost()))) {
      throw new UsageException(
          "redis.trusted in "
              + file
              + " is the cloud's Redis, which must not see results in the clear; name another");
    }
    return trustedRedis;
  }

  public KeySettings keys() {
    return keys;
  }

  public GatewaySettings gateway() {
    return gateway;
  }

  public HistorySettings history() {
    return history;
  }

  @Override
  public String toString() {
    return "the configuration in " + file;
  }

  private UsageException absent(String service, String example) {
    return new UsageException(
        "%s names no %s; add \"%s\" to it, or start a local cluster with 'secstream cluster up'"
            .formatted(file, service, example));
  }

  private static Map<String, Setting> section(
      Map<String, Setting> sections, String name, List<String> known) {
    Setting section = sections.get(name);
    return section == null ? Map.of() : section.entries(known);
  }

  private static Map<String, String> kafkaSettings(Map<String, Setting> parent) {
    Map<String, String> settings = new LinkedHashMap<>();
    section(parent, "kafka", List.of())
        .forEach((key, value) -> settings.put(key, kafkaValue(key, value)));
    return settings;
  }

  private static String kafkaValue(String key, Setting value) {
    String text = joined(value);
    if (PER_CLIENT.contains(key)) {
      throw value.problem("is set by SecStream for each client; remove it");
    } else if ((key.equals("acks") && !text.strip().matches("all|-1"))
        || (key.equals("enable.idempotence") && !text.strip().equalsIgnoreCase("true"))) {
      throw value.problem("would let Kafka lose or double records; remove it");
    }
    return text;
  }

  private static String joined(Setting list) {
    return list.items().stream().map(Setting::text).collect(Collectors.joining(","));
  }

  /** A host's name, and its addresses if it has any here. */
  private static Set<String> namesOf(String host) {
    Set<String> names = new HashSet<>(Set.of(host.toLowerCase(Locale.ROOT)));
    try {
      Stream.of(InetAddress.getAllByName(host))
          .map(InetAddress::getHostAddress)
          .forEach(names::add);
    } catch (UnknownHostException e) {
      // The cloud's Redis need not be known on the trusted side.
    }
    return names;
  }

  private static Object stormValue(String key, Setting value) {
    return switch (key) {
      case Config.NIMBUS_SEEDS -> List.of(joined(value).strip().split("\\s*,\\s*", -1));
      case Config.TOPOLOGY_WORKERS ->
          throw value.problem("is set by 'submit' for each tier; remove it, and give --workers");
      case Config.NIMBUS_THRIFT_PORT -> value.port();
      default -> value.typed();
    };
  }

  private static @Nullable URI redisUrl(@Nullable Setting url) {
    return url == null
        ? null
        : url.url(
            ClusterConfig::isRedis,
            "redis://[:PASSWORD@]HOST:PORT, with the password's punctuation percent-encoded");
  }

  private static boolean isRedis(URI url) {
    return String.valueOf(url.getScheme()).matches("rediss?")
        && (url.getUserInfo() == null || url.getUserInfo().contains(":"))
        && url.getPath().matches("(/[0-9]{0,9})?");
  }

  private static String textOf(Path file) {
    try (InputStream input = Files.newInputStream(file)) {
      byte[] bytes = input.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new UsageException(file + " has over 1 MiB; give --config a configuration file");
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new UsageException(file + " is not UTF-8 text; save it as UTF-8");
    } catch (IOException e) {
      throw new UsageException(
          "cannot read the configuration %s: %s; check --config and %s"
              .formatted(file, Folders.reason(e), ConfigOption.VARIABLE));
    }
  }
}

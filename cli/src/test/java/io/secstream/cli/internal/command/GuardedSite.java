package io.secstream.cli.internal.command;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.cli.internal.embedded.EmbeddedKafka;
import io.secstream.cli.internal.embedded.EmbeddedStorm;
import io.secstream.cli.internal.keys.LocalKeyManager;
import io.secstream.cli.internal.live.RedisServer;
import io.secstream.cli.internal.run.Site;
import io.secstream.keymanager.internal.server.KeyServer;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import redis.clients.jedis.Jedis;

/**
 * A site in this JVM whose Kafka and trusted Redis want passwords, with a configuration file for
 * it.
 */
final class GuardedSite implements AutoCloseable {
  private static final String PLAIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  final Path config;
  final Site site;
  final EmbeddedKafka resultsKafka;
  final LocalKeyManager keyManager;
  final RedisServer redis;
  private final EmbeddedKafka kafka;
  private final EmbeddedStorm storm;

  GuardedSite(Path directory) throws IOException, InterruptedException {
    kafka =
        EmbeddedKafka.start(
            directory.resolve("kafka"),
            Map.of(
                "listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
                "inter.broker.listener.name", "PLAINTEXT",
                "sasl.enabled.mechanisms", "PLAIN",
                "sasl.mechanism.inter.broker.protocol", "PLAIN",
                "listener.name.plaintext.plain.sasl.jaas.config",
                    PLAIN
                        + "username=\"cloud\" password=\"one\" user_cloud=\"one\" user_vault=\"two\";"),
            login("cloud", "one"));
    resultsKafka = EmbeddedKafka.start(directory.resolve("results-kafka"));
    storm = EmbeddedStorm.start(directory.resolve("storm"));
    redis = new RedisServer(directory.resolve("redis"));
    try (Jedis open = new Jedis(redis.address())) {
      open.configSet("requirepass", "three");
    }
    KafkaAccess access = access("cloud", "one");
    keyManager =
        new LocalKeyManager(directory.resolve("keys"), access, KeyServer.Settings.onLoopback(0));
    site =
        new Site(
            access,
            () -> storm,
            null,
            keyManager.url(),
            keyManager.operator(),
            keyManager.trusted());
    Files.write(
        keyManager.trusted().path().resolve("kafka.properties"),
        login("vault", "two").entrySet().stream().map(Object::toString).toList());
    config =
        write(
            directory.resolve("cluster.yaml"),
            access,
            KafkaAccess.at(resultsKafka.bootstrapServers()));
  }

  KafkaAccess access(String user, String password) {
    Map<String, String> settings = new HashMap<>(login(user, password));
    settings.put("bootstrap.servers", kafka.bootstrapServers());
    return new KafkaAccess(settings);
  }

  URI redisUrl() {
    return URI.create("redis://:three@" + redis.address().getAuthority());
  }

  /** It names no Storm, which no command can reach in this JVM. */
  Path write(Path file, KafkaAccess cloud, KafkaAccess results) throws IOException {
    new ObjectMapper()
        .writeValue(
            file.toFile(),
            Map.of(
                "kafka", cloud.settings(),
                "results", Map.of("kafka", results.settings()),
                "redis", Map.of("trusted", redisUrl().toString()),
                "keys", Map.of("url", keyManager.url().toString())));
    return file;
  }

  @Override
  public void close() {
    try (kafka;
        resultsKafka;
        redis;
        keyManager) {
      storm.close();
    }
  }

  private static Map<String, String> login(String user, String password) {
    return Map.of(
        "security.protocol", "SASL_PLAINTEXT",
        "sasl.mechanism", "PLAIN",
        "sasl.jaas.config", PLAIN + "username=\"%s\" password=\"%s\";".formatted(user, password));
  }
}

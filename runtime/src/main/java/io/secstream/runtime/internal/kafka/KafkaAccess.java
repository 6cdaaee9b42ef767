package io.secstream.runtime.internal.kafka;

import io.secstream.protocol.internal.plan.Topic;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** How to reach Kafka: client settings, at least the bootstrap servers. */
public record KafkaAccess(Map<String, String> settings) implements Serializable {
  /** The most that one record of a topic after the first may hold. */
  static final int MAX_RECORD_BYTES = 4 * 1024 * 1024;

  private static final Pattern NO_REASON = Pattern.compile("Failed to (create|construct) ");

  public KafkaAccess {
    settings = Map.copyOf(settings);
  }

  public static KafkaAccess at(String bootstrapServers) {
    return new KafkaAccess(Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers));
  }

  /**
   * The settings of {@code kafka.properties} in a folder, if it has that file, and otherwise these.
   * Of these it keeps only the bootstrap servers, unless it names its own.
   */
  public KafkaAccess orThoseIn(Path folder) {
    Path file = folder.resolve("kafka.properties");
    if (Files.notExists(file)) {
      return this;
    }
    Properties own = new Properties();
    try (Reader text = Files.newBufferedReader(file)) {
      own.load(text);
    } catch (IOException | IllegalArgumentException e) {
      throw new KafkaException(
          "cannot read " + file + "; make it a readable properties file in UTF-8", e);
    }
    Map<String, String> all = new HashMap<>(settings);
    all.keySet().retainAll(Set.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG));
    own.stringPropertyNames().forEach(name -> all.put(name, own.getProperty(name)));
    return new KafkaAccess(all);
  }

  /** For a caller that someone is waiting on, and that can try again later. */
  public KafkaAccess impatient() {
    Map<String, String> all = new HashMap<>();
    all.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, "10000");
    // Kafka's clients refuse an overall timeout that is shorter than the user's own waits.
    if (!settings.containsKey(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG)
        && !settings.containsKey(ProducerConfig.LINGER_MS_CONFIG)) {
      all.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, "10000");
      all.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, "15000");
      all.put(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, "15000");
    }
    all.putAll(settings);
    return new KafkaAccess(all);
  }

  /** The other settings may be passwords. */
  @Override
  public String toString() {
    return "Kafka at " + settings.get(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG);
  }

  public Admin newAdmin() {
    return made(() -> Admin.create(with(Map.of())));
  }

  Producer<byte[], byte[]> newProducer(Map<String, Object> own) {
    Map<String, Object> config = with(own);
    config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, MAX_RECORD_BYTES);
    return made(
        () -> new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  /** A consumer of committed records that goes only where it is sent. Values are not copied. */
  KafkaConsumer<byte[], ByteBuffer> newConsumer(Map<String, Object> own) {
    Map<String, Object> config = with(own);
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    return made(
        () ->
            new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteBufferDeserializer()));
  }

  /** The consumer group that holds a stage's offsets, and the stem of its transactional ids. */
  static String groupOf(String app, String stage) {
    return Topic.prefix(app) + stage;
  }

  /** Kafka says only that it could not make a client, and leaves the reason to the causes. */
  private static <T> T made(Supplier<T> client) {
    try {
      return client.get();
    } catch (KafkaException e) {
      Throwable cause = e;
      while (cause.getCause() != null
          && NO_REASON.matcher(String.valueOf(cause.getMessage())).lookingAt()) {
        cause = cause.getCause();
      }
      if (cause.equals(e)) {
        throw e;
      }
      // The parser's own words may quote a password, so they are not even logged.
      if (isFromJaasParser(cause)) {
        throw new KafkaException(
            "Kafka's client cannot read sasl.jaas.config; set it as in 'MODULE required username=\"NAME\" password=\"PASSWORD\";'");
      }
      throw new KafkaException("Kafka's client refuses its settings: " + cause.getMessage(), e);
    }
  }

  private static boolean isFromJaasParser(Throwable problem) {
    return Arrays.stream(problem.getStackTrace())
        .anyMatch(
            frame -> frame.getClassName().startsWith(JaasContext.class.getPackageName() + ".Jaas"));
  }

  private Map<String, Object> with(Map<String, Object> own) {
    Map<String, Object> config = new HashMap<>();
    config.put("enable.metrics.push", false);
    config.putAll(own);
    config.putAll(settings);
    // Tuning is the user's to overrule, but exactness rests on these.
    for (String id :
        List.of(ConsumerConfig.GROUP_ID_CONFIG, ProducerConfig.TRANSACTIONAL_ID_CONFIG)) {
      config.compute(id, (same, given) -> own.get(id));
    }
    return config;
  }
}

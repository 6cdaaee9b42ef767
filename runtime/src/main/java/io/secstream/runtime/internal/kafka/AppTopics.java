package io.secstream.runtime.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.state.ByteKey;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;

/** An app's topics, and the public keys that the cloud reads from one of them. */
public record AppTopics(KafkaAccess kafka, Plan plan) {
  /** The key of the ingress key's record in the keys topic. A key set's has eight bytes. */
  static final ByteKey INGRESS = ByteKey.of("ingress".getBytes(UTF_8));

  /** Creates the missing ones, and then fails if any existed. A partition count never changes. */
  public void create() {
    Map<String, NewTopic> topics = new LinkedHashMap<>();
    Map<String, String> derived =
        Map.of(
            TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(KafkaAccess.MAX_RECORD_BYTES));
    Map<String, String> compacted = new HashMap<>(derived);
    compacted.putAll(KafkaCalls.COMPACTED);
    BiConsumer<Topic, Map<String, String>> add =
        (topic, config) -> topics.put(topic.name(), KafkaCalls.newTopic(topic, config));
    for (Source source : plan.sources()) {
      // Ticks take the broker's clock.
      add.accept(
          source.contract().topic(),
          Map.of(
              TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
              "LogAppendTime",
              TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
              Integer.toString(KafkaAccess.MAX_RECORD_BYTES / 2)));
    }
    for (Stage stage : plan.stages()) {
      if (stage.tier() == Tier.TRUSTED) {
        add.accept(stage.input(), derived);
        add.accept(stage.output(), derived);
      }
      add.accept(plan.stateTopic(stage), compacted);
    }
    add.accept(plan.sideTopic(), derived);
    add.accept(plan.keysTopic(), compacted);
    if (!plan.tables().isEmpty()) {
      add.accept(plan.tablesTopic(), compacted);
    }
    if (plan.keepsReadings()) {
      add.accept(Topic.history(plan.app()), derived);
    }
    try (Admin admin = kafka.newAdmin()) {
      KafkaCalls.await(
          admin.createTopics(topics.values()).all(), "create the topics of " + plan.app());
    }
  }

  public List<PublicKeySet> publicKeys() {
    return TopicReader.latestValues(kafka, plan.keysTopic(), 0).entrySet().stream()
        .filter(record -> !record.getKey().equals(Ticker.START) && !record.getKey().equals(INGRESS))
        .flatMap(record -> PublicKeySet.parseBundle(record.getValue()).stream())
        .toList();
  }

  public IngressKey ingressKey() {
    byte[] bundle = TopicReader.latestValues(kafka, plan.keysTopic(), 0).get(INGRESS);
    if (bundle == null) {
      throw new KafkaException(
          plan.keysTopic().name()
              + " has no ingress key, so no record can be checked; submit the app again");
    }
    return IngressKey.parseBundle(bundle);
  }

  /** The names of the topics that Kafka has for an app of this name. */
  public List<String> existing() {
    String prefix = Topic.prefix(plan.app());
    try (Admin admin = kafka.newAdmin()) {
      return KafkaCalls.topicNames(admin).stream()
          .filter(name -> name.startsWith(prefix))
          .sorted()
          .toList();
    }
  }
}

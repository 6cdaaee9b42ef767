package io.secstream.runtime.internal.kafka;

import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Stage;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.plan.Topic;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;

/** An app's topics, and the public keys that the cloud reads from one of them. */
public record AppTopics(KafkaAccess kafka, Plan plan) {
  /** Creates them all. It fails if one exists, since a partition count must never change. */
  public void create() {
    Map<String, NewTopic> topics = new LinkedHashMap<>();
    Map<String, String> derived =
        Map.of(
            TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(KafkaAccess.MAX_RECORD_BYTES));
    Map<String, String> compacted = new HashMap<>(derived);
    compacted.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
    BiConsumer<Topic, Map<String, String>> add =
        (topic, config) ->
            topics.put(
                topic.name(),
                new NewTopic(topic.name(), Optional.of(topic.partitions()), Optional.empty())
                    .configs(config));
    for (Source source : plan.sources()) {
      // Ticks take the broker's clock. A record stays small enough to be set aside whole.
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
    try (Admin admin = kafka.newAdmin()) {
      await(admin.createTopics(topics.values()).all(), "create the topics of " + plan.app());
    }
  }

  /** Must return before any device sends under the key set. */
  public void publish(PublicKeySet keys) {
    byte[] id = ByteBuffer.allocate(Long.BYTES).putLong(keys.id()).array();
    try (Producer<byte[], byte[]> producer = kafka.newProducer(Map.of())) {
      await(
          producer.send(new ProducerRecord<>(plan.keysTopic().name(), 0, id, keys.toBundle())),
          "publish " + PublicKeySet.label(keys.id()));
    }
  }

  public List<PublicKeySet> publicKeys() {
    return TopicReader.latestValues(kafka, plan.keysTopic(), 0).values().stream()
        .flatMap(bundle -> PublicKeySet.parseBundle(bundle).stream())
        .toList();
  }

  static void await(Future<?> work, String what) {
    try {
      work.get();
    } catch (ExecutionException e) {
      throw new KafkaException("Kafka could not " + what + ": " + e.getCause(), e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}

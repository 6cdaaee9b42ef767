package io.secstream.runtime.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.plan.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;

/** A few public facts about an app that outlive a command, in a compacted topic of their own. */
public record AppNotes(KafkaAccess kafka, String app) {
  /** Each note's latest value. */
  public Map<String, String> read() {
    try (Admin admin = kafka.newAdmin()) {
      if (!AppTopics.await(admin.listTopics().names(), "list its topics")
          .contains(topic().name())) {
        return Map.of();
      }
    }
    Map<String, String> notes = new HashMap<>();
    TopicReader.latestValues(kafka, topic(), 0)
        .forEach(
            (name, value) ->
                notes.put(new String(name.toBytes(), UTF_8), new String(value, UTF_8)));
    return notes;
  }

  /** Returns once Kafka has them. */
  public void write(Map<String, String> notes) {
    createCompacted(kafka, topic());
    try (Producer<byte[], byte[]> producer = kafka.newProducer(Map.of())) {
      notes.forEach(
          (name, value) ->
              AppTopics.await(
                  producer.send(
                      new ProducerRecord<>(
                          topic().name(), 0, name.getBytes(UTF_8), value.getBytes(UTF_8))),
                  "write to " + topic().name()));
    }
  }

  /** Leaves a topic that exists as it is. */
  static void createCompacted(KafkaAccess kafka, Topic topic) {
    NewTopic wanted =
        new NewTopic(topic.name(), Optional.of(topic.partitions()), Optional.empty())
            .configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
    try (Admin admin = kafka.newAdmin()) {
      if (!AppTopics.await(admin.listTopics().names(), "list its topics").contains(topic.name())) {
        AppTopics.await(admin.createTopics(List.of(wanted)).all(), "create " + topic.name());
      }
    } catch (KafkaException e) {
      if (!(e.getCause() instanceof TopicExistsException)) {
        throw e;
      }
    }
  }

  private Topic topic() {
    return new Topic(Topic.prefix(app) + "notes", 1);
  }
}

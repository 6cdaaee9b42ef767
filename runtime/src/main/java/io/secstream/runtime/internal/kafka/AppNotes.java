package io.secstream.runtime.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.plan.Topic;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A few public facts about an app that outlive a command, in a compacted topic of their own. */
public record AppNotes(KafkaAccess kafka, String app) {
  /** Each note's latest value. */
  public Map<String, String> read() {
    try (Admin admin = kafka.newAdmin()) {
      if (!KafkaCalls.topicNames(admin).contains(topic().name())) {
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
    KafkaCalls.createIfMissing(kafka, topic(), KafkaCalls.COMPACTED);
    try (Producer<byte[], byte[]> producer = kafka.newProducer(Map.of())) {
      notes.forEach(
          (name, value) ->
              KafkaCalls.await(
                  producer.send(
                      new ProducerRecord<>(
                          topic().name(), 0, name.getBytes(UTF_8), value.getBytes(UTF_8))),
                  "write to " + topic().name()));
    }
  }

  private Topic topic() {
    return new Topic(Topic.prefix(app) + "notes", 1);
  }
}

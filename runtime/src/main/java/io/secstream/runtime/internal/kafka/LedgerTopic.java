package io.secstream.runtime.internal.kafka;

import io.secstream.protocol.internal.plan.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.config.TopicConfig;

/** The topic in which a key store keeps what must outlast its backups. Thread-safe. */
public final class LedgerTopic {
  private static final Map<String, String> KEPT_FOR_EVER =
      Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1", TopicConfig.RETENTION_BYTES_CONFIG, "-1");

  private final KafkaAccess kafka;
  private final AppWriter writer;
  private final Set<Topic> created = ConcurrentHashMap.newKeySet();

  public LedgerTopic(KafkaAccess kafka, AppWriter writer) {
    this.kafka = kafka;
    this.writer = writer;
  }

  public void append(String storeId, List<byte[]> entries) {
    writer.append(topicOf(storeId), entries);
  }

  public List<byte[]> read(String storeId) {
    List<byte[]> entries = new ArrayList<>();
    try (TopicReader reader = new TopicReader(kafka, topicOf(storeId), 0)) {
      reader.readToEnd((key, value) -> Optional.ofNullable(value).ifPresent(entries::add));
    }
    return entries;
  }

  /** An app's name has no dot, so no app has this topic. */
  private Topic topicOf(String storeId) {
    Topic topic = new Topic("secstream.key-ledger-" + storeId, 1);
    if (!created.contains(topic)) {
      KafkaCalls.createIfMissing(kafka, topic, KEPT_FOR_EVER);
      created.add(topic);
    }
    return topic;
  }
}

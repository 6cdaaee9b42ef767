package io.secstream.runtime.internal.kafka;

import io.secstream.protocol.internal.plan.Topic;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Calls that wait for Kafka's answer, and whose errors say what it could not do. */
final class KafkaCalls {
  static final Map<String, String> COMPACTED =
      Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);

  private KafkaCalls() {}

  /** {@code what} completes "Kafka could not". */
  static <T> T await(Future<T> work, String what) {
    try {
      return work.get();
    } catch (ExecutionException e) {
      throw new KafkaException("Kafka could not " + what + ": " + e.getCause(), e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  static Set<String> topicNames(Admin admin) {
    return await(admin.listTopics().names(), "list its topics");
  }

  /** Leaves a topic that exists as it is, and needs no right to create it then. */
  static void createIfMissing(KafkaAccess kafka, Topic topic, Map<String, String> config) {
    try (Admin admin = kafka.newAdmin()) {
      if (!topicNames(admin).contains(topic.name())) {
        await(admin.createTopics(List.of(newTopic(topic, config))).all(), "create " + topic.name());
      }
    } catch (KafkaException e) {
      if (!(e.getCause() instanceof TopicExistsException)) {
        throw e;
      }
    }
  }

  /** With the broker's own replication factor. */
  static NewTopic newTopic(Topic topic, Map<String, String> config) {
    return new NewTopic(topic.name(), Optional.of(topic.partitions()), Optional.empty())
        .configs(config);
  }
}

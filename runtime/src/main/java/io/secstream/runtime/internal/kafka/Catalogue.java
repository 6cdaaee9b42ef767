package io.secstream.runtime.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Topic;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** What a Kafka cluster says of itself, its topics and its groups. */
public final class Catalogue implements AutoCloseable {
  private final Admin admin;

  public Catalogue(KafkaAccess kafka) {
    admin = kafka.newAdmin();
  }

  /** The same by whichever address the cluster is reached. */
  public String clusterId() {
    return KafkaCalls.await(admin.describeCluster().clusterId(), "say which cluster it is");
  }

  /** It differs from that of any earlier topic of the same name. */
  public String idOf(Topic topic) {
    return describe(List.of(topic.name())).get(0).topicId().toString();
  }

  public List<Topic> topicsOf(String app) {
    List<String> names =
        KafkaCalls.topicNames(admin).stream()
            .filter(name -> name.startsWith(Topic.prefix(app)))
            .toList();
    return describe(names).stream()
        .map(topic -> new Topic(topic.name(), topic.partitions().size()))
        .sorted(Comparator.comparing(Topic::name))
        .toList();
  }

  /** The apps that have a history topic. */
  public List<String> appsWithHistory() {
    return KafkaCalls.topicNames(admin).stream()
        .flatMap(
            name ->
                Stream.of(name.split("\\.", -1))
                    .skip(1)
                    .limit(1)
                    .filter(app -> Topic.history(app).name().equals(name)))
        .sorted()
        .toList();
  }

  /** How many offsets the topic spans in all. Not each has a record. */
  public long offsetsIn(Topic topic) {
    return sumOf(topic, OffsetSpec.latest()) - sumOf(topic, OffsetSpec.earliest());
  }

  /** The address of each copy of an app's trusted tier that runs apart, as Kafka sees it. */
  public List<String> trustedCopiesOf(String app) {
    String group = SharedPartitions.groupOf(app);
    try {
      return requireNonNull(
              KafkaCalls.await(
                      admin.describeConsumerGroups(List.of(group)).all(), "describe " + group)
                  .get(group))
          .members()
          .stream()
          .map(MemberDescription::host)
          .map(host -> host.substring(host.indexOf('/') + 1))
          .sorted()
          .toList();
    } catch (KafkaException e) {
      if (e.getCause() instanceof GroupIdNotFoundException) {
        return List.of();
      }
      throw e;
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private List<TopicDescription> describe(List<String> names) {
    return List.copyOf(
        KafkaCalls.await(admin.describeTopics(names).allTopicNames(), "describe " + names)
            .values());
  }

  private long sumOf(Topic topic, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    IntStream.range(0, topic.partitions())
        .forEach(partition -> wanted.put(new TopicPartition(topic.name(), partition), which));
    return KafkaCalls.await(admin.listOffsets(wanted).all(), "say what " + topic.name() + " holds")
        .values()
        .stream()
        .mapToLong(found -> found.offset())
        .sum();
  }
}

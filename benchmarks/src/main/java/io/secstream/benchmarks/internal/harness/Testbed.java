package io.secstream.benchmarks.internal.harness;

import io.secstream.cli.internal.embedded.EmbeddedCluster;
import io.secstream.cli.internal.run.Workspace;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** An embedded Kafka and Storm in a scratch folder, with what benchmarks do to its topics. */
public final class Testbed implements AutoCloseable {
  /** The most that a broker allows by default. */
  private static final Duration LONGEST_TRANSACTION = Duration.ofMinutes(15);

  private static final int BATCH_BYTES = 256 * 1024;

  private final Workspace workspace = new Workspace(null);
  private final EmbeddedCluster cluster;
  private final Admin admin;

  public Testbed() {
    Path log = workspace.scratch().resolve("benchmark.log");
    cluster = workspace.startCluster(log, log);
    admin = kafka().newAdmin();
  }

  public EmbeddedCluster cluster() {
    return cluster;
  }

  public KafkaAccess kafka() {
    return KafkaAccess.at(cluster.kafka().bootstrapServers());
  }

  public Path trustedDirectory(String name) {
    return workspace.trusted().resolve(name);
  }

  /** One that sends each record at once. */
  public Producer<byte[], byte[]> newPromptProducer() {
    return newProducer(Map.of(ProducerConfig.LINGER_MS_CONFIG, 0));
  }

  /** One that gathers records for a few milliseconds, as Kafka's clients do by default. */
  public Producer<byte[], byte[]> newLiveProducer() {
    return newProducer(Map.of());
  }

  /**
   * One that is ready for transactions. A backlog that is written in one appears all at once before
   * topologies that are already running, and writing it costs them nothing.
   */
  public Producer<byte[], byte[]> newBacklogProducer(String name) {
    Producer<byte[], byte[]> producer =
        newProducer(
            Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                name,
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                Math.toIntExact(LONGEST_TRANSACTION.toMillis())));
    producer.initTransactions();
    return producer;
  }

  /** For a baseline; an app's topics are made with its keys. */
  public void createTopics(List<Topic> topics) {
    await(
        admin
            .createTopics(
                topics.stream()
                    .map(each -> new NewTopic(each.name(), each.partitions(), (short) 1))
                    .toList())
            .all());
  }

  /** Has the broker free a topic's disk as soon as records are {@link #deleteBefore deleted}. */
  public void freePromptly(String topic) {
    ConfigEntry noDelay = new ConfigEntry(TopicConfig.FILE_DELETE_DELAY_MS_CONFIG, "0");
    await(
        admin
            .incrementalAlterConfigs(
                Map.of(
                    new ConfigResource(ConfigResource.Type.TOPIC, topic),
                    List.of(new AlterConfigOp(noDelay, AlterConfigOp.OpType.SET))))
            .all());
  }

  /** Deletes all that comes before a record in its partition. */
  public void deleteBefore(Future<RecordMetadata> sent) {
    RecordMetadata record = await(sent);
    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
    await(
        admin
            .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(record.offset())))
            .all());
  }

  /** The size of a topic's log on the broker's disk, without its indexes. */
  public long logBytes(Topic topic) {
    List<Integer> brokers = await(admin.describeCluster().nodes()).stream().map(Node::id).toList();
    return await(admin.describeLogDirs(brokers).allDescriptions()).values().stream()
        .flatMap(folders -> folders.values().stream())
        .flatMap(folder -> folder.replicaInfos().entrySet().stream())
        .filter(replica -> replica.getKey().topic().equals(topic.name()))
        .mapToLong(replica -> replica.getValue().size())
        .sum();
  }

  /** Each trial's ciphertexts take gigabytes. */
  public void deleteTopics() {
    await(admin.deleteTopics(await(admin.listTopics().names())).all());
  }

  public void deleteTopics(List<Topic> topics) {
    await(admin.deleteTopics(topics.stream().map(Topic::name).toList()).all());
  }

  @Override
  public void close() {
    try (workspace) {
      admin.close();
    }
  }

  private Producer<byte[], byte[]> newProducer(Map<String, Object> own) {
    Map<String, Object> settings = new HashMap<>(own);
    settings.putAll(kafka().settings());
    settings.put(ProducerConfig.BATCH_SIZE_CONFIG, BATCH_BYTES);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private static <T> T await(Future<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw new RunFailedException("the benchmark's Kafka failed: " + e.getCause(), e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}

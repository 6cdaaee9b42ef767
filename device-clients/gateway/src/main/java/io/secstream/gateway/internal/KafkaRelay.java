package io.secstream.gateway.internal;

import io.secstream.protocol.internal.codec.Envelopes;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes parcels to Kafka, and has each acknowledged once all replicas in sync have it. */
final class KafkaRelay implements AutoCloseable {
  private static final long DEVICE_BYTES = 256 * 1024;
  private static final long ALL_BYTES = 32 * 1024 * 1024;

  /** What a parcel costs beyond its bytes, so that many tiny ones are bounded too. */
  private static final long OVERHEAD_BYTES = 1024;

  /** As from any device. The gateway's clock is close to the reading's secret time. */
  private static final long BLANK_TIMESTAMP = 0;

  private final Map<String, Object> config = new HashMap<>();
  private final Allowance allowance = new Allowance(DEVICE_BYTES, ALL_BYTES);
  private final Journal journal;
  private final Consumer<Parcel> acknowledge;
  private final StreamTopics topics;

  /** The producer may wait for Kafka, which the thread that reads MQTT must not. */
  private final ExecutorService sender = Executors.newSingleThreadExecutor(Threads.named("kafka"));

  private volatile Producer<byte[], byte[]> producer;

  KafkaRelay(Map<String, String> settings, Journal journal, Consumer<Parcel> acknowledge) {
    this.journal = journal;
    this.acknowledge = acknowledge;
    config.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    config.putAll(settings);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 2000);
    config.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 2 * ALL_BYTES);
    producer = newProducer();
    topics = new StreamTopics(Admin.create(config), journal);
  }

  /** Never waits. */
  void offer(Parcel parcel) throws Refusal {
    allowance.take(parcel.user(), costOf(parcel));
    var unused =
        topics
            .partitionsOf(parcel.topic())
            .whenCompleteAsync(
                (partitions, problem) -> {
                  if (problem != null) {
                    fail(parcel, problem);
                  } else if (partitions.isEmpty()) {
                    drop(parcel, Fate.WRONG_TOPIC, "Kafka shows no topic " + parcel.topic());
                  } else {
                    send(parcel, Envelopes.partitionOf(parcel.pseudonym(), partitions.get()));
                  }
                },
                sender);
  }

  /** Devices send again what is still under way. */
  @Override
  public void close() {
    sender.shutdownNow();
    topics.close();
    producer.close(Duration.ZERO);
  }

  private void send(Parcel parcel, int partition) {
    byte[] value = parcel.envelope().toByteArray();
    try {
      var unused =
          producer.send(
              new ProducerRecord<>(parcel.topic(), partition, BLANK_TIMESTAMP, null, value),
              (metadata, problem) -> {
                if (problem == null) {
                  allowance.giveBack(parcel.user(), costOf(parcel));
                  journal.carried(Fate.ACKNOWLEDGED);
                  acknowledge.accept(parcel);
                } else {
                  fail(parcel, problem);
                }
              });
    } catch (KafkaException | IllegalStateException e) {
      fail(parcel, e);
      // A producer that throws has failed for good.
      if (!sender.isShutdown()) {
        producer.close(Duration.ZERO);
        producer = newProducer();
      }
    }
  }

  private void fail(Parcel parcel, Throwable problem) {
    topics.forget(parcel.topic());
    drop(parcel, Fate.NOT_TAKEN, "Kafka did not take it: " + Journal.reasonOf(problem));
  }

  private void drop(Parcel parcel, Fate fate, String reason) {
    allowance.giveBack(parcel.user(), costOf(parcel));
    journal.dropped(fate, parcel.user(), reason);
  }

  private Producer<byte[], byte[]> newProducer() {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private static long costOf(Parcel parcel) {
    return parcel.envelope().size() + OVERHEAD_BYTES;
  }
}

package io.secstream.device.internal;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends envelopes to Kafka in order, one record for each, and keeps those that fail. Thread-safe.
 */
public final class KafkaTransport implements AutoCloseable {
  private final Producer<byte[], byte[]> producer;
  private final Queue<Outgoing> unsent = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

  /** Takes a producer's settings, of which only the bootstrap servers are needed. */
  public KafkaTransport(Map<String, ?> settings) {
    Map<String, Object> config = new HashMap<>();
    config.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 * 1024);
    config.putAll(settings);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Queues the envelope, waiting if the queue is full. {@link #flush} tells whether it arrived. */
  public void send(Outgoing outgoing) {
    var unused =
        producer.send(
            new ProducerRecord<>(
                outgoing.topic(), outgoing.partition(), null, outgoing.envelope().toByteArray()),
            (metadata, problem) -> {
              if (problem != null) {
                unsent.add(outgoing);
                failure.compareAndSet(null, problem);
              }
            });
  }

  /** Throws if an envelope has failed and no {@link #flush} has sent it since. */
  public void requireHealthy() throws IOException {
    Exception problem = failure.get();
    if (problem != null) {
      throw new IOException(
          "Kafka did not take " + unsent.size() + " readings: " + problem.getMessage(), problem);
    }
  }

  /** Sends again what has failed, byte for byte, and waits until Kafka has everything. */
  public synchronized void flush() throws IOException {
    failure.set(null);
    for (int left = unsent.size(); left > 0; left--) {
      send(unsent.remove());
    }
    producer.flush();
    requireHealthy();
  }

  /** Drops what is still queued; call {@link #flush} first. */
  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}

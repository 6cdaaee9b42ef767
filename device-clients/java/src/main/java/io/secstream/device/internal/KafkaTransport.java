package io.secstream.device.internal;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends envelopes to Kafka in order, one record for each, and keeps those that fail. Thread-safe.
 *
 * <p>The first failure stops the producer, which would otherwise go on and let later envelopes
 * overtake the failed one. {@link #flush} starts another.
 */
public final class KafkaTransport implements AutoCloseable {
  /**
   * Left to itself the producer would stamp the device's clock, which is close to the reading's
   * secret time and stays in the log even where the broker adds a stamp of its own.
   */
  private static final long BLANK_TIMESTAMP = 0;

  private final Map<String, Object> config = new HashMap<>();
  private final NavigableMap<Long, Outgoing> unsentByPlace = new ConcurrentSkipListMap<>();
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

  private Producer<byte[], byte[]> producer;
  private long nextPlace;

  /** Takes a producer's settings, of which only the bootstrap servers are needed. */
  public KafkaTransport(Map<String, ?> settings) {
    if (settings.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG) != null) {
      throw new IllegalArgumentException(
          "a device uses no transactions; leave out transactional.id");
    }
    config.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 * 1024);
    // The broker is not trusted, so it gets no figures from inside the device.
    config.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    config.putAll(settings);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    producer = newProducer(config);
  }

  /** Queues the envelope, waiting if the queue is full. {@link #flush} tells whether it arrived. */
  public synchronized void send(Outgoing outgoing) {

    sendOrKeep(nextPlace++, outgoing);
  }

  /** Throws if an envelope has failed and no {@link #flush} has sent it since. */
  public void requireHealthy() throws IOException {
    Exception problem = failure.get();
    if (problem != null) {
      throw notTaken(problem);
    }
  }

  /** Sends again what has failed, byte for byte, and waits until Kafka has everything. */
  public synchronized void flush() throws IOException {
    try {
      if (failure.get() != null) {
        startAgain();
      }
      producer.flush();
    } catch (InterruptException e) {
      throw new InterruptedIOException("interrupted while waiting for Kafka");
    } catch (KafkaException e) {
      throw notTaken(e);
    }
    requireHealthy();
  }

  /** Drops what is still queued; call {@link #flush} first. */
  @Override
  public synchronized void close() {
    try {
      producer.close(Duration.ZERO);
    } catch (InterruptException e) {
      // The producer is closed all the same, and the thread is still marked as interrupted.
    }
  }

  private void startAgain() {
    // This returns once every envelope that the old producer held has been kept.
    producer.close(Duration.ZERO);
    producer = newProducer(config);
    failure.set(null);
    Map<Long, Outgoing> again = new TreeMap<>(unsentByPlace);
    unsentByPlace.clear();
    again.forEach(this::sendOrKeep);
  }

  private void sendOrKeep(long place, Outgoing outgoing) {
    if (failure.get() != null) {
      keep(place, outgoing);
      return;
    }
    Producer<byte[], byte[]> sender = producer;
    byte[] value = outgoing.envelope().toByteArray();
    try {
      var unused =
          sender.send(
              new ProducerRecord<>(
                  outgoing.topic(), outgoing.partition(), BLANK_TIMESTAMP, null, value),
              (metadata, problem) -> {
                if (problem != null) {
                  keep(place, outgoing);
                  if (failure.compareAndSet(null, problem)) {
                    sender.close(Duration.ZERO);
                  }
                }
              });
    } catch (KafkaException | IllegalStateException e) {
      // The latter comes from a producer that a failure has stopped since the check above.
      keep(place, outgoing);
      failure.compareAndSet(null, e);
    }
  }

  private void keep(long place, Outgoing outgoing) {
    unsentByPlace.put(place, outgoing);
  }

  private IOException notTaken(Exception problem) {
    return new IOException(
        "Kafka did not take " + unsentByPlace.size() + " of the readings: " + problem.getMessage(),
        problem);
  }

  private static Producer<byte[], byte[]> newProducer(Map<String, Object> config) {
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }
}

package io.secstream.device;

import io.secstream.crypto.CryptoException;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.IdlePrecomputation;
import io.secstream.device.internal.KafkaTransport;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.schema.InvalidReadingException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.KafkaException;

/**
 * Encrypts a device's readings by the contract in its key bundle, and publishes them to Kafka.
 *
 * <pre>{@code
 * try (DeviceClient device = DeviceClient.open(bundle, Map.of("bootstrap.servers", servers))) {
 *   device.publish("readings", Map.of("meter", "home-7", "ts", Instant.now(), "kw", 1.25));
 * }
 * }</pre>
 *
 * <p>While the device is quiet, a background thread precomputes the costly half of the next
 * encryptions. Each client is a new boot of the device, with fresh randomness. Thread-safe.
 */
public final class DeviceClient implements AutoCloseable {
  private final Map<String, StreamEncryptor> streams = new TreeMap<>();
  private final IdlePrecomputation idle;
  private final KafkaTransport transport;
  private boolean closed;

  private DeviceClient(DeviceBundle bundle, Map<String, ?> kafkaSettings) {
    SharedCiphers ciphers = new SharedCiphers();
    for (DeviceContract contract : bundle.contracts()) {
      streams.put(contract.stream(), new StreamEncryptor(bundle, contract, ciphers));
    }
    transport = new KafkaTransport(kafkaSettings);
    idle = new IdlePrecomputation(ciphers);
    idle.noteUse();
  }

  /**
   * Starts a device.
   *
   * @param bundle the device's key bundle, from the key manager
   * @param kafkaSettings a Kafka producer's settings, at least {@code bootstrap.servers}
   * @throws IllegalArgumentException if the bundle is damaged, too new, or not a device's, or if
   *     Kafka refuses the settings
   */
  public static DeviceClient open(SecretBytes bundle, Map<String, ?> kafkaSettings) {
    try {
      return new DeviceClient(DeviceBundle.parse(bundle), kafkaSettings);
    } catch (FormatException | CryptoException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    } catch (KafkaException e) {
      Throwable reason = e.getCause() == null ? e : e.getCause();
      throw new IllegalArgumentException("Kafka refuses the settings: " + reason.getMessage(), e);
    }
  }

  /**
   * Encrypts one reading and queues it for Kafka.
   *
   * @param reading values by field name: numbers, {@code String}s, {@code Boolean}s and {@link
   *     java.time.Instant}s. A field that is left out is NULL
   * @throws InvalidReadingException if the reading does not fit the stream; nothing is sent
   * @throws IOException if Kafka has failed to take earlier readings, which {@link #flush} sends
   *     again; this reading was not taken
   */
  public synchronized void publish(String stream, Map<String, ?> reading) throws IOException {
    requireOpen();
    StreamEncryptor encryptor = streams.get(stream);
    if (encryptor == null) {
      throw new InvalidReadingException(
          "this device has no stream '" + stream + "'; it has " + streams.keySet());
    }
    transport.requireHealthy();
    Draft draft = encryptor.draft(encryptor.contract().inFieldOrder(reading));
    idle.noteUse();
    Draft.encrypt(List.of(draft)).forEach(transport::send);
  }

  /**
   * Waits until Kafka has every reading published so far.
   *
   * @throws IOException if it has not; the readings are kept, and the next call sends them again
   */
  public synchronized void flush() throws IOException {
    requireOpen();
    transport.flush();
  }

  /** Flushes and stops. If the flush fails, the readings that it names are lost. */
  @Override
  public synchronized void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (transport;
        idle) {
      transport.flush();
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("this device client is closed");
    }
  }
}

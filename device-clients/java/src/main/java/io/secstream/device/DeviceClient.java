package io.secstream.device;

import io.secstream.crypto.CryptoException;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.IdlePrecomputation;
import io.secstream.device.internal.KafkaTransport;
import io.secstream.device.internal.KeyUpdates;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.schema.InvalidReadingException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts a device's readings by the contract in its key bundle, and publishes them to Kafka.
 *
 * <pre>{@code
 * DeviceClient.enrol(token, folder); // once
 * try (DeviceClient device = DeviceClient.open(folder, Map.of("bootstrap.servers", servers))) {
 *   device.publish("readings", Map.of("meter", "home-7", "ts", Instant.now(), "kw", 1.25));
 * }
 * }</pre>
 *
 * <p>While the device is quiet, a background thread precomputes the costly half of the next
 * encryptions. Each client is a new boot of the device, with fresh randomness. Thread-safe.
 */
public final class DeviceClient implements AutoCloseable {
  private final Map<String, StreamEncryptor> streams = new TreeMap<>();
  private final SharedCiphers ciphers = new SharedCiphers();
  private final IdlePrecomputation idle;
  private final KafkaTransport transport;
  private final @Nullable KeyUpdates updates;
  private boolean closed;

  private DeviceClient(
      DeviceBundle bundle, @Nullable KeyUpdates updates, Map<String, ?> kafkaSettings) {
    this.updates = updates;
    streams.putAll(encryptorsOf(bundle, ciphers));
    transport = new KafkaTransport(kafkaSettings);
    idle = new IdlePrecomputation(ciphers);
    idle.noteUse();
  }

  /**
   * Spends a token from {@code secstream keys enrol} on a certificate, and keeps that and the
   * device's keys in a folder. If the folder has a certificate already, nothing happens.
   *
   * @throws IllegalArgumentException if the token is damaged, spent, expired or revoked
   * @throws IOException if the key manager cannot be reached, or the folder cannot be written; the
   *     same call may then be made again
   */
  public static void enrol(String token, Path folder) throws IOException {
    KeyUpdates.enrol(token, new IdentityFolder(folder));
  }

  /**
   * Starts an enrolled device. It takes new keys and certificates from the key manager as it runs,
   * and works on from its stored keys while that is away.
   *
   * @param kafkaSettings a Kafka producer's settings, at least {@code bootstrap.servers}
   * @throws IllegalArgumentException if the folder is not that of an enrolled device, or if Kafka
   *     refuses the settings
   * @throws IllegalStateException if the device has been revoked
   * @throws IOException if another client has the folder open, or it has no usable keys and the key
   *     manager cannot be reached
   */
  public static DeviceClient open(Path folder, Map<String, ?> kafkaSettings) throws IOException {
    KeyUpdates updates = new KeyUpdates(new IdentityFolder(folder));
    DeviceClient client = null;
    try {
      DeviceBundle first = updates.firstBundle();
      client = start(() -> first, updates, kafkaSettings);
      updates.follow(first, client::switchTo);
      return client;
    } catch (IOException | RuntimeException e) {
      try (updates;
          DeviceClient started = client) {
        throw e;
      }
    }
  }

  /**
   * Starts a device whose keys reach it by other means, and do not change while it runs.
   *
   * @param bundle the device's key bundle, from the key manager
   * @param kafkaSettings a Kafka producer's settings, at least {@code bootstrap.servers}
   * @throws IllegalArgumentException if the bundle is damaged, too new, or not a device's, or if
   *     Kafka refuses the settings
   */
  public static DeviceClient open(SecretBytes bundle, Map<String, ?> kafkaSettings) {
    return start(() -> DeviceBundle.parse(bundle), null, kafkaSettings);
  }

  private static DeviceClient start(
      Supplier<DeviceBundle> bundle, @Nullable KeyUpdates updates, Map<String, ?> kafkaSettings) {
    try {
      return new DeviceClient(bundle.get(), updates, kafkaSettings);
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
   * @throws IllegalStateException if the device has been revoked
   */
  public synchronized void publish(String stream, Map<String, ?> reading) throws IOException {
    requireOpen();
    if (updates != null) {
      updates.requireUnrevoked();
    }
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
    try (updates;
        transport;
        idle) {
      transport.flush();
    }
  }

  /** Boots anew under the bundle. Returns the test of whether Kafka has all earlier readings. */
  private synchronized BooleanSupplier switchTo(DeviceBundle bundle) {
    Map<String, StreamEncryptor> next = encryptorsOf(bundle, ciphers);
    streams.clear();
    streams.putAll(next);
    ciphers.retain(Set.of(bundle.keys().id()));
    idle.noteUse();
    return transport.confirmation();
  }

  private static Map<String, StreamEncryptor> encryptorsOf(
      DeviceBundle bundle, SharedCiphers ciphers) {
    return bundle.contracts().stream()
        .collect(
            Collectors.toMap(
                DeviceContract::stream,
                contract -> new StreamEncryptor(bundle, contract, ciphers)));
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("this device client is closed");
    }
  }
}

package io.secstream.device;

import io.secstream.crypto.CryptoException;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.device.internal.Backlog;
import io.secstream.device.internal.BacklogWriter;
import io.secstream.device.internal.Courier;
import io.secstream.device.internal.DiskBacklog;
import io.secstream.device.internal.Encryptors;
import io.secstream.device.internal.HeldReadings;
import io.secstream.device.internal.IdlePrecomputation;
import io.secstream.device.internal.KeyUpdates;
import io.secstream.device.internal.MemoryBacklog;
import io.secstream.device.internal.Publisher;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.schema.InvalidReadingException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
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
 * <p>Encrypted readings wait in a buffer, which a background thread sends whenever Kafka can be
 * reached. Each client is a new boot of the device, with fresh randomness. Thread-safe.
 */
public final class DeviceClient implements AutoCloseable {
  /** What is on disk goes out after the next start, so a shutdown need not wait for Kafka long. */
  private static final Duration PATIENCE_AT_CLOSE = Duration.ofSeconds(30);

  private final Backlog backlog;
  private final Courier courier;
  private final Publisher publisher;
  private final Encryptors encryptors;
  private final @Nullable IdlePrecomputation idle;
  private final @Nullable KeyUpdates updates;
  private final AtomicBoolean closed = new AtomicBoolean();

  private DeviceClient(
      DeviceBundle bundle,
      @Nullable KeyUpdates updates,
      Backlog backlog,
      Map<String, ?> kafkaSettings,
      DeviceOptions options) {
    this.updates = updates;
    this.backlog = backlog;
    encryptors =
        new Encryptors(bundle, options.poolBytes, options.cacheBytes, options.speculationBytes);
    Publisher.requireRoom(bundle, options.bufferBytes);
    courier = Courier.start(backlog, kafkaSettings);
    publisher =
        new Publisher(
            encryptors,
            new BacklogWriter(backlog, options.bufferBytes, options.syncEvery, courier::wake),
            new HeldReadings(options.heldBytes),
            options.clock);
    idle = options.precomputesInBackground ? new IdlePrecomputation(encryptors::precompute) : null;
    noteUse();
  }

  /**
   * Spends a token from {@code secstream keys enrol} on a certificate, and keeps that and the
   * device's keys in a folder. A folder that has a certificate already spends no token, and only
   * fetches keys that it lacks.
   *
   * @throws IllegalArgumentException if the token is damaged, spent, expired or revoked, or the
   *     keys are too new for this release
   * @throws IOException if the key manager cannot be reached, or the folder cannot be written; the
   *     same call may then be made again
   */
  public static void enrol(String token, Path folder) throws IOException {
    KeyUpdates.enrol(token, new IdentityFolder(folder));
  }

  /** As {@link #open(Path, Map, DeviceOptions)}, with the default options. */
  public static DeviceClient open(Path folder, Map<String, ?> kafkaSettings) throws IOException {
    return open(folder, kafkaSettings, DeviceOptions.defaults());
  }

  /**
   * Starts an enrolled device, and sends what its buffer still holds. It takes new keys and
   * certificates from the key manager as it runs, and works on from its stored keys while that is
   * away.
   *
   * @param kafkaSettings a Kafka producer's settings, at least {@code bootstrap.servers}
   * @throws IllegalArgumentException if the folder is not that of an enrolled device, if its keys
   *     are too new for this release, if Kafka refuses the settings, or if the buffer could not
   *     hold a reading
   * @throws IllegalStateException if the device has been revoked
   * @throws IOException if another client has the folder open, or it has no usable keys and the key
   *     manager cannot be reached
   */
  public static DeviceClient open(Path folder, Map<String, ?> kafkaSettings, DeviceOptions options)
      throws IOException {
    KeyUpdates updates = new KeyUpdates(new IdentityFolder(folder));
    Backlog backlog = null;
    DeviceClient client = null;
    try {
      backlog = backlogFor(options, folder.resolve("buffer"));
      DeviceBundle first = updates.firstBundle(backlog.keySets());
      client = start(() -> first, updates, backlog, kafkaSettings, options);
      updates.follow(first, client::switchTo, client.publisher::keySets);
      return client;
    } catch (IOException | RuntimeException e) {
      try (updates;
          Closeable opened = client == null ? backlog : client::stop) {
        throw e;
      }
    }
  }

  /** As {@link #open(SecretBytes, Map, DeviceOptions)}, with the buffer in memory. */
  public static DeviceClient open(SecretBytes bundle, Map<String, ?> kafkaSettings) {
    return start(
        () -> DeviceBundle.parse(bundle),
        null,
        new MemoryBacklog(),
        kafkaSettings,
        DeviceOptions.defaults());
  }

  /**
   * Starts a device whose keys reach it by other means, and do not change while it runs.
   *
   * @param bundle the device's key bundle, from the key manager
   * @param kafkaSettings a Kafka producer's settings, at least {@code bootstrap.servers}
   * @throws IllegalArgumentException if the bundle is damaged, too new, or not a device's, if Kafka
   *     refuses the settings, or if the buffer could not hold a reading
   * @throws IOException if the buffer's folder cannot be used, or another client has it open
   */
  public static DeviceClient open(
      SecretBytes bundle, Map<String, ?> kafkaSettings, DeviceOptions options) throws IOException {
    Backlog backlog = backlogFor(options, null);
    try {
      return start(() -> DeviceBundle.parse(bundle), null, backlog, kafkaSettings, options);
    } catch (RuntimeException e) {
      try (backlog) {
        throw e;
      }
    }
  }

  private static Backlog backlogFor(DeviceOptions options, @Nullable Path usual)
      throws IOException {
    Path folder = options.bufferFolder == null ? usual : options.bufferFolder;
    return folder == null || options.bufferInMemory
        ? new MemoryBacklog()
        : DiskBacklog.open(folder);
  }

  private static DeviceClient start(
      Supplier<DeviceBundle> bundle,
      @Nullable KeyUpdates updates,
      Backlog backlog,
      Map<String, ?> kafkaSettings,
      DeviceOptions options) {
    try {
      return new DeviceClient(bundle.get(), updates, backlog, kafkaSettings, options);
    } catch (FormatException | CryptoException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    } catch (KafkaException e) {
      Throwable reason = e.getCause() == null ? e : e.getCause();
      throw new IllegalArgumentException("Kafka refuses the settings: " + reason.getMessage(), e);
    }
  }

  /**
   * Encrypts one reading and puts it into the buffer. It never waits for Kafka.
   *
   * <p>A reading stays in memory, in the clear, while it waits for the clock, or for others to
   * share its envelope if the stream has {@code aggregate} or {@code pack}.
   *
   * @param reading values by field name: numbers, {@code String}s, {@code Boolean}s and {@link
   *     java.time.Instant}s. A field that is left out is NULL, but for the time, which is then that
   *     of this call
   * @throws InvalidReadingException if the reading does not fit the stream; nothing is sent
   * @throws BufferFullException if there is no room; this reading was not taken
   * @throws IOException if the buffer cannot be written; this reading was not taken
   * @throws IllegalStateException if the device has been revoked, or this client is closed
   */
  public void publish(String stream, Map<String, ?> reading) throws IOException {
    requireOpen();
    if (updates != null) {
      updates.requireUnrevoked();
    }
    noteUse();
    switch (publisher.publish(stream, reading)) {
      case TAKEN -> {}
      case BUFFER_FULL ->
          throw new BufferFullException(
              "the buffer is full, so this reading was not taken; " + courier.lack());
      case TOO_MANY_HELD ->
          throw new BufferFullException(
              "the clock is not set, and no more readings can wait for it, so this one was not taken");
    }
  }

  /**
   * Completes the open envelopes, syncs the buffer, and waits until Kafka has every reading
   * published so far.
   *
   * @throws IOException if an attempt to send them fails, or some still wait for the clock; they
   *     are kept, and go out later without another call
   */
  public void flush() throws IOException {
    requireOpen();
    deliver(Courier.UNTIL_IT_FAILS);
    publisher.requireAllStamped();
  }

  /** The bytes in the buffer that Kafka has not confirmed. */
  public long bufferedBytes() {
    return backlog.bytes();
  }

  /**
   * Does idle-time work in the caller's thread: at least one step, which costs about one encryption
   * for each key, and more until the slice is over.
   *
   * @return false if there is nothing left to do
   */
  public boolean precompute(Duration slice) {
    requireOpen();
    long startNanos = System.nanoTime();
    while (encryptors.precompute(1)) {
      if (Duration.ofNanos(System.nanoTime() - startNanos).compareTo(slice) >= 0) {
        return true;
      }
    }
    return false;
  }

  /**
   * How many encryptions the emptiest pool of precomputed randomness serves; zero if the device has
   * no public-key column.
   */
  public int poolDepth() {
    return encryptors.poolDepth();
  }

  /**
   * Flushes and stops. With a buffer on disk it waits at most 30 seconds for Kafka.
   *
   * @throws IOException if Kafka lacks some readings. Those on disk go out after the next start;
   *     any in memory are lost
   */
  @Override
  public void close() throws IOException {
    if (closed.getAndSet(true)) {
      return;
    }
    try (Closeable stopping = this::stop) {
      publisher.refuseMore();
      deliverBeforeClosing();
      publisher.requireAllStamped();
    }
  }

  /** Readings that waited for the clock may not all have room at once. */
  private void deliver(Duration patience) throws IOException {
    boolean more;
    do {
      more = !publisher.flush();
      courier.await(backlog.end(), patience);
    } while (more && publisher.canRelease());
  }

  private void deliverBeforeClosing() throws IOException {
    boolean onDisk = backlog instanceof DiskBacklog;
    try {
      deliver(onDisk ? PATIENCE_AT_CLOSE : Courier.UNTIL_IT_FAILS);
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      int unbuffered = publisher.unbuffered();
      throw new IOException(
          e.getMessage()
              + (onDisk ? "; the buffer stays on disk for the next start" : "; the buffer is lost")
              + (unbuffered == 0
                  ? ""
                  : "; " + unbuffered + " that had not reached the buffer are lost"),
          e);
    }
  }

  private void stop() throws IOException {
    try (updates;
        backlog;
        courier;
        publisher;
        idle) {
      publisher.refuseMore();
    }
  }

  private void switchTo(DeviceBundle bundle) {
    publisher.switchTo(bundle);
    noteUse();
  }

  private void noteUse() {
    if (idle != null) {
      idle.noteUse();
    }
  }

  private void requireOpen() {
    if (closed.get()) {
      throw new IllegalStateException(Publisher.CLOSED);
    }
  }
}

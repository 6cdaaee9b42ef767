package io.secstream.device.internal;

import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.InvalidReadingException;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a device's readings as far as its backlog. While any of them waits, for the clock, for its
 * envelope to end or for a sync, a timer looks after it. Thread-safe.
 */
public final class Publisher implements AutoCloseable {
  public static final String CLOSED = "this device client is closed";

  private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
  private static final long TICK_MILLIS = 100;

  /** Stands in for the time while a reading without one is checked. */
  private static final Instant ANY_TIME = Instant.parse("2030-01-01T00:00:00Z");

  /** What became of a reading. */
  public enum Outcome {
    TAKEN,
    BUFFER_FULL,
    TOO_MANY_HELD
  }

  private final Encryptors encryptors;
  private final BacklogWriter writer;
  private final HeldReadings held;
  private final Supplier<Optional<Instant>> clock;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Publisher::timerThread, new ThreadPoolExecutor.DiscardPolicy());
  private final Map<StreamEncryptor, Long> largest = new HashMap<>();
  private boolean ticking;
  private boolean troubled;
  private boolean refusing;
  private boolean closed;
  private int rejected;
  private String rejection = "";

  public Publisher(
      Encryptors encryptors,
      BacklogWriter writer,
      HeldReadings held,
      Supplier<Optional<Instant>> clock) {
    this.encryptors = encryptors;
    this.writer = writer;
    this.held = held;
    this.clock = clock;
  }

  /** Throws unless an empty buffer has room for any reading beside every stream's open envelope. */
  public static void requireRoom(DeviceBundle bundle, long bufferBytes) {
    long needed =
        bundle.contracts().stream().mapToLong(Publisher::largestBytesUnder).max().orElse(0)
            + bundle.contracts().stream()
                .filter(contract -> contract.sharing().shares())
                .mapToLong(Publisher::largestBytesUnder)
                .sum();
    if (bufferBytes < needed) {
      throw new IllegalArgumentException(
          "a buffer of %d bytes is too small for this device's readings; give it at least %d"
              .formatted(bufferBytes, needed));
    }
  }

  public synchronized Outcome publish(String stream, Map<String, ?> reading) throws IOException {
    if (refusing) {
      throw new IllegalStateException(CLOSED);
    }
    StreamEncryptor encryptor = encryptors.of(stream);
    DeviceContract contract = encryptor.contract();
    try {
      if (reading.containsKey(contract.timeField())) {
        return take(encryptor, contract.inFieldOrder(reading));
      }
      Optional<Instant> now = clock.get();
      if (now.isEmpty()) {
        encryptor.require(stamped(contract, reading, ANY_TIME));
        return held.offer(stream, reading) ? Outcome.TAKEN : Outcome.TOO_MANY_HELD;
      }
      releaseHeld();
      return take(encryptor, stamped(contract, reading, now.get()));
    } finally {
      tickIfNeeded();
    }
  }

  /**
   * Puts all that can go there into the backlog, and syncs it. Returns whether none is held back.
   */
  public synchronized boolean flush() throws IOException {
    releaseHeld();
    encryptors.all().forEach(this::complete);
    writer.writeQueued();
    writer.sync();
    return held.size() == 0;
  }

  /** Whether another flush would get further with the readings that waited for the clock. */
  public synchronized boolean canRelease() {
    return held.size() == 0 || (clock.get().isPresent() && canEverHold(held.oldest().stream()));
  }

  /** Throws if readings wait for the clock or, once, if some did and then proved not to fit. */
  public synchronized void requireAllStamped() throws IOException {
    if (rejected > 0) {
      int count = rejected;
      rejected = 0;
      throw new IOException(
          "%d readings that waited for the clock no longer fit, and are dropped: %s"
              .formatted(count, rejection));
    }
    if (held.size() > 0) {
      throw new IOException(
          "%d readings had no time, since the clock was not set, and %s"
              .formatted(held.size(), refusing ? "are lost" : "still wait in memory"));
    }
  }

  /** The readings that wait for the clock, and the envelopes that the disk has refused. */
  public synchronized int unbuffered() {
    return held.size() + writer.queued();
  }

  /** Completes the open envelopes under their own keys, and boots anew under the bundle. */
  public synchronized void switchTo(DeviceBundle bundle) {
    if (!closed) {
      encryptors.all().forEach(this::complete);
      try {
        encryptors.boot(bundle);
        largest.clear();
      } finally {
        tend();
        tickIfNeeded();
      }
    }
  }

  /** Those of the envelopes that Kafka lacks, apart from open ones, which are under the latest. */
  public synchronized Set<Long> keySets() {
    return writer.keySets();
  }

  public synchronized void refuseMore() {
    refusing = true;
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.shutdownNow();
  }

  /** Room is kept for every open envelope, so that completing one never overfills the buffer. */
  private Outcome take(StreamEncryptor encryptor, List<Value> values) throws IOException {
    writer.writeQueued();
    DeviceContract contract = encryptor.contract();
    long needed = largestBytes(encryptor);
    for (StreamEncryptor other : encryptors.all()) {
      needed += other.dueMillis().isPresent() ? largestBytes(other) : 0;
    }
    if (!writer.hasRoomFor(needed)) {
      encryptor.require(values);
      return Outcome.BUFFER_FULL;
    }
    if (contract.sharing().shares()) {
      encryptor.add(values).forEach(draft -> writer.queue(entryOf(encryptor, draft)));
      try {
        writer.writeQueued();
      } catch (IOException e) {
        // The reading is in an envelope, and so is taken. The next call reports the disk.
        noteTrouble(e);
      }
    } else {
      writer.write(entryOf(encryptor, encryptor.draft(values)));
    }
    return Outcome.TAKEN;
  }

  /** An upgrade may have made the stream's envelopes larger than the whole buffer. */
  private boolean canEverHold(String stream) {
    return encryptors.all().stream()
        .filter(encryptor -> encryptor.contract().stream().equals(stream))
        .allMatch(encryptor -> largestBytes(encryptor) <= writer.budgetBytes());
  }

  private void releaseHeld() throws IOException {
    while (held.size() > 0) {
      Optional<Instant> now = clock.get();
      if (now.isEmpty()) {
        return;
      }
      HeldReadings.Held oldest = held.oldest();
      Instant time = oldest.timeBy(now.get());
      try {
        StreamEncryptor encryptor = encryptors.of(oldest.stream());
        if (take(encryptor, stamped(encryptor.contract(), oldest.values(), time))
            != Outcome.TAKEN) {
          return;
        }
      } catch (InvalidReadingException e) {
        // The contract has changed since, or a derived field does not fit at the real time.
        rejected++;
        rejection = String.valueOf(e.getMessage());
        LOG.warn("A reading that waited for the clock is dropped: {}", rejection);
      }
      held.dropOldest();
    }
  }

  private void complete(StreamEncryptor encryptor) {
    encryptor.flush().ifPresent(draft -> writer.queue(entryOf(encryptor, draft)));
  }

  private void tickIfNeeded() {
    if (!ticking
        && (held.size() > 0
            || !writer.isSettled()
            || encryptors.all().stream().anyMatch(stream -> stream.dueMillis().isPresent()))) {
      ticking = true;
      var unused = timer.schedule(this::tick, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private synchronized void tick() {
    ticking = false;
    if (!closed) {
      tend();
      tickIfNeeded();
    }
  }

  private void tend() {
    try {
      releaseHeld();
      long nowMillis = clock.get().map(Instant::toEpochMilli).orElse(Long.MIN_VALUE);
      for (StreamEncryptor encryptor : encryptors.all()) {
        if (encryptor.dueMillis().orElse(Long.MAX_VALUE) <= nowMillis) {
          complete(encryptor);
        }
      }
      writer.writeQueued();
      writer.syncIfDue();
      troubled = false;
    } catch (IOException | RuntimeException e) {
      noteTrouble(e);
    }
  }

  private void noteTrouble(Exception problem) {
    if (!troubled) {
      LOG.warn("Readings wait in memory until the buffer takes them: {}", problem.getMessage());
    }
    troubled = true;
  }

  private long largestBytes(StreamEncryptor encryptor) {
    return largest.computeIfAbsent(encryptor, absent -> largestBytesUnder(encryptor.contract()));
  }

  private static long largestBytesUnder(DeviceContract contract) {
    return BacklogRecords.sizeOf(contract.topic().name(), Envelopes.largestReadingBytes(contract));
  }

  private static Backlog.Entry entryOf(StreamEncryptor encryptor, Draft draft) {
    return new Backlog.Entry(encryptor.keySet(), Draft.encrypt(List.of(draft)).get(0));
  }

  private static List<Value> stamped(
      DeviceContract contract, Map<String, ?> reading, Instant time) {
    List<Value> values = contract.inFieldOrder(reading);
    values.set(contract.indexOf(contract.timeField()), Value.from(time));
    return values;
  }

  private static Thread timerThread(Runnable work) {
    Thread thread = new Thread(work, "secstream-timer");
    thread.setDaemon(true);
    return thread;
  }
}

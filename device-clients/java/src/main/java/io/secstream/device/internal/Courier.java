package io.secstream.device.internal;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a backlog to Kafka on a thread of its own, oldest first, and never gives up. Thread-safe.
 */
public final class Courier implements AutoCloseable {
  /** A patience that only a failed attempt ends. */
  public static final Duration UNTIL_IT_FAILS = Duration.ofDays(365);

  private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
  private static final long SHORTEST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 10_000;

  private final Backlog backlog;
  private final Map<String, ?> settings;
  private final Thread thread = new Thread(this::run, "secstream-courier");

  // Only the courier's thread uses these two, once it has started.
  private @Nullable KafkaTransport transport;
  private Backlog.@Nullable Run underWay;

  private long failures;
  private @Nullable Throwable problem;

  /** Whether a caller has waited since the last failure, which cuts the pause after it short. */
  private boolean hurried;

  private boolean closed;

  private Courier(Backlog backlog, Map<String, ?> settings) {
    this.backlog = backlog;
    this.settings = new HashMap<>(settings);
    try {
      transport = new KafkaTransport(settings);
    } catch (KafkaException e) {
      // A device that starts offline cannot look its brokers up, and Kafka blames the settings.
      if (!(e.getCause() instanceof ConfigException cause
          && String.valueOf(cause.getMessage()).contains("No resolvable bootstrap urls")
          && !String.valueOf(settings.get("bootstrap.servers")).matches("null|[\\[\\]\\s]*"))) {
        throw e;
      }
    }
  }

  /** Throws {@link KafkaException} if Kafka's client refuses the settings. */
  public static Courier start(Backlog backlog, Map<String, ?> settings) {
    Courier courier = new Courier(backlog, settings);
    courier.thread.setDaemon(true);
    courier.thread.start();
    return courier;
  }

  /** Tells that the backlog has grown. */
  public synchronized void wake() {
    notifyAll();
  }

  /** Waits until Kafka has all before a position. Throws if an attempt fails or patience ends. */
  public synchronized void await(long position, Duration patience) throws IOException {
    long failuresBefore = failures;
    long deadlineNanos = System.nanoTime() + patience.toNanos();
    hurried = true;
    notifyAll();
    try {
      while (backlog.start() < position) {
        long leftNanos = deadlineNanos - System.nanoTime();
        if (failures != failuresBefore || leftNanos <= 0 || closed) {
          throw new IOException(lack(), problem);
        }
        TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for Kafka");
    }
  }

  /** Says what Kafka has yet to take and, if that is known, why. */
  public synchronized String lack() {
    int count = backlog.envelopes();
    return "Kafka has not confirmed %d %s%s"
        .formatted(
            count,
            count == 1 ? "envelope" : "envelopes",
            problem == null ? "" : " (" + problem.getMessage() + ")");
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    long pauseMillis = 0;
    try {
      while (awaitTurn(pauseMillis)) {
        try {
          deliverOldest();
          noteSuccess();
          pauseMillis = 0;
        } catch (IOException | RuntimeException e) {
          noteFailure(Objects.requireNonNullElse(e.getCause(), e));
          pauseMillis =
              Math.min(LONGEST_PAUSE_MILLIS, Math.max(SHORTEST_PAUSE_MILLIS, 2 * pauseMillis));
        }
      }
    } catch (InterruptedException e) {
      // Only close interrupts this thread.
    } finally {
      Thread.interrupted();
      Optional.ofNullable(transport).ifPresent(KafkaTransport::close);
    }
  }

  /** Returns false once it is closed. */
  private synchronized boolean awaitTurn(long pauseMillis) throws InterruptedException {
    long endNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(pauseMillis);
    while (!closed && !hurried && endNanos - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, endNanos - System.nanoTime());
    }
    while (!closed && backlog.bytes() == 0) {
      wait();
    }
    return !closed;
  }

  private void deliverOldest() throws IOException {
    if (transport == null) {
      transport = new KafkaTransport(settings);
    }
    Backlog.Run run = underWay;
    if (run == null) {
      run = backlog.oldest();
      underWay = run;
      run.envelopes().forEach(transport::send);
    }
    // After a failure the transport still has what Kafka lacks, and sends just that.
    transport.flush();
    underWay = null;
    try {
      backlog.confirm(run);
    } catch (IOException e) {
      LOG.warn("After a restart, some readings may be sent again: {}", e.getMessage());
    }
  }

  private synchronized void noteSuccess() {
    problem = null;
    notifyAll();
  }

  private synchronized void noteFailure(Throwable cause) {
    if (problem == null && !closed) {
      LOG.warn("Readings wait in the buffer until Kafka takes them: {}", cause.getMessage());
    }
    problem = cause;
    failures++;
    hurried = false;
    notifyAll();
  }
}

package io.secstream.history.internal.service;

import io.secstream.history.internal.store.Database;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.runtime.internal.kafka.Catalogue;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the history topic of every app that Kafka has, each in a thread of its own. */
public final class KafkaIntake implements Intake, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaIntake.class);
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final Duration STOPPING = Duration.ofSeconds(10);

  /** Stands for the search for topics among the problems. No app has this name. */
  private static final String ALL_APPS = "";

  private final KafkaAccess kafka;
  private final Database database;
  private final Clock clock;
  private final Catalogue catalogue;
  private final Map<String, TopicIntake> byApp = new ConcurrentHashMap<>();
  private final Map<String, String> problems = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(KafkaIntake::newThread);

  public KafkaIntake(KafkaAccess kafka, Database database, Clock clock) {
    this.kafka = kafka.impatient();
    this.database = database;
    this.clock = clock;
    this.catalogue = new Catalogue(this.kafka);
    threads.execute(() -> repeat(ALL_APPS, this::findApps, PAUSE));
  }

  @Override
  public void catchUp(String app) {
    try {
      if (!byApp.containsKey(app)) {
        findApps();
      }
      Optional.ofNullable(byApp.get(app)).ifPresent(TopicIntake::catchUp);
    } catch (KafkaException | FormatException | HistoryException e) {
      throw Problem.UNAVAILABLE.because(heldUp(String.valueOf(e.getMessage())), e);
    }
  }

  @Override
  public Optional<String> problem(String app) {
    return Optional.ofNullable(problems.getOrDefault(app, problems.get(ALL_APPS)))
        .map(KafkaIntake::heldUp);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    try (catalogue) {
      var unused = threads.awaitTermination(STOPPING.toMillis(), TimeUnit.MILLISECONDS);
      byApp.values().forEach(TopicIntake::close);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void findApps() {
    for (String app : catalogue.appsWithHistory()) {
      byApp.computeIfAbsent(
          app,
          absent -> {
            TopicIntake intake = new TopicIntake(kafka, catalogue, database, app, clock);
            threads.execute(() -> repeat(app, intake::step, Duration.ZERO));
            return intake;
          });
    }
  }

  /** Nothing is ever skipped, so a failure holds the app up until its cause is mended. */
  private void repeat(String app, Runnable step, Duration between) {
    try {
      while (!threads.isShutdown()) {
        try {
          step.run();
          if (problems.remove(app) != null) {
            LOG.info("{} go on", readingsOf(app));
          }
          Thread.sleep(between.toMillis());
        } catch (RuntimeException e) {
          String problem = String.valueOf(e.getMessage());
          if (!threads.isShutdown() && !problem.equals(problems.put(app, problem))) {
            LOG.warn("{} must wait", readingsOf(app), e);
          }
          Thread.sleep(PAUSE.toMillis());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static String readingsOf(String app) {
    return app.equals(ALL_APPS) ? "All readings" : "The readings of " + app;
  }

  private static String heldUp(String reason) {
    return "the history service cannot store the latest readings: " + reason;
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "secstream-history-intake");
    thread.setDaemon(true);
    return thread;
  }
}

package io.secstream.history.internal.service;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import io.secstream.history.internal.store.Database;
import io.secstream.history.internal.store.HistoryReader;
import io.secstream.history.internal.store.HistoryWriter;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.runtime.internal.kafka.Catalogue;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.kafka.TopicReader;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores one app's history topic. The database has the bookmark, which moves with what is stored.
 * Thread-safe.
 */
final class TopicIntake implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TopicIntake.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** In a backlog, each roll-up is then written once for many readings. */
  private static final int BYTES_AT_ONCE = 8 << 20;

  /** A poll that gives so much has probably left more. */
  private static final int BACKLOG_BYTES = 128 << 10;

  private final KafkaAccess kafka;
  private final Catalogue catalogue;
  private final HistoryReader reader;
  private final HistoryWriter writer;
  private final ReentrantLock turn = new ReentrantLock(true);
  private @Nullable TopicReader topic;

  /** Kafka's id of the topic, which tells it from an earlier one of its name. */
  private String log = "";

  private String bookmark = "";

  TopicIntake(KafkaAccess kafka, Catalogue catalogue, Database database, String app, Clock clock) {
    this.kafka = kafka;
    this.catalogue = catalogue;
    this.reader = new HistoryReader(database, app);
    this.writer = new HistoryWriter(database, app, clock);
  }

  /**
   * Stores what comes within a moment, and returns the next offset. After a failure it starts from
   * the bookmark.
   */
  long step() {
    return inTurn(this::storeSome);
  }

  void catchUp() {
    long end = inTurn(this::endOfCurrentLog);
    long progressNanos = System.nanoTime();
    for (long reached = inTurn(TopicReader::position); reached < end; ) {
      long position = step();
      if (position > reached) {
        progressNanos = System.nanoTime();
      } else if (System.nanoTime() - progressNanos > PATIENCE.toNanos()) {
        throw new KafkaException("Kafka gives no more of the history topic");
      }
      reached = position;
    }
  }

  @Override
  public void close() {
    turn.lock();
    try {
      Optional<TopicReader> open = Optional.ofNullable(topic);
      topic = null;
      open.ifPresent(TopicReader::close);
    } finally {
      turn.unlock();
    }
  }

  private long inTurn(ToLongFunction<TopicReader> work) {
    turn.lock();
    try {
      if (topic == null) {
        topic = new TopicReader(kafka, Topic.history(reader.app()), 0);
        resume(topic);
      }
      return work.applyAsLong(topic);
    } catch (RuntimeException e) {
      close();
      throw e;
    } finally {
      turn.unlock();
    }
  }

  /** A consumer does not notice that its topic was made anew, if that has its offset too. */
  private long endOfCurrentLog(TopicReader records) {
    if (!log.equals(currentLog())) {
      resume(records);
    }
    return records.end();
  }

  private String currentLog() {
    return catalogue.idOf(Topic.history(reader.app())) + ":";
  }

  private void resume(TopicReader records) {
    log = currentLog();
    bookmark = reader.note(HistoryWriter.READINGS_BOOKMARK).toStringUtf8();
    long wanted = bookmark.startsWith(log) ? Long.parseLong(bookmark.substring(log.length())) : 0;
    long oldest = records.oldest();
    if (wanted < oldest) {
      String loss =
          "Kafka deleted readings before the history service had stored them, so some from before %s are missing"
              .formatted(writer.clock().instant().truncatedTo(ChronoUnit.SECONDS));
      writer.revise(HistoryWriter.LOSS, earlier -> ByteString.copyFromUtf8(loss));
    }
    if (wanted > records.end()) {
      // What is written anew lies before the bookmark. What is stored already counts once.
      LOG.warn(
          "Kafka has lost the end of the history topic of {}, so all of it is read again",
          reader.app());
      wanted = oldest;
    }
    records.seek(Math.max(wanted, oldest));
  }

  private long storeSome(TopicReader records) {
    List<HistoryBatch> batches = new ArrayList<>();
    long bytes = 0;
    for (long before = -BACKLOG_BYTES; bytes - before >= BACKLOG_BYTES && bytes < BYTES_AT_ONCE; ) {
      before = bytes;
      records.poll(
          POLL,
          (key, value) ->
              batches.add(
                  Format.HISTORY_BATCH.parse(
                      requireNonNullElse(value, new byte[0]),
                      HistoryBatch.parser(),
                      HistoryBatch::getVersion)));
      bytes = batches.stream().mapToLong(HistoryBatch::getSerializedSize).sum();
    }
    String next = log + records.position();
    try {
      if (!next.equals(bookmark)) {
        writer.store(batches, bookmark, next);
        bookmark = next;
      }
    } catch (HistoryException e) {
      if (e.problem() != Problem.STALE) {
        throw e;
      }
      // Another copy of the service has stored them.
      resume(records);
    }
    return records.position();
  }
}

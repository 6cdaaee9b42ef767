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

/**
 * Stores one app's history topic. The database has the bookmark, which moves with what is stored.
 * Thread-safe.
 */
final class TopicIntake implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** In a backlog, each roll-up is then written once for many readings. */
  private static final int BYTES_AT_ONCE = 8 << 20;

  /** A poll that gives so much has probably left more. */
  private static final int BACKLOG_BYTES = 128 << 10;

  private final KafkaAccess kafka;
  private final HistoryReader reader;
  private final HistoryWriter writer;
  private final ReentrantLock turn = new ReentrantLock(true);
  private @Nullable TopicReader topic;

  /** Kafka's id of the topic, which tells it from an earlier one of its name. */
  private String log = "";

  private String bookmark = "";

  TopicIntake(KafkaAccess kafka, Database database, String app, Clock clock) {
    this.kafka = kafka;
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
    long end = inTurn(TopicReader::end);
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

  private void resume(TopicReader records) {
    try (Catalogue catalogue = new Catalogue(kafka)) {
      log = catalogue.idOf(Topic.history(reader.app())) + ":";
    }
    bookmark = reader.note(HistoryWriter.READINGS_BOOKMARK).toStringUtf8();
    long wanted = bookmark.startsWith(log) ? Long.parseLong(bookmark.substring(log.length())) : 0;
    long oldest = records.oldest();
    if (wanted < oldest) {
      String loss =
          "Kafka deleted readings before the history service had stored them, so some from before %s are missing"
              .formatted(writer.clock().instant().truncatedTo(ChronoUnit.SECONDS));
      writer.revise(HistoryWriter.LOSS, earlier -> ByteString.copyFromUtf8(loss));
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

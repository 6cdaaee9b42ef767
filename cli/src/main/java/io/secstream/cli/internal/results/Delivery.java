package io.secstream.cli.internal.results;

import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.terminal.Counted;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.result.Result;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.stage.OutageException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.jspecify.annotations.Nullable;

/** Brings a sink up to date with an app's results, from wherever it had got to. */
public final class Delivery {
  /**
   * Without results the bookmark is still stored this often, to keep ahead of Kafka's retention and
   * to learn that a sink was emptied or taken over.
   */
  private static final Duration BOOKMARK_PERIOD = Duration.ofSeconds(5);

  private static final Duration PAUSE_AFTER_OUTAGE = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final ResultReader reader;
  private final String log;
  private final boolean follow;
  private final Consumer<String> warnings;
  private @Nullable String lastWarning;
  private String place = "";
  private boolean reached;
  private long delivered;

  /** With {@code follow} it goes on until the app's streams have ended. */
  public Delivery(
      KafkaAccess kafka, ResultReader reader, boolean follow, Consumer<String> warnings) {
    this.reader = reader;
    this.log = Bookmark.logOf(kafka, reader.plan().app());
    this.follow = follow;
    this.warnings = warnings;
  }

  /** Returns what it did, in words. While following, it opens a sink again that has been away. */
  public String to(Supplier<ResultSink> opener) throws InterruptedException {
    while (true) {
      try (ResultSink sink = opener.get()) {
        feed(sink);
        return "Delivered " + Counted.of(delivered, "revision") + " to " + place + ".";
      } catch (OvertakenException e) {
        warn(e.getMessage() + "; going on from what it has");
        Thread.sleep(PAUSE_AFTER_OUTAGE.toMillis());
      } catch (OffsetOutOfRangeException e) {
        long wanted = Collections.min(e.offsetOutOfRangePartitions().values());
        long oldest = reader.oldest();
        throw wanted < oldest ? gap(wanted, oldest) : e;
      } catch (OutageException e) {
        if (!follow || !reached) {
          throw new RunFailedException(String.valueOf(e.getMessage()));
        }
        warn(e.getMessage() + "; trying again");
        Thread.sleep(PAUSE_AFTER_OUTAGE.toMillis());
      }
    }
  }

  private void feed(ResultSink sink) {
    reader.skipToEnd();
    long end = reader.position();
    place = sink.place();
    long stored = startOf(sink);
    reached = true;
    reader.seek(stored);
    long storedNanos = System.nanoTime();
    while (reader.position() < end || (follow && !reader.hasEnded())) {
      List<Result> results = reader.next();
      long position = reader.position();
      long waitedNanos = System.nanoTime() - storedNanos;
      if (!results.isEmpty()
          || ((follow || position > stored) && waitedNanos > BOOKMARK_PERIOD.toNanos())) {
        sink.deliver(results, new Bookmark(log, position).toText());
        delivered += results.size();
        stored = position;
        storedNanos = System.nanoTime();
      } else if (!follow && waitedNanos > PATIENCE.toNanos()) {
        throw new RunFailedException("Kafka gives no more results; run this again when it is back");
      }
      if (follow && position >= end) {
        warn(reader.failure().map(reason -> "the app is held up: " + reason).orElse(null));
      }
    }
    sink.deliver(List.of(), new Bookmark(log, reader.position()).toText());
  }

  private long startOf(ResultSink sink) {
    long oldest = reader.oldest();
    Optional<String> text = sink.bookmark();
    if (text.isEmpty()) {
      if (oldest > 0) {
        warn(
            "Kafka no longer has the app's first results; delivery starts with the oldest that it has");
      }
      return startAt(oldest, sink);
    }
    Optional<Long> offset = Bookmark.parse(text.get(), log).map(Bookmark::offset);
    if (offset.isPresent() && offset.get() >= oldest) {
      return offset.get();
    } else if (sink.acceptGap()) {
      warn(
          "Kafka no longer has the results that "
              + place
              + " was to get next; delivery goes on with the oldest that it has");
      return startAt(oldest, sink);
    }
    throw offset.isPresent()
        ? gap(offset.get(), oldest)
        : new UsageException(
            place + " has the results of another app; clear it, or deliver elsewhere");
  }

  /** So that a crash in the first delivery, too, has a bookmark to go back to. */
  private long startAt(long offset, ResultSink sink) {
    sink.deliver(List.of(), new Bookmark(log, offset).toText());
    return offset;
  }

  private RunFailedException gap(long wanted, long oldest) {
    return new RunFailedException(
        "Kafka has deleted offsets %d to %d of the results before they reached %s; lengthen that topic's retention, and deliver to a new place"
            .formatted(wanted, oldest - 1, place));
  }

  private void warn(@Nullable String warning) {
    if (warning != null && !warning.equals(lastWarning)) {
      warnings.accept(warning);
    }
    lastWarning = warning;
  }
}

package io.secstream.cli.internal.results;

import io.secstream.cli.internal.run.ResultReader;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.runtime.internal.kafka.KafkaAccess;
import io.secstream.runtime.internal.stage.OutageException;
import java.net.URI;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the row of a key's latest window. Redis answers for the part of the log that it has been
 * fed.
 */
public final class LatestResult {
  private final KafkaAccess kafka;
  private final ResultReader reader;
  private final String query;
  private final String key;

  public LatestResult(KafkaAccess kafka, ResultReader reader, String query, List<String> key) {
    this.kafka = kafka;
    this.reader = reader;
    this.query = query;
    this.key = ResultLines.keyOf(key);
  }

  /** Returns its line of JSON. */
  public Optional<String> find(@Nullable URI redis, Consumer<String> warnings) {
    reader.skipToEnd();
    long oldest = reader.oldest();
    if (redis != null) {
      String log = Bookmark.logOf(kafka, reader.plan().app());
      try (RedisSink fed = new RedisSink(redis, reader.plan())) {
        Optional<Bookmark> bookmark = fed.bookmark().flatMap(text -> Bookmark.parse(text, log));
        if (bookmark.isPresent() && bookmark.get().offset() >= oldest) {
          NavigableMap<Long, Optional<String>> windows = readFrom(bookmark.get().offset());
          int withdrawn = (int) windows.values().stream().filter(Optional::isEmpty).count();
          fed.latest(query, key, withdrawn + 1)
              .forEach((start, line) -> windows.putIfAbsent(start, Optional.of(line)));
          return lastOf(windows);
        }
      } catch (OutageException | RunFailedException e) {
        warnings.accept(e.getMessage() + "; reading the log in its place");
      }
    }
    Optional<String> line = lastOf(readFrom(oldest));
    if (line.isEmpty() && oldest > 0) {
      warnings.accept("Kafka no longer has the app's first results, which may have had this key");
    }
    return line;
  }

  /** By window; a withdrawn row has no line. */
  private NavigableMap<Long, Optional<String>> readFrom(long offset) {
    ResultLines lines = new ResultLines(reader.plan());
    NavigableMap<Long, Optional<String>> windows = new TreeMap<>();
    reader.seek(offset);
    reader.readAll(
        result -> {
          if (result.node().equals(query) && lines.keyOf(result).equals(key)) {
            windows.put(
                result.windowStartMillis(),
                result.isWithdrawn() ? Optional.empty() : Optional.of(lines.lineOf(result)));
          }
        });
    return windows;
  }

  private static Optional<String> lastOf(NavigableMap<Long, Optional<String>> windows) {
    return windows.descendingMap().values().stream().flatMap(Optional::stream).findFirst();
  }
}

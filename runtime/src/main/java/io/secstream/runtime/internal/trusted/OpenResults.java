package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.OpenResult;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.schema.InvalidReadingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The results of one node that can still change. Each is given when the watermark reaches it, again
 * with a higher revision whenever it changes after that, and is dropped at its expiry.
 */
final class OpenResults {
  /** One window and key. */
  static final class Entry extends Changes.Item {
    private final long windowStartMillis;
    private final List<Value> keyValues;
    private final long expiryMillis;
    private List<Value> values = List.of();
    private @Nullable String failure;
    private @Nullable Long dueMillis;
    private int revisions;

    private Entry(ByteKey key, long windowStartMillis, List<Value> keyValues, long expiryMillis) {
      super(key);
      this.windowStartMillis = windowStartMillis;
      this.keyValues = keyValues;
      this.expiryMillis = expiryMillis;
    }

    long windowStartMillis() {
      return windowStartMillis;
    }

    List<Value> keyValues() {
      return keyValues;
    }

    /** What has been gathered so far; empty at first. */
    List<Value> values() {
      return values;
    }

    void setValues(List<Value> gathered) {
      values = gathered;
    }

    /** From now on the result is an error and never a number. */
    void fail(@Nullable String reason) {
      failure = failure == null ? reason : failure;
    }
  }

  private final String node;
  private final Function<Entry, List<Value>> finish;
  private final Consumer<Result> results;
  private final Consumer<Result> finalResults;
  private final Map<ByteKey, Entry> entries = new HashMap<>();
  private final NavigableMap<Long, Set<Entry>> due = new TreeMap<>();
  private final NavigableMap<Long, Set<Entry>> expiring = new TreeMap<>();
  private final Changes<Entry> changes = new Changes<>();
  private final ByteKey.Builder keys = new ByteKey.Builder();

  /**
   * Starts with no results.
   *
   * @param finish turns what an entry has gathered into the result's columns, or fails it with an
   *     {@link InvalidReadingException}
   * @param finalResults gets each row once more at its expiry, by time and key
   */
  OpenResults(
      String node,
      Function<Entry, List<Value>> finish,
      Consumer<Result> results,
      Consumer<Result> finalResults) {
    this.finalResults = finalResults;
    this.node = node;
    this.finish = finish;
    this.results = results;
  }

  /** The entry to change, which will be given once the watermark has reached {@code dueMillis}. */
  Entry change(long windowStartMillis, List<Value> key, long dueMillis, long expiryMillis) {
    Entry entry = entry(windowStartMillis, key, expiryMillis);
    schedule(entry, dueMillis);
    changes.touch(entry);
    return entry;
  }

  void advance(long watermark) {
    takeUpTo(watermark, due, this::give);
    List<Entry> expired = new ArrayList<>();
    takeUpTo(watermark, expiring, expired::add);
    expired.sort(
        Comparator.comparingLong(Entry::windowStartMillis)
            .thenComparing(Entry::keyValues, Value.LIST_ORDER));
    for (Entry entry : expired) {
      entries.remove(entry.key());
      changes.remove(entry);
      finalResults.accept(resultOf(entry, entry.revisions - 1));
    }
  }

  void drain(StateWriter state) {
    for (Entry entry : changes.drain(state)) {
      OpenResult.Builder stored =
          OpenResult.newBuilder()
              .setWindowStartMillis(entry.windowStartMillis)
              .addAllKey(Literals.toWire(entry.keyValues))
              .setRevisions(entry.revisions)
              .setExpiryMillis(entry.expiryMillis)
              .addAllValues(Literals.toWire(entry.values));
      Optional.ofNullable(entry.dueMillis).ifPresent(stored::setDueMillis);
      Optional.ofNullable(entry.failure).ifPresent(stored::setFailure);
      state.put(entry.key(), StateEntry.newBuilder().setResult(stored));
    }
  }

  void restore(OpenResult stored) {
    Entry entry =
        entry(
            stored.getWindowStartMillis(),
            Literals.fromWire(stored.getKeyList()),
            stored.getExpiryMillis());
    changes.restored(entry);
    entry.revisions = stored.getRevisions();
    entry.values = Literals.fromWire(stored.getValuesList());
    entry.failure = stored.hasFailure() ? stored.getFailure() : null;
    if (stored.hasDueMillis()) {
      schedule(entry, stored.getDueMillis());
    }
  }

  private Entry entry(long windowStartMillis, List<Value> key, long expiryMillis) {
    keys.clear().add(windowStartMillis);
    key.forEach(keys::add);
    Entry entry = entries.get(keys.probe());
    if (entry == null) {
      entry = new Entry(keys.build(), windowStartMillis, key, expiryMillis);
      entries.put(entry.key(), entry);
      at(expiring, expiryMillis).add(entry);
    }
    return entry;
  }

  private void schedule(Entry entry, long dueMillis) {
    Long earlier = entry.dueMillis;
    if (earlier == null || earlier < dueMillis) {
      if (earlier != null) {
        at(due, earlier).remove(entry);
      }
      entry.dueMillis = dueMillis;
      at(due, dueMillis).add(entry);
    }
  }

  private void give(Entry entry) {
    entry.dueMillis = null;
    changes.touch(entry);
    results.accept(resultOf(entry, entry.revisions++).withDecimalKey());
  }

  private Result resultOf(Entry entry, int revision) {
    List<Value> columns = List.of();
    String failure = entry.failure;
    try {
      columns = failure == null ? finish.apply(entry) : columns;
    } catch (InvalidReadingException e) {
      failure = e.getMessage();
    }
    return new Result(node, entry.windowStartMillis, entry.keyValues, revision, columns, failure);
  }

  private static Set<Entry> at(NavigableMap<Long, Set<Entry>> agenda, long timeMillis) {
    return agenda.computeIfAbsent(timeMillis, absent -> new LinkedHashSet<>());
  }

  private static void takeUpTo(
      long watermark, NavigableMap<Long, Set<Entry>> agenda, Consumer<Entry> action) {
    while (!agenda.isEmpty() && agenda.firstKey() <= watermark) {
      agenda.pollFirstEntry().getValue().forEach(action);
    }
  }
}

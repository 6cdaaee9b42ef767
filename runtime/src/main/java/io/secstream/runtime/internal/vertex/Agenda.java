package io.secstream.runtime.internal.vertex;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Timers by their time, and then in the order in which they were set. */
final class Agenda {
  /** A timer that was away during a restart may share its number with another device's. */
  private static final Comparator<KeyedState.Timer> AS_SET =
      Comparator.<KeyedState.Timer>comparingLong(timer -> timer.number)
          .thenComparing(KeyedState.Timer::key);

  private final NavigableMap<Long, NavigableSet<KeyedState.Timer>> byTime = new TreeMap<>();

  void add(KeyedState.Timer timer) {
    byTime.computeIfAbsent(timer.timeMillis, absent -> new TreeSet<>(AS_SET)).add(timer);
  }

  void remove(KeyedState.Timer timer) {
    NavigableSet<KeyedState.Timer> ofTime = requireNonNull(byTime.get(timer.timeMillis));
    ofTime.remove(timer);
    if (ofTime.isEmpty()) {
      byTime.remove(timer.timeMillis);
    }
  }

  /** The earliest timer, if the watermark has reached it. */
  KeyedState.@Nullable Timer firstDue(long watermark) {
    return byTime.isEmpty() || byTime.firstKey() > watermark
        ? null
        : byTime.firstEntry().getValue().first();
  }
}

package io.secstream.device.internal;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/**
 * Readings that wait for the clock, each with the monotonic time at which it came. Not thread-safe.
 */
public final class HeldReadings {
  /** About what a reading's own objects take, and again those of each of its values. */
  private static final int OBJECT_BYTES = 128;

  record Held(String stream, Map<String, ?> values, long nanos) {
    /** When it came, by a clock that shows this now. */
    Instant timeBy(Instant now) {
      return now.minusNanos(System.nanoTime() - nanos);
    }
  }

  private final Queue<Held> queue = new ArrayDeque<>();
  private long freeBytes;

  public HeldReadings(long budgetBytes) {
    freeBytes = budgetBytes;
  }

  /** Returns whether there was room. */
  boolean offer(String stream, Map<String, ?> values) {
    Held held = new Held(stream, new HashMap<>(values), System.nanoTime());
    if (bytesOf(held) > freeBytes) {
      return false;
    }
    freeBytes -= bytesOf(held);
    return queue.add(held);
  }

  Held oldest() {
    return queue.element();
  }

  void dropOldest() {
    freeBytes += bytesOf(queue.remove());
  }

  int size() {
    return queue.size();
  }

  private static long bytesOf(Held held) {
    long bytes = OBJECT_BYTES;
    for (Object value : held.values().values()) {
      bytes += OBJECT_BYTES + (value instanceof String text ? 2L * text.length() : 0);
    }
    return bytes;
  }
}

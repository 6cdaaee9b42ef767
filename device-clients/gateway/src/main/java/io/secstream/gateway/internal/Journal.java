package io.secstream.gateway.internal;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Counts what becomes of messages, and tells of trouble without letting a flood fill the log. */
public final class Journal {
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);
  private static final int LONGEST_REASON = 300;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private final Consumer<String> log;
  private final Map<Fate, Long> counts = new EnumMap<>(Fate.class);
  private final Map<Fate, Long> toldNanos = new EnumMap<>(Fate.class);
  private final Map<Peer, Boolean> reachable = new EnumMap<>(Peer.class);

  public Journal(Consumer<String> log) {
    this.log = log;
  }

  public synchronized long count(Fate fate) {
    return counts.getOrDefault(fate, 0L);
  }

  /** Whether each peer that has been called answered the last time. */
  public synchronized Map<Peer, Boolean> reachable() {
    return Map.copyOf(reachable);
  }

  /** Such as "acknowledged 12, malformed 1". */
  public synchronized String summary() {
    return counts.isEmpty()
        ? "no messages"
        : counts.entrySet().stream()
            .map(each -> each.getKey().label() + " " + each.getValue())
            .collect(joining(", "));
  }

  synchronized void carried(Fate fate) {
    counts.merge(fate, 1L, Long::sum);
  }

  synchronized void dropped(Fate fate, String user, String reason) {
    long count = counts.merge(fate, 1L, Long::sum);
    long now = System.nanoTime();
    Long told = toldNanos.get(fate);
    if (told == null || now - told >= BETWEEN_LINES.toNanos()) {
      toldNanos.put(fate, now);
      log.accept(
          "Dropped a message of %s (%s, %s so far): %s"
              .formatted(oneLine(user), fate.label(), Long.toString(count), oneLine(reason)));
    }
  }

  synchronized void reached(Peer peer) {
    if (!Objects.equals(reachable.put(peer, true), true)) {
      log.accept(peer.subject() + " answers");
    }
  }

  synchronized void missed(Peer peer, String reason) {
    if (!Objects.equals(reachable.put(peer, false), false)) {
      log.accept(peer.subject() + " is out of reach, and is tried again: " + oneLine(reason));
    }
  }

  /** The innermost words of a failure, which are the ones that name its cause. */
  static String reasonOf(Throwable problem) {
    Throwable cause = problem;
    while (cause.getCause() != null && cause.getCause().getMessage() != null) {
      cause = cause.getCause();
    }
    return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
  }

  /** A device chooses its topics, which may be 64 KB long and hold line breaks. */
  private static String oneLine(String text) {
    String kept =
        text.length() <= LONGEST_REASON ? text : text.substring(0, LONGEST_REASON) + "...";
    return UNPRINTABLE.matcher(kept).replaceAll("?");
  }
}

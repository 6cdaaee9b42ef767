package io.secstream.keymanager.internal.service;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The devices whose calls are held back until their group has news. Thread-safe. */
final class Waiters {
  /** Each keeps a connection's buffers. Further devices ask again after a pause. */
  private static final int MOST = 10_000;

  /** Under the minute after which many proxies drop a silent connection. */
  private static final Duration LONGEST = Duration.ofSeconds(50);

  private final Duration longest;

  /** A device hears that it should renew only in an answer, so none waits for much of its life. */
  Waiters(Duration certificateLifetime) {
    longest = Collections.min(List.of(LONGEST, certificateLifetime.dividedBy(8)));
  }

  private record Waiter(String app, String group, CompletableFuture<Boolean> news) {}

  private final Set<Waiter> waiting = ConcurrentHashMap.newKeySet();

  /** What completes at the group's next news, or after a while. Empty if too many wait. */
  Optional<CompletableFuture<?>> add(String app, String group) {
    if (waiting.size() >= MOST) {
      return Optional.empty();
    }
    Waiter waiter = new Waiter(app, group, new CompletableFuture<>());
    waiting.add(waiter);
    return Optional.of(
        waiter
            .news()
            .completeOnTimeout(false, longest.toMillis(), TimeUnit.MILLISECONDS)
            .thenRun(() -> waiting.remove(waiter)));
  }

  void wake(String app, String group) {
    waiting.stream()
        .filter(waiter -> waiter.app().equals(app) && waiter.group().equals(group))
        .forEach(waiter -> waiter.news().complete(true));
  }

  void wakeAll() {
    waiting.forEach(waiter -> waiter.news().complete(true));
  }
}

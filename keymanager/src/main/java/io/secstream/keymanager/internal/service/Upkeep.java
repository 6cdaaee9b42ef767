package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStoreException;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the key manager does unasked: scheduled rotations, retirements, and all that was held up.
 */
final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  /** Looking for what needs an epoch reads all of an app's state. */
  private static final int ROUNDS_BETWEEN_DESTRUCTIONS = 30;

  private static final int HISTORY_ROUNDS_BETWEEN_DESTRUCTIONS = 8;

  private final Parts parts;
  private final Ledger ledger;
  private final Rotations rotations;
  private final Destruction destruction;
  private final Map<String, String> problems = new ConcurrentHashMap<>();

  private final Policies policies;
  private final Postings postings;
  private final AtomicLong historyRounds = new AtomicLong();
  private long rounds;

  Upkeep(
      Parts parts,
      Ledger ledger,
      Rotations rotations,
      Destruction destruction,
      Policies policies,
      Postings postings) {
    this.parts = parts;
    this.ledger = ledger;
    this.rotations = rotations;
    this.destruction = destruction;
    this.policies = policies;
    this.postings = postings;
  }

  /** Why work is held up, if it is. */
  List<String> problems() {
    return problems.entrySet().stream()
        .map(problem -> problem.getKey() + " must wait: " + problem.getValue())
        .sorted()
        .toList();
  }

  boolean catchUp() {
    return attempt("reading the ledger", ledger::catchUp);
  }

  synchronized void round() {
    boolean caughtUp = catchUp();
    List<App> apps = parts.store().call(parts.registry()::apps);
    apps.forEach(app -> attempt("a mark for app " + app.name(), () -> parts.errands().runFor(app)));
    if (caughtUp) {
      attempt("writing the ledger", parts.errands()::writeLedger);
      apps.forEach(
          app -> attempt("a rotation or table of app " + app.name(), () -> rotations.advance(app)));
      if (rounds++ % ROUNDS_BETWEEN_DESTRUCTIONS == 0) {
        apps.stream().filter(app -> !hasKeptAnything(app)).forEach(this::resumeDestruction);
      }
    }
  }

  /**
   * All that calls the history service. It shares no lock with {@link #round}, so an outage holds
   * up nothing else.
   */
  void historyRound() {
    List<App> apps =
        parts.store().call(parts.registry()::apps).stream().filter(this::hasKeptAnything).toList();
    if (apps.isEmpty() || !catchUp()) {
      return;
    }
    for (App app : apps) {
      attempt(
          "a rotation of the scopes of app " + app.name(), () -> rotations.rotateDueScopes(app));
      attempt("news of the recipients of app " + app.name(), () -> postings.collect(app));
      attempt("the history policy of app " + app.name(), () -> policies.deliver(app));
    }
    if (historyRounds.getAndIncrement() % HISTORY_ROUNDS_BETWEEN_DESTRUCTIONS == 0) {
      apps.forEach(this::resumeDestruction);
    }
  }

  private boolean hasKeptAnything(App app) {
    return parts.store().call(() -> parts.shelves().hasKeptAnything(app.name()));
  }

  private void resumeDestruction(App app) {
    attempt("a destruction in app " + app.name(), () -> destruction.resume(app));
  }

  private boolean attempt(String job, Runnable work) {
    try {
      work.run();
      problems.remove(job);
      return true;
    } catch (RuntimeException | Error e) {
      String problem =
          e instanceof KeyServiceException
                  || e instanceof KeyStoreException
                  || e instanceof FormatException
                  || e instanceof HistoryException
              ? String.valueOf(e.getMessage())
              : e.toString();
      if (!problem.equals(problems.put(job, problem))) {
        LOG.warn("{} must wait: {}", job, problem, e);
      }
      return false;
    }
  }
}

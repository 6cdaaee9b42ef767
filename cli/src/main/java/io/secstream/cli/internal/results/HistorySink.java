package io.secstream.cli.internal.results;

import io.secstream.crypto.key.SecretBytes;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.results.ResultKeeper;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.AppReply;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.runtime.internal.stage.OutageException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Encrypts the results that an app keeps, and stores them in history. */
public final class HistorySink implements ResultSink {
  /** Follows the bookmark once results were lost, and then the time before which they were. */
  private static final String GAP = " gap-before ";

  private final ResultKeeper keeper;
  private String gap;

  /** Every method throws {@link OutageException} if the service or the key manager is away. */
  public HistorySink(KeyClient keyManager, HistoryAddress address, AppReply app) {
    Plan plan = PlanJson.read(app.getDefinition().getPlan());
    SecretBytes sealingKey = SecretBytes.copyOf(app.getSealingKey().toByteArray());
    keeper =
        guarded(
            () ->
                new ResultKeeper(
                    new Owner(keyManager::call, plan.app(), address), plan, sealingKey));
    gap = gapIn(keeper.bookmark());
  }

  /** Says that results never reached history, if so. */
  public static Optional<String> lossIn(Inventory inventory) {
    return Optional.of(gapIn(inventory.getBookmark()))
        .filter(gap -> !gap.isEmpty())
        .map(
            gap ->
                "Kafka deleted results before they reached history, so some from before %s may be missing"
                    .formatted(gap.substring(GAP.length())));
  }

  @Override
  public String place() {
    return "history";
  }

  @Override
  public Optional<String> bookmark() {
    String stored = keeper.bookmark();
    return Optional.of(stored.substring(0, stored.length() - gapIn(stored).length()))
        .filter(bookmark -> !bookmark.isEmpty());
  }

  /** An app has no other history to deliver to. Each later query tells of the gap. */
  @Override
  public boolean acceptGap() {
    gap = GAP + Instant.now().truncatedTo(ChronoUnit.SECONDS);
    return true;
  }

  @Override
  public void deliver(List<Result> results, String bookmark) {
    String next = bookmark + gap;
    if (!results.isEmpty() || !next.equals(keeper.bookmark())) {
      var unused =
          guarded(
              () -> {
                keeper.keep(results, next);
                return next;
              });
    }
  }

  @Override
  public void close() {}

  private static String gapIn(String stored) {
    return stored.contains(GAP) ? stored.substring(stored.indexOf(GAP)) : "";
  }

  private static <T> T guarded(Supplier<T> call) {
    try {
      return call.get();
    } catch (HistoryException e) {
      if (e.problem() == Problem.STALE) {
        throw new OvertakenException("history has another feeder, or a key has just been replaced");
      }
      throw e.problem() == Problem.UNAVAILABLE ? outage(e) : e;
    } catch (KeyServiceException e) {
      throw e.reason() == KeyServiceException.Reason.UNAVAILABLE ? outage(e) : e;
    }
  }

  private static OutageException outage(RuntimeException cause) {
    return new OutageException(String.valueOf(cause.getMessage()), cause);
  }
}

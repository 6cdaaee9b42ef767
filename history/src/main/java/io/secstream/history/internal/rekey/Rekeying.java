package io.secstream.history.internal.rekey;

import io.secstream.history.internal.keys.Owner;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.wire.DropRequest;
import io.secstream.protocol.internal.wire.EntriesRequest;
import io.secstream.protocol.internal.wire.EntryIds;
import io.secstream.protocol.internal.wire.HistoryEntry;
import io.secstream.protocol.internal.wire.HistoryKeyState;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.InventoryRequest;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.RekeyRequest;
import io.secstream.protocol.internal.wire.StoredPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves what is stored under earlier keys to the latest key of its group or scope. Each page moves
 * in one transaction, and where an entry lies is all the state there is. So it can be stopped at
 * any time and run again, and queries are right meanwhile.
 *
 * @param compromised whether to use no token, even where the key manager knows of no exposure
 * @param dropDamaged whether to delete the entries that cannot be opened, which otherwise stay
 */
public record Rekeying(Owner owner, boolean compromised, boolean dropDamaged) {
  private static final int ATTEMPTS = 8;
  private static final int READINGS_AT_ONCE = 2048;
  private static final int RESULTS_AT_ONCE = 256;

  /**
   * What became of one part.
   *
   * @param key as the key manager names it
   * @param inPlace whether a token moved the sums
   * @param damaged the entries that could not be opened
   * @param obstacle why none was moved, or null
   */
  public record Outcome(
      String shelf,
      String key,
      boolean ofReadings,
      boolean inPlace,
      long moved,
      long damaged,
      @Nullable String obstacle) {}

  /** Hears after each page how many entries have been dealt with, and of how many. */
  public interface Progress {
    void reached(long done, long total);
  }

  /**
   * Moves the shelves that pass. It first has the service store what the cloud stages have sent.
   */
  public List<Outcome> run(Predicate<String> shelves, Progress progress) {
    List<Outcome> outcomes = new ArrayList<>();
    for (int attempt = 1; ; attempt++) {
      try {
        moveAll(shelves, progress, outcomes);
        return outcomes;
      } catch (HistoryException e) {
        // A rotation and a destruction have overtaken the key that entries were going to.
        if (e.problem() != Problem.STALE || attempt == ATTEMPTS) {
          throw e;
        }
        outcomes.removeIf(outcome -> outcome.moved() == 0);
      }
    }
  }

  private void moveAll(Predicate<String> shelves, Progress progress, List<Outcome> outcomes) {
    Inventory inventory =
        owner
            .service()
            .call(HistoryRoute.INVENTORY, InventoryRequest.newBuilder().setCatchUp(true).build());
    Map<Long, HistoryKeyState> keys = new HashMap<>();
    owner.refresh().getKeysList().forEach(key -> keys.put(key.getKey(), key));
    List<StoredPart> due =
        inventory.getPartsList().stream()
            .filter(
                part ->
                    shelves.test(part.getPart().getShelf())
                        && part.getPart().getKey() != Envelopes.NO_KEY_SET)
            .filter(part -> !isLatest(keys.get(part.getPart().getKey())))
            .toList();
    long total = due.stream().mapToLong(StoredPart::getEntries).sum();
    AtomicLong done = new AtomicLong();
    for (StoredPart part : due) {
      HistoryKeyState key = keys.get(part.getPart().getKey());
      HistoryKeyState next = key == null ? null : keys.get(key.getSuccessor());
      IntConsumer paged =
          entries -> progress.reached(Math.min(total, done.addAndGet(entries)), total);
      if (key == null) {
        outcomes.add(lost(part, paged));
      } else if (next == null || next.getExposed()) {
        outcomes.add(
            new Outcome(
                part.getPart().getShelf(),
                key.getLabel(),
                part.getPart().hasReadings(),
                false,
                0,
                0,
                "no later key is ready; 'secstream keys status' says why"));
      } else {
        outcomes.add(move(part, key, paged));
      }
    }
  }

  private static boolean isLatest(@Nullable HistoryKeyState key) {
    return key != null && key.getSuccessor() == key.getKey() && !key.getExposed();
  }

  private Outcome move(StoredPart stored, HistoryKeyState key, IntConsumer paged) {
    Part from = stored.getPart();
    Part to = owner.under(key.getSuccessor(), from);
    // With an old key, a token gives the new one.
    boolean inPlace = !compromised && !key.getExposed();
    EntryRekeyer rekeyer =
        from.hasReadings()
            ? new ReadingRekeyer(owner.ofReadings(from), owner.ofReadings(to), inPlace)
            : ResultRekeyer.of(owner, from, to, inPlace);
    RekeyRequest.Builder request =
        RekeyRequest.newBuilder().setFrom(stored.getId()).setTo(to).putAllTokens(rekeyer.tokens());
    long moved = 0;
    long damaged = 0;
    for (List<HistoryEntry> page = pageOf(stored, null);
        !page.isEmpty();
        page = pageOf(stored, page.get(page.size() - 1))) {
      List<HistoryEntry> unopened = new ArrayList<>();
      List<HistoryEntry> next = rekeyer.rekey(page, unopened::add);
      moved +=
          owner
              .service()
              .call(HistoryRoute.REKEY, request.clearEntries().addAllEntries(next).build())
              .getEntries();
      damaged += unopened.size();
      dropIfAsked(from, unopened);
      paged.accept(page.size());
    }
    return new Outcome(
        from.getShelf(),
        key.getLabel(),
        from.hasReadings(),
        !rekeyer.tokens().isEmpty(),
        moved,
        damaged,
        null);
  }

  /** Nothing opens what is under a key that was destroyed or lost. */
  private Outcome lost(StoredPart stored, IntConsumer paged) {
    List<HistoryEntry> page = pageOf(stored, null);
    // Another re-keying may have emptied the part, and its key been destroyed, since the inventory.
    long entries = page.isEmpty() ? 0 : stored.getEntries();
    while (dropDamaged && !page.isEmpty()) {
      dropIfAsked(stored.getPart(), page);
      paged.accept(page.size());
      page = pageOf(stored, page.get(page.size() - 1));
    }
    String label = "the lost " + PublicKeySet.label(stored.getPart().getKey());
    return new Outcome(
        stored.getPart().getShelf(),
        label,
        stored.getPart().hasReadings(),
        false,
        0,
        entries,
        null);
  }

  private List<HistoryEntry> pageOf(StoredPart part, @Nullable HistoryEntry after) {
    EntriesRequest.Builder request =
        EntriesRequest.newBuilder()
            .setShelf(part.getPart().getShelf())
            .setPart(part.getId())
            .setLimit(part.getPart().hasReadings() ? READINGS_AT_ONCE : RESULTS_AT_ONCE);
    if (after != null) {
      request.setAfterId(after.getId()).setAfterPaneMillis(after.getReading().getPaneStartMillis());
    }
    return owner.service().call(HistoryRoute.ENTRIES, request.build()).getEntriesList();
  }

  private void dropIfAsked(Part part, List<HistoryEntry> entries) {
    if (dropDamaged && !entries.isEmpty()) {
      EntryIds ids =
          EntryIds.newBuilder()
              .addAllIds(entries.stream().map(HistoryEntry::getId).toList())
              .build();
      owner
          .service()
          .call(
              HistoryRoute.DROP,
              DropRequest.newBuilder().setShelf(part.getShelf()).setEntries(ids).build());
    }
  }
}

package io.secstream.history.internal.store;

import com.google.protobuf.ByteString;
import io.secstream.history.internal.form.ResultColumns;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.Contract;
import io.secstream.protocol.internal.wire.Entries;
import io.secstream.protocol.internal.wire.EntriesRequest;
import io.secstream.protocol.internal.wire.Found;
import io.secstream.protocol.internal.wire.HistoryEntry;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.LayoutSelection;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.PartSelection;
import io.secstream.protocol.internal.wire.SelectRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** What can be asked of an app's history. Each answer comes from one snapshot. Thread-safe. */
public record HistoryReader(Database database, String app) {
  private static final int MAX_ENTRIES = 4096;
  private static final int PAGE_BYTES = 8 << 20;

  /** The parts of the shelves that pass. */
  public Inventory inventory(Predicate<String> shelves) {
    return database.read(
        transaction -> {
          Notes notes = new Notes(transaction, app);
          Inventory.Builder inventory =
              Inventory.newBuilder().setBookmark(notes.text(HistoryWriter.RESULTS_BOOKMARK));
          for (PartRow part : new Shelves(transaction, app).parts()) {
            if (shelves.test(part.part().getShelf())) {
              inventory.addParts(part.toWire().addAllExtents(part.extents(transaction)));
            }
          }
          long malformed = notes.count(HistoryWriter.MALFORMED);
          if (malformed > 0) {
            inventory.addWarnings(
                "the history topic has had malformed readings, %d in all, which are not stored"
                    .formatted(malformed));
          }
          return inventory.addAllWarnings(notes.text(HistoryWriter.LOSS).lines().toList()).build();
        });
  }

  /**
   * Whatever it refuses, it refuses before the first answer.
   *
   * @param answers gives what takes a part's answers, and may refuse too
   */
  public void select(SelectRequest request, Function<Part, Consumer<Found>> answers) {
    database.stream(
        transaction -> {
          Map<Long, PartRow> unnamed = new HashMap<>();
          new Shelves(transaction, app)
              .partsOf(request.getShelf())
              .forEach(part -> unnamed.put(part.id(), part));
          List<PartSelector> selectors = new ArrayList<>();
          for (LayoutSelection layout : request.getLayoutsList()) {
            for (PartSelection selection : layout.getPartsList()) {
              // The entries of one that has gone are in the others now, or deleted.
              PartRow part = unnamed.remove(selection.getPart());
              if (part != null && layout.getSummedCount() + layout.getListedCount() > 0) {
                selectors.add(
                    new PartSelector(
                        transaction, part, layout, selection, answers.apply(part.part())));
              }
            }
          }
          if (!unnamed.isEmpty()) {
            throw Problem.STALE.because("'" + request.getShelf() + "' has entries under a new key");
          }
          selectors.forEach(PartSelector::run);
          return selectors;
        });
  }

  /** Summed columns are left empty: whoever has the key has their values from the others. */
  public Entries entries(EntriesRequest request) {
    return database.read(
        transaction -> {
          Shelves shelves = new Shelves(transaction, app);
          Entries.Builder page = Entries.newBuilder();
          Map<Long, PartRow> parts = new LinkedHashMap<>();
          long bytes = 0;
          for (EntryRow row : rowsOf(request, shelves)) {
            Part part = parts.computeIfAbsent(row.part(), shelves::require).part();
            HistoryEntry entry = row.toWire(place -> isSingle(part, place));
            page.addEntries(entry);
            bytes += entry.getSerializedSize();
            if (bytes > PAGE_BYTES) {
              break;
            }
          }
          parts.values().forEach(part -> page.addParts(part.toWire()));
          return page.build();
        });
  }

  /** A record that {@link HistoryWriter#revise} has written; empty if there is none. */
  public ByteString note(String name) {
    return database.read(transaction -> new Notes(transaction, app).get(name));
  }

  /** Those that have a record of this name. */
  public static List<String> appsWith(String note, Database database) {
    return database.read(
        transaction ->
            transaction.list(
                "SELECT app FROM history_notes WHERE name = ?", row -> row.getString(1), note));
  }

  private static List<EntryRow> rowsOf(EntriesRequest request, Shelves shelves) {
    int limit = Math.max(1, Math.min(MAX_ENTRIES, request.getLimit()));
    long shelf = shelves.idOf(request.getShelf());
    if (request.getPart() == 0) {
      return shelves
          .transaction()
          .list(
              EntryRow.SELECT + "WHERE shelf = ? AND id > ? ORDER BY id LIMIT ?",
              EntryRow::read,
              shelf,
              request.getAfterId(),
              limit);
    } else if (shelves.find(request.getPart()).filter(part -> part.shelf() == shelf).isEmpty()) {
      return List.of();
    }
    return shelves
        .transaction()
        .list(
            EntryRow.SELECT + "WHERE part = ? AND (pane, id) > (?, ?) ORDER BY pane, id LIMIT ?",
            EntryRow::read,
            request.getPart(),
            request.hasAfterPaneMillis() ? request.getAfterPaneMillis() : Long.MIN_VALUE,
            request.getAfterId(),
            limit);
  }

  private static boolean isSingle(Part part, int place) {
    Contract contract = part.getReadings().getContract();
    return part.hasResults()
        ? place < ResultColumns.FIRST_SUM
        : (place < contract.getColumnsCount() && contract.getColumns(place).hasSingle());
  }
}

package io.secstream.history.internal.store;

import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.DropRequest;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Deletes entries of one shelf, some at a time, so that other writers get their turns. */
public record Deletion(Database database, String app, String shelf) {
  private static final int ENTRIES_AT_ONCE = 2000;

  public long drop(DropRequest request) {
    return switch (request.getWhichCase()) {
      case ALL -> expire(Long.MAX_VALUE);
      case DEVICE ->
          repeat(
              shelves ->
                  shelves
                      .transaction()
                      .list(
                          EntryRow.SELECT
                              + "WHERE part IN (SELECT id FROM history_parts WHERE shelf = ?) AND device = ? LIMIT ?",
                          EntryRow::read,
                          shelves.idOf(shelf),
                          request.getDevice(),
                          ENTRIES_AT_ONCE));
      case ENTRIES ->
          repeat(
              shelves -> {
                long own = shelves.idOf(shelf);
                return request.getEntries().getIdsList().stream()
                    .distinct()
                    .flatMap(
                        id ->
                            shelves
                                .transaction()
                                .find(
                                    EntryRow.SELECT + "WHERE id = ? AND shelf = ?",
                                    EntryRow::read,
                                    id,
                                    own)
                                .stream())
                    .toList();
              });
      case WHICH_NOT_SET -> throw Problem.INVALID.because("the call does not say what to drop");
    };
  }

  /** Deletes those that arrived before a time. Ids rise with arrival, so they come first. */
  public long expire(long beforeMillis) {
    boolean due =
        database.read(
            transaction -> !oldest(new Shelves(transaction, app), 1, beforeMillis).isEmpty());
    return due ? repeat(shelves -> oldest(shelves, ENTRIES_AT_ONCE, beforeMillis)) : 0;
  }

  static void delete(Shelves shelves, List<EntryRow> rows) {
    rows.stream()
        .collect(Collectors.groupingBy(EntryRow::part))
        .forEach((part, own) -> new PartWriter(shelves, shelves.require(part)).delete(own));
  }

  private List<EntryRow> oldest(Shelves shelves, int limit, long beforeMillis) {
    return shelves
        .transaction()
        .list(
            EntryRow.SELECT + "WHERE shelf = ? ORDER BY id LIMIT ?",
            EntryRow::read,
            shelves.idOf(shelf),
            limit)
        .stream()
        .takeWhile(row -> row.arrivalMillis() < beforeMillis)
        .toList();
  }

  private long repeat(Function<Shelves, List<EntryRow>> doomed) {
    long deleted = 0;
    for (int more;
        (more = database.write(transaction -> step(new Shelves(transaction, app), doomed))) > 0; ) {
      deleted += more;
    }
    return deleted;
  }

  private int step(Shelves shelves, Function<Shelves, List<EntryRow>> doomed) {
    List<EntryRow> rows = doomed.apply(shelves);
    delete(shelves, rows);
    if (rows.isEmpty()) {
      for (PartRow part : shelves.partsOf(shelf)) {
        part.part()
            .getReadings()
            .getIndexedList()
            .forEach(column -> Order.of(shelves.transaction(), part, column).prune());
      }
    }
    return rows.size();
  }
}

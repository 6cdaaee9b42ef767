package io.secstream.history.internal.store;

import com.google.protobuf.ByteString;
import io.secstream.history.internal.form.PartForm;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.EncryptedReading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Changes one part's entries, and with them its indexes, roll-ups and count. */
final class PartWriter {
  /** An entry, and what tells it from all others of its shelf. */
  record Identified(ByteString identity, EncryptedReading reading) {}

  private final Shelves shelves;
  private final Transaction transaction;
  private final PartRow part;
  private final PartForm form;

  PartWriter(Shelves shelves, PartRow part) {
    this.shelves = shelves;
    this.transaction = shelves.transaction();
    this.part = part;
    this.form = PartForm.of(part.part());
  }

  /**
   * Passes over those that the shelf has, under whichever key, and returns how many it stored. All
   * must {@linkplain PartForm#fits fit}.
   */
  int add(List<Identified> entries, long nowMillis) {

    List<EntryRow> rows =
        entries.stream()
            .map(entry -> new EntryRow(transaction.newId(), part.id(), nowMillis, entry.reading()))
            .toList();
    int[] inserted =
        transaction.batch(
            "INSERT INTO history_entries VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (shelf, identifier) DO NOTHING",
            IntStream.range(0, rows.size()).boxed().toList(),
            i ->
                List.of(
                    rows.get(i).id(),
                    part.shelf(),
                    part.id(),
                    entries.get(i).identity(),
                    rows.get(i).reading().getDevice(),
                    rows.get(i).pane(),
                    nowMillis,
                    rows.get(i).reading().toByteString()));
    List<EntryRow> fresh =
        IntStream.range(0, rows.size()).filter(i -> inserted[i] == 1).mapToObj(rows::get).toList();
    enter(fresh);
    return fresh.size();
  }

  void delete(List<EntryRow> rows) {
    transaction.batch("DELETE FROM history_entries WHERE id = ?", rows, row -> List.of(row.id()));
    leave(rows);
  }

  /**
   * Puts entries into another part in their next form. Each keeps its id, identity, device and
   * pane.
   */
  void moveTo(
      PartWriter target, List<EntryRow> rows, Function<EntryRow, EncryptedReading> nextForm) {
    List<EntryRow> moved = new ArrayList<>();
    for (EntryRow row : rows) {
      EncryptedReading next = nextForm.apply(row);
      target.form.require(next);
      if (next.getPaneStartMillis() != row.pane()
          || !next.getDevice().equals(row.reading().getDevice())) {
        throw Problem.INVALID.because("a re-keyed entry has another time or device than it had");
      }
      moved.add(new EntryRow(row.id(), target.part.id(), row.arrivalMillis(), next));
    }
    transaction.batch(
        "UPDATE history_entries SET part = ?, body = ? WHERE id = ?",
        moved,
        row -> List.of(row.part(), row.reading().toByteString(), row.id()));
    leave(rows);
    target.enter(moved);
  }

  private void enter(List<EntryRow> rows) {
    form.indexed().forEach(place -> new Terms(transaction, part.id(), place).post(rows));
    new RollUps(transaction, part.id(), form).add(rows);
    shelves.count(part, rows.size());
    shelves.removeIfEmpty(part);
  }

  private void leave(List<EntryRow> rows) {
    form.indexed().forEach(place -> new Terms(transaction, part.id(), place).unpost(rows));
    new RollUps(transaction, part.id(), form).subtract(rows);
    shelves.count(part, -rows.size());
    shelves.removeIfEmpty(part);
  }
}

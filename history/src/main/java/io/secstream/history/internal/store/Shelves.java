package io.secstream.history.internal.store;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.Part;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Finds, makes and removes one app's shelves and parts. */
record Shelves(Transaction transaction, String app) {
  private static final String PARTS =
      "SELECT p.id, p.shelf, p.entries, p.description FROM history_parts p JOIN history_shelves s ON s.id = p.shelf WHERE s.app = ?";

  /** Zero if there is none. */
  long idOf(String shelf) {
    return transaction.number(
        "SELECT id FROM history_shelves WHERE app = ? AND name = ?", app, shelf);
  }

  List<PartRow> parts() {
    return transaction.list(PARTS + " ORDER BY p.id", Shelves::read, app);
  }

  List<PartRow> partsOf(String shelf) {
    return transaction.list(PARTS + " AND s.name = ? ORDER BY p.id", Shelves::read, app, shelf);
  }

  Optional<PartRow> find(long part) {
    return transaction.find(PARTS + " AND p.id = ?", Shelves::read, app, part);
  }

  PartRow require(long part) {
    return find(part)
        .orElseThrow(() -> Problem.STALE.because("a part of history has been emptied"));
  }

  /** Makes it, and its shelf, if need be. The caller then adds an entry, or removes it again. */
  PartRow open(Part part) {
    long shelf = idOf(part.getShelf());
    if (shelf == 0) {
      shelf = transaction.newId();
      transaction.update(
          "INSERT INTO history_shelves VALUES (?, ?, ?)", shelf, app, part.getShelf());
    }
    ByteString digest = Tls.sha256(part.toByteArray());
    long id =
        transaction.number(
            "SELECT id FROM history_parts WHERE shelf = ? AND digest = ?", shelf, digest);
    if (id == 0) {
      id = transaction.newId();
      transaction.update(
          "INSERT INTO history_parts VALUES (?, ?, ?, 0, ?)",
          id,
          shelf,
          digest,
          part.toByteString());
    }
    return require(id);
  }

  void count(PartRow part, long change) {
    transaction.update(
        "UPDATE history_parts SET entries = entries + ? WHERE id = ?", change, part.id());
  }

  /** So that nothing under a key is left once its entries have gone. */
  void removeIfEmpty(PartRow part) {
    if (transaction.update("DELETE FROM history_parts WHERE id = ? AND entries = 0", part.id())
        > 0) {
      for (String table : List.of("history_terms", "history_orders", "history_rollups")) {
        transaction.update("DELETE FROM " + table + " WHERE part = ?", part.id());
      }
    }
  }

  private static PartRow read(ResultSet row) throws SQLException {
    try {
      return new PartRow(
          row.getLong(1),
          row.getLong(2),
          row.getLong(3),
          Part.parseFrom(Transaction.bytes(row, 4)));
    } catch (InvalidProtocolBufferException e) {
      throw Format.HISTORY_DATABASE.malformed(
          "the description of part " + row.getLong(1) + " is damaged");
    }
  }
}

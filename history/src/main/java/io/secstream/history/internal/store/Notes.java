package io.secstream.history.internal.store;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.history.HistoryException.Problem;

/** An app's small records: its policy, how far its topics have been stored, and the like. */
record Notes(Transaction transaction, String app) {
  ByteString get(String name) {
    return transaction
        .find(
            "SELECT content FROM history_notes WHERE app = ? AND name = ?",
            row -> Transaction.bytes(row, 1),
            app,
            name)
        .orElse(ByteString.EMPTY);
  }

  String text(String name) {
    return get(name).toStringUtf8();
  }

  long count(String name) {
    String digits = text(name);
    return digits.isEmpty() ? 0 : Long.parseLong(digits);
  }

  void put(String name, ByteString content) {
    transaction.update(
        "INSERT INTO history_notes VALUES (?, ?, ?) ON CONFLICT (app, name) DO UPDATE SET content = excluded.content",
        app,
        name,
        content);
  }

  void put(String name, String text) {
    put(name, ByteString.copyFromUtf8(text));
  }

  /** Moves a bookmark, unless another writer has. */
  void advance(String name, String from, String to) {
    if (!text(name).equals(from)) {
      throw Problem.STALE.because("another process has written to the history of " + app);
    }
    put(name, to);
  }
}

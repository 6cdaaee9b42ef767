package io.secstream.history.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.Term;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The index of one column of a part: each distinct ciphertext once, with its order code, and the
 * entries that have it. So a code is made, and changed, in one row however often its value comes.
 */
record Terms(Transaction transaction, long part, int place) {
  /** The code of NULL. It is below every range. */
  static final String OUT_OF_ORDER = "";

  private static final int TOKEN_BYTES = 32;

  /** What a value is found by. PostgreSQL cannot index long ones. */
  static ByteString tokenOf(ByteString value) {
    return value.size() <= TOKEN_BYTES ? value : Tls.sha256(value.toByteArray());
  }

  void post(List<EntryRow> rows) {
    Map<ByteString, Long> ids = new HashMap<>();
    rows.forEach(row -> ids.computeIfAbsent(row.reading().getColumns(place), this::open));
    transaction.batch(
        "INSERT INTO history_postings VALUES (?, ?, ?)",
        rows,
        row ->
            List.of(
                requireNonNull(ids.get(row.reading().getColumns(place))), row.pane(), row.id()));
  }

  /** Their terms stay, until {@link #prune}. */
  void unpost(List<EntryRow> rows) {
    Map<ByteString, Long> ids = new HashMap<>();
    Function<EntryRow, Long> termOf =
        row ->
            place < row.reading().getColumnsCount()
                ? ids.computeIfAbsent(row.reading().getColumns(place), this::idOf)
                : Long.valueOf(0);
    List<Long> terms = rows.stream().map(termOf).toList();
    int[] deleted =
        transaction.batch(
            "DELETE FROM history_postings WHERE term = ? AND pane = ? AND entry = ?",
            IntStream.range(0, rows.size()).boxed().toList(),
            i -> List.of(terms.get(i), rows.get(i).pane(), rows.get(i).id()));
    // A damaged entry no longer says which term it had.
    transaction.batch(
        "DELETE FROM history_postings WHERE pane = ? AND entry = ? AND term IN (SELECT id FROM history_terms WHERE part = ? AND place = ?)",
        IntStream.range(0, rows.size()).filter(i -> deleted[i] == 0).mapToObj(rows::get).toList(),
        row -> List.of(row.pane(), row.id(), part, place));
  }

  /** Deletes the terms that no entry has, and gives the places in the order that they had. */
  List<String> prune() {
    return transaction
        .list(
            "DELETE FROM history_terms WHERE part = ? AND place = ? AND NOT EXISTS (SELECT 1 FROM history_postings WHERE term = history_terms.id) RETURNING COALESCE(code, '')",
            row -> row.getString(1),
            part,
            place)
        .stream()
        .filter(code -> !code.equals(OUT_OF_ORDER))
        .toList();
  }

  /** Empty if it has none yet. */
  Optional<String> codeOf(ByteString value) {
    return transaction.find(
        "SELECT code FROM history_terms WHERE part = ? AND place = ? AND token = ? AND code IS NOT NULL",
        row -> row.getString(1),
        part,
        place,
        tokenOf(value));
  }

  List<Term> unplaced(int limit) {
    return transaction.list(
        "SELECT id, content FROM history_terms WHERE part = ? AND place = ? AND code IS NULL LIMIT ?",
        row -> Term.newBuilder().setId(row.getLong(1)).setValue(Transaction.bytes(row, 2)).build(),
        part,
        place,
        limit);
  }

  /** Counts no further than the limit. */
  long count(long limit) {
    return transaction.number(
        "SELECT COUNT(*) FROM (SELECT 1 FROM history_terms WHERE part = ? AND place = ? LIMIT ?) AS some_terms",
        part,
        place,
        limit);
  }

  /** Gives codes to terms that have none, and says whether all had none. */
  boolean place(Map<Long, String> codes) {
    return Arrays.stream(
            transaction.batch(
                "UPDATE history_terms SET code = ? WHERE id = ? AND part = ? AND place = ? AND code IS NULL",
                codes.entrySet(),
                code -> List.of(code.getValue(), code.getKey(), part, place)))
        .allMatch(changed -> changed == 1);
  }

  /**
   * The least or greatest value in a span, by a walk along the order. All terms must have codes.
   */
  Optional<ByteString> extreme(boolean greatest, TimeSpan span) {
    return transaction.find(
        """
        SELECT content FROM history_terms t WHERE part = ? AND place = ? AND code > ''
          AND (SELECT 1 FROM history_postings WHERE term = t.id AND pane >= ? AND pane < ? LIMIT 1) = 1
          ORDER BY code %s LIMIT 1"""
            .formatted(greatest ? "DESC" : "ASC"),
        row -> Transaction.bytes(row, 1),
        part,
        place,
        span.getFromMillis(),
        span.getUntilMillis());
  }

  private long idOf(ByteString value) {
    return transaction.number(
        "SELECT id FROM history_terms WHERE part = ? AND place = ? AND token = ?",
        part,
        place,
        tokenOf(value));
  }

  private long open(ByteString value) {
    long id = idOf(value);
    if (id == 0) {
      id = transaction.newId();
      transaction.update(
          "INSERT INTO history_terms VALUES (?, ?, ?, ?, NULL, ?)",
          id,
          part,
          place,
          tokenOf(value),
          value);
    }
    return id;
  }
}

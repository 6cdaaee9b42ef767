package io.secstream.history.internal.store;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.history.internal.form.PartForm;
import io.secstream.history.internal.form.Sums;
import io.secstream.protocol.internal.wire.RollUp;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Keeps a part's roll-ups equal to the sums of its entries. Taking a ciphertext away undoes its
 * addition exactly.
 *
 * <p>A roll-up that has too many terms to decrypt, or has met a damaged entry, is no longer whole.
 * It keeps its count, and readers use those beneath it.
 */
record RollUps(Transaction transaction, long part, PartForm form) {
  private static final String NODE = " WHERE part = ? AND device = ? AND span = ? AND since = ?";

  private record Node(ByteString device, long spanMillis, long startMillis) {
    Node within(long longer) {
      return new Node(device, longer, Ladder.floor(startMillis, longer));
    }
  }

  /**
   * Adds the count and the totals in a row's columns from {@code first} on: entries, whole, sums.
   */
  static void addStored(ResultSet row, int first, Sums sums) throws SQLException {
    long entries = row.getLong(first);
    try {
      if (row.getInt(first + 1) != 0) {
        sums.add(entries, RollUp.parseFrom(Transaction.bytes(row, first + 2)));
        return;
      }
    } catch (InvalidProtocolBufferException e) {
      // It counts as one that is not whole.
    }
    sums.addUnsummed(entries);
  }

  /** The entries have been checked against the form. */
  void add(List<EntryRow> rows) {
    change(rows, row -> true, Sums::add);
  }

  void subtract(List<EntryRow> rows) {
    Set<Long> sound =
        rows.stream()
            .filter(row -> form.canAdd(row.reading(), form.summed()))
            .map(EntryRow::id)
            .collect(Collectors.toSet());
    change(rows, row -> sound.contains(row.id()), Sums::subtract);
  }

  private void change(
      List<EntryRow> rows, Predicate<EntryRow> sound, BiConsumer<Sums, Sums> operation) {
    Map<Node, Sums> changes = new HashMap<>();
    for (Ladder ladder : Ladder.allOf(form)) {
      Map<Node, Sums> level = lowest(rows, sound, ladder);
      changes.putAll(level);
      for (long span : ladder.spans().subList(1, ladder.spans().size())) {
        Map<Node, Sums> above = new HashMap<>();
        level.forEach(
            (node, sums) ->
                above.computeIfAbsent(node.within(span), absent -> newSums()).add(sums));
        changes.putAll(above);
        level = above;
      }
    }
    Map<Node, Sums> changed = new HashMap<>();
    changes.forEach(
        (node, change) -> operation.accept(changed.computeIfAbsent(node, this::stored), change));
    store(changed);
  }

  private Map<Node, Sums> lowest(List<EntryRow> rows, Predicate<EntryRow> sound, Ladder ladder) {
    long span = ladder.spans().get(0);
    Map<Node, Sums> level = new HashMap<>();
    for (EntryRow row : rows) {
      ByteString device = ladder.byDevice() ? row.reading().getDevice() : ByteString.EMPTY;
      Sums sums =
          level.computeIfAbsent(
              new Node(device, span, Ladder.floor(row.pane(), span)), absent -> newSums());
      if (sound.test(row)) {
        sums.add(row.reading());
      } else {
        sums.addUnsummed(1);
      }
    }
    return level;
  }

  private Sums stored(Node node) {
    Sums sums = newSums();
    transaction.each(
        "SELECT entries, whole, sums FROM history_rollups" + NODE,
        row -> addStored(row, 1, sums),
        keyOf(node).toArray());
    return sums;
  }

  private void store(Map<Node, Sums> nodes) {
    transaction.batch(
        "DELETE FROM history_rollups" + NODE,
        nodes.entrySet().stream().filter(node -> node.getValue().entries() == 0).toList(),
        node -> keyOf(node.getKey()));
    nodes.values().removeIf(sums -> sums.entries() == 0);
    Set<Sums> whole = nodes.values().stream().filter(Sums::isWhole).collect(Collectors.toSet());
    Function<Sums, List<ByteString>> totals = Sums.readAll(whole);
    transaction.batch(
        """
        INSERT INTO history_rollups VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (part, device, span, since)
          DO UPDATE SET entries = excluded.entries, whole = excluded.whole, sums = excluded.sums""",
        nodes.entrySet(),
        node -> {
          Sums sums = node.getValue();
          List<Object> row = new ArrayList<>(keyOf(node.getKey()));
          row.add(sums.entries());
          row.add(whole.contains(sums) ? 1 : 0);
          row.add(
              RollUp.newBuilder()
                  .addAllSums(whole.contains(sums) ? totals.apply(sums) : List.of())
                  .build()
                  .toByteString());
          return row;
        });
  }

  private List<Object> keyOf(Node node) {
    return List.of(part, node.device(), node.spanMillis(), node.startMillis());
  }

  private Sums newSums() {
    return new Sums(form, form.summed());
  }
}

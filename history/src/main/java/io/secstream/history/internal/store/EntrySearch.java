package io.secstream.history.internal.store;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.CodeRange;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.PartSelection;
import io.secstream.protocol.internal.wire.TermCondition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds the entries of a part that pass a selection's conditions, by the most telling index. */
final class EntrySearch {
  private static final int CODES_KEPT = 100_000;
  private static final String TERMS =
      "SELECT id FROM history_terms WHERE part = ? AND place = ? AND ";

  private record ColumnValue(int column, ByteString value) {}

  private final Transaction transaction;
  private final PartSelection selection;
  private final List<ByteString> devices;
  private final Map<ColumnValue, Optional<String>> codes = new HashMap<>();

  EntrySearch(Transaction transaction, PartSelection selection, List<ByteString> devices) {
    this.transaction = transaction;
    this.selection = selection;
    this.devices = devices;
  }

  /** An entry passes a range while its value has no code, and everything if it is damaged. */
  void each(long fromMillis, long untilMillis, Consumer<EntryRow> visitor) {
    List<String> clauses = new ArrayList<>();
    List<Object> parameters = new ArrayList<>();
    if (selection.getConditionsCount() == 0 || !devices.isEmpty()) {
      clauses.add("part = ? AND pane >= ? AND pane < ?");
      parameters.addAll(List.of(selection.getPart(), fromMillis, untilMillis));
      if (!devices.isEmpty()) {
        clauses.add("device IN (" + Transaction.marks(devices) + ")");
        parameters.addAll(devices);
      }
    } else {
      for (TermCondition condition : selection.getConditionsList()) {
        parameters.addAll(List.of(fromMillis, untilMillis));
        clauses.add(
            "id IN (SELECT entry FROM history_postings WHERE pane >= ? AND pane < ? AND term IN ("
                + termsOf(condition, parameters)
                + "))");
      }
    }
    transaction.each(
        EntryRow.SELECT + "WHERE " + String.join(" AND ", clauses),
        row -> {
          EntryRow entry = EntryRow.read(row);
          if (devices.isEmpty()
              || selection.getConditionsList().stream()
                  .allMatch(condition -> mayPass(entry.reading(), condition))) {
            visitor.accept(entry);
          }
        },
        parameters.toArray());
  }

  /** Whether it is known where the entry stands in each order that the selection rests on. */
  boolean isPlaced(EncryptedReading entry) {
    return selection.getOrdersList().stream()
        .allMatch(order -> codeOf(entry, order.getColumn()).isPresent());
  }

  Optional<String> codeOf(EncryptedReading entry, int column) {
    if (codes.size() == CODES_KEPT) {
      codes.clear();
    }
    return codes.computeIfAbsent(
        new ColumnValue(column, entry.getColumns(column)),
        key -> new Terms(transaction, selection.getPart(), column).codeOf(key.value()));
  }

  private boolean mayPass(EncryptedReading entry, TermCondition condition) {
    if (condition.getColumn() >= entry.getColumnsCount()) {
      return true;
    } else if (condition.hasAmong()) {
      return condition.getAmong().getValuesList().contains(entry.getColumns(condition.getColumn()));
    }
    CodeRange range = condition.getBetween();
    return codeOf(entry, condition.getColumn())
        .map(code -> code.compareTo(range.getLow()) >= 0 && code.compareTo(range.getHigh()) <= 0)
        .orElse(true);
  }

  private String termsOf(TermCondition condition, List<Object> parameters) {
    List<Object> column = List.of(selection.getPart(), condition.getColumn());
    parameters.addAll(column);
    if (condition.hasAmong()) {
      List<ByteString> values = condition.getAmong().getValuesList();
      values.forEach(value -> parameters.add(Terms.tokenOf(value)));
      return TERMS + (values.isEmpty() ? "1 = 0" : "token IN (" + Transaction.marks(values) + ")");
    }
    parameters.addAll(List.of(condition.getBetween().getLow(), condition.getBetween().getHigh()));
    parameters.addAll(column);
    return TERMS + "code >= ? AND code <= ? UNION ALL " + TERMS + "code IS NULL";
  }
}

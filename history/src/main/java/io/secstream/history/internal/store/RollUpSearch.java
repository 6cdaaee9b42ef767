package io.secstream.history.internal.store;

import com.google.protobuf.ByteString;
import io.secstream.history.internal.form.PartForm;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.LayoutSelection;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Sums spans of time from the longest roll-ups that fit them. */
final class RollUpSearch {
  private final Transaction transaction;
  private final long part;
  private final LayoutSelection wanted;
  private final Groups groups;
  private final Ladder ladder;
  private final String nodes;
  private final Map<ByteString, EncryptedReading> samples = new HashMap<>();

  RollUpSearch(
      Transaction transaction, long part, PartForm form, LayoutSelection wanted, Groups groups) {
    this.transaction = transaction;
    this.part = part;
    this.wanted = wanted;
    this.groups = groups;
    List<Ladder> ladders = Ladder.allOf(form);
    ladder =
        ladders.get(wanted.getByDevice() || wanted.getDevicesCount() > 0 ? 0 : ladders.size() - 1);
    nodes =
        " FROM history_rollups WHERE part = ? AND span = ? AND since >= ? AND since < ? AND device "
            + (wanted.getDevicesCount() > 0
                ? "IN (" + Transaction.marks(wanted.getDevicesList()) + ")"
                : ladder.byDevice() ? "<> ?" : "= ?");
  }

  /** Gives what no roll-up covers to {@code rest}, as a start and an end. */
  void sum(TimeSpan span, BiConsumer<Long, Long> rest) {
    cover(
        span.getFromMillis(),
        ladder.spans().size() - 1,
        span.getFromMillis(),
        span.getUntilMillis(),
        rest);
  }

  private void cover(
      long groupMillis, int level, long from, long until, BiConsumer<Long, Long> rest) {
    if (from >= until) {
      return;
    } else if (level < 0) {
      rest.accept(from, until);
      return;
    }
    long span = ladder.spans().get(level);
    long first = Ladder.floor(from + span - 1, span);
    long end = Ladder.floor(until, span);
    List<Object> parameters = new ArrayList<>(List.of(part, span, first, end));
    parameters.addAll(
        wanted.getDevicesCount() > 0 ? wanted.getDevicesList() : List.of(ByteString.EMPTY));
    if (first >= end
        || transaction.number("SELECT 1" + nodes + " AND whole = 0 LIMIT 1", parameters.toArray())
            != 0) {
      cover(groupMillis, level - 1, from, until, rest);
      return;
    }
    cover(groupMillis, level - 1, from, first, rest);
    transaction.each(
        "SELECT device, entries, whole, sums" + nodes,
        row -> {
          ByteString device = wanted.getByDevice() ? Transaction.bytes(row, 1) : ByteString.EMPTY;
          Groups.Key key = new Groups.Key(groupMillis, device, List.of());
          RollUps.addStored(row, 2, groups.of(key, row.getLong(2), () -> sampleOf(device)).sums);
        },
        parameters.toArray());
    cover(groupMillis, level - 1, end, until, rest);
  }

  /** Any entry of the device has its name. */
  private EncryptedReading sampleOf(ByteString device) {
    return device.isEmpty()
        ? EncryptedReading.getDefaultInstance()
        : samples.computeIfAbsent(
            device,
            absent ->
                transaction
                    .find(
                        EntryRow.SELECT + "WHERE part = ? AND device = ? LIMIT 1",
                        EntryRow::read,
                        part,
                        device)
                    .map(row -> row.toWire(wanted.getSentColumnsList()::contains).getReading())
                    .orElse(EncryptedReading.getDefaultInstance()));
  }
}

package io.secstream.history.internal.store;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.HistoryEntry;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * An entry as the database has it. One whose bytes are damaged has its device and pane, and no
 * columns.
 */
record EntryRow(long id, long part, long arrivalMillis, EncryptedReading reading) {
  static final String SELECT = "SELECT id, part, arrival, device, pane, body FROM history_entries ";

  static EntryRow read(ResultSet row) throws SQLException {
    ByteString device = Transaction.bytes(row, 4);
    long pane = row.getLong(5);
    EncryptedReading reading =
        parse(Transaction.bytes(row, 6))
            .filter(body -> body.getDevice().equals(device) && body.getPaneStartMillis() == pane)
            .orElseGet(
                () ->
                    EncryptedReading.newBuilder()
                        .setDevice(device)
                        .setPaneStartMillis(pane)
                        .build());
    return new EntryRow(row.getLong(1), row.getLong(2), row.getLong(3), reading);
  }

  long pane() {
    return reading.getPaneStartMillis();
  }

  /** With only these columns filled. */
  HistoryEntry toWire(IntPredicate sent) {
    EncryptedReading.Builder some = reading.toBuilder();
    for (int place = 0; place < reading.getColumnsCount(); place++) {
      if (!sent.test(place)) {
        some.setColumns(place, ByteString.EMPTY);
      }
    }
    return HistoryEntry.newBuilder().setId(id).setPart(part).setReading(some).build();
  }

  private static Optional<EncryptedReading> parse(ByteString body) {
    try {
      return Optional.of(EncryptedReading.parseFrom(body));
    } catch (InvalidProtocolBufferException e) {
      return Optional.empty();
    }
  }
}

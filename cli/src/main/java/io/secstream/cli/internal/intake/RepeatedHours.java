package io.secstream.cli.internal.intake;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Places a stream's times that the clocks pass twice, by the order of each device's rows. */
final class RepeatedHours {
  private final Table table;
  private final FileFields wanted;
  private final List<FieldReader> readers;
  private @Nullable Map<String, RowOrder> byDevice;

  /** The readers must have settled. */
  RepeatedHours(Table table, FileFields wanted, List<FieldReader> readers) {
    this.table = table;
    this.wanted = wanted;
    this.readers = readers;
  }

  /** Null if the order leaves it open. Few files need this, so the first call makes its pass. */
  @Nullable ZoneOffset offsetOf(Row row, ZoneOffsetTransition change) {
    if (change.isGap()) {
      return null;
    }
    if (byDevice == null) {
      byDevice = survey();
    }
    RowOrder order = byDevice.get(deviceOf(row));
    return order == null ? null : order.offsetOf(row.line(), change);
  }

  private Map<String, RowOrder> survey() {
    Map<String, RowOrder> orders = new HashMap<>();
    int field = wanted.timeIndex();
    table.forEachRow(
        row -> {
          ClockTime time = readers.get(field).clockTimeOf(row.cell(field));
          if (time != null) {
            orders
                .computeIfAbsent(deviceOf(row), unused -> new RowOrder())
                .observe(localMillis(time), time.change(), row.line());
          }
        });
    return orders;
  }

  /** A row that names another zone takes its place among the others by the app's clock. */
  private long localMillis(ClockTime time) {
    LocalDateTime local =
        time.change() != null
            ? time.local()
            : time.local().atZone(time.zone()).withZoneSameInstant(wanted.zone()).toLocalDateTime();
    return local.toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  private String deviceOf(Row row) {
    int field = wanted.deviceIndex();
    return field < 0 ? "" : Cells.composed(row.cell(field));
  }
}

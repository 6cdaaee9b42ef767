package io.secstream.runtime.internal.cloud;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.ValueCodec;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.util.Arrays;

/** Checks all that the cloud can of a reading's form, before any operator counts it. */
final class ReadingCheck {
  /** What AES-SIV and AES-GCM each add. */
  private static final int TAG_BYTES = 16;

  private interface ColumnCheck {
    boolean accepts(EnvelopeView reading, KeySetAdders adders);
  }

  private final long paneMillis;
  private final ColumnCheck[] columns;

  ReadingCheck(DeviceContract contract) {
    paneMillis = contract.pane().toMillis();
    columns = new ColumnCheck[contract.columns().size()];
    Arrays.setAll(columns, place -> checkFor(contract, place));
  }

  /** Throws {@link FormatException} unless the reading has the form that its contract gives it. */
  void require(EnvelopeView reading, KeySetAdders adders) {
    long pane = reading.paneStartMillis();
    if (pane % paneMillis != 0
        || pane <= ValueType.Temporal.YEAR_1_MILLIS - paneMillis
        || pane >= ValueType.Temporal.YEAR_10000_MILLIS) {
      throw Format.ENVELOPE.malformed("its time is not the start of a pane");
    }
    if (reading.columnCount() != columns.length) {
      throw Format.ENVELOPE.malformed(
          "it has " + reading.columnCount() + " columns, but its contract has " + columns.length);
    }
    for (int i = 0; i < columns.length; i++) {
      if (!columns[i].accepts(reading, adders)) {
        throw Format.ENVELOPE.malformed("column " + i + " does not have the form of its scheme");
      }
    }
  }

  private static ColumnCheck checkFor(DeviceContract contract, int place) {
    if (!(contract.columns().get(place) instanceof Column.Single column)) {
      return (reading, adders) ->
          adders
              .forColumn(place)
              .accepts(reading.buffer(), reading.columnStart(place), reading.columnLength(place));
    }
    ValueCodec codec = column.codec();
    if (column.key().scheme() == Scheme.PLAIN) {
      return (reading, adders) -> decodes(codec, reading.copyColumn(place));
    }
    int overhead = contract.plaintext() ? 0 : TAG_BYTES;
    int shortest = codec.minBytes() + overhead;
    int longest = codec.maxBytes() + overhead;
    return (reading, adders) ->
        reading.columnLength(place) >= shortest && reading.columnLength(place) <= longest;
  }

  private static boolean decodes(ValueCodec codec, byte[] bytes) {
    try {
      codec.decode(bytes);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }
}

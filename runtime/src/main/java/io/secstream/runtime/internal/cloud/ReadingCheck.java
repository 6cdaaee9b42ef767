package io.secstream.runtime.internal.cloud;

import com.google.protobuf.UnsafeByteOperations;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.OreCiphertext;
import io.secstream.crypto.evaluate.SearchCiphertext;
import io.secstream.protocol.internal.codec.SingleForms;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.runtime.internal.sums.ClearColumn;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.Consumer;

/** Checks all that the cloud can of a reading's form, before any operator counts it. */
final class ReadingCheck {

  private interface ColumnCheck {
    boolean accepts(EnvelopeView reading, KeySetAdders adders);
  }

  private final long paneMillis;
  private final int maxReadings;
  private final ColumnCheck[] columns;

  ReadingCheck(DeviceContract contract) {
    paneMillis = contract.pane().toMillis();
    maxReadings = contract.readingsPerEnvelope();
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
    if (reading.readings() > maxReadings) {
      throw Format.ENVELOPE.malformed(
          "it stands for "
              + reading.readings()
              + " readings, but its contract allows "
              + maxReadings);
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
    Scheme scheme = column.key().scheme();
    // Operators decode these, if they are in the clear.
    boolean inspected = scheme != Scheme.DET && scheme != Scheme.RANDOM;
    Scheme inForce = contract.schemeInForce(column);
    if (inspected && inForce == Scheme.PLAIN) {
      Consumer<EnvelopeView> decoder = new ClearColumn(column, place)::valueIn;
      return (reading, adders) -> parses(decoder, reading);
    }
    int shortest = SingleForms.minBytes(column, inForce);
    int longest = SingleForms.maxBytes(column, inForce);
    ColumnCheck sized =
        (reading, adders) ->
            reading.columnLength(place) >= shortest && reading.columnLength(place) <= longest;
    if (!inspected) {
      return sized;
    }
    if (scheme.isMultiplicative()) {
      return (reading, adders) ->
          sized.accepts(reading, adders)
              && parses(
                  bytes -> adders.multiplierFor(place).read(bytes, BigInteger.ONE),
                  reading.copyColumn(place));
    }
    Consumer<byte[]> parser = scheme == Scheme.ORE ? OreCiphertext::parse : SearchCiphertext::parse;
    String keyMark = SingleForms.keyMarkId(contract, place);
    return (reading, adders) -> {
      byte[] bytes = reading.copyColumn(place);
      return sized.accepts(reading, adders)
          && parses(parser, bytes)
          && UnsafeByteOperations.unsafeWrap(bytes).startsWith(adders.constant(keyMark));
    };
  }

  private static <T> boolean parses(Consumer<T> parser, T encoded) {
    try {
      parser.accept(encoded);
      return true;
    } catch (IllegalArgumentException | InvalidCiphertextException | PlaintextRangeException e) {
      return false;
    }
  }
}

package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.runtime.internal.sums.Adder;
import java.util.List;
import java.util.function.Function;

/** A row that a vertex emitted. */
public record EmittedRow(long timeMillis, boolean fromTimer, long keySet, List<Datum> values) {
  /** The rows' wire form. Their sums are read together. */
  public static List<Row> toWire(String operator, List<EmittedRow> rows) {
    Function<Adder.Total, ByteString> wire =
        Adder.readAll(rows.stream().flatMap(row -> row.values.stream()).flatMap(Datum::totals));
    return rows.stream()
        .map(
            row ->
                Row.newBuilder()
                    .setOperator(operator)
                    .setTimeMillis(row.timeMillis)
                    .setFromTimer(row.fromTimer)
                    .setKeySet(row.keySet)
                    .addAllCells(row.values.stream().map(value -> value.toWire(wire)).toList())
                    .build())
        .toList();
  }
}

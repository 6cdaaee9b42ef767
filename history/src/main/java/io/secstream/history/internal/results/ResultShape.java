package io.secstream.history.internal.results;

import io.secstream.history.internal.keys.ResultCipher;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.KeptRow;
import io.secstream.protocol.internal.wire.ResultField;
import io.secstream.protocol.internal.wire.ResultLayout;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** A result as history keeps it: its row, and the layout that fits that. */
record ResultShape(ResultLayout layout, KeptRow row) {
  /**
   * A value that is not as its column declares, as after an upgrade, gets a layout that says what
   * it is.
   *
   * @param names of the result's values
   */
  static ResultShape of(
      Result result, List<String> names, HistoryPlan.KeptResults kept, ZoneId zone) {
    ResultLayout.Builder layout =
        ResultLayout.newBuilder().setPaneMillis(kept.step().toMillis()).setTimezone(zone.getId());
    KeptRow.Builder row =
        KeptRow.newBuilder()
            .setVersion(Format.KEPT_ROW.version())
            .setWindowStartMillis(result.windowStartMillis())
            .addAllKey(Literals.toWire(result.key()))
            .setRevision(result.revision());
    if (result.failure() != null) {
      layout.setKind(ResultLayout.Kind.FAILURES);
      row.setFailure(result.failure());
    } else if (result.isWithdrawn()) {
      layout.setKind(ResultLayout.Kind.WITHDRAWALS);
    }
    for (int i = 0; i < result.values().size(); i++) {
      String name = names.get(i);
      Value value = result.values().get(i);
      Optional<ResultField> field =
          kept.columns().stream()
              .filter(column -> column.name().equals(name))
              .findFirst()
              .map(ResultShape::declared)
              .filter(declared -> holds(declared, value))
              .or(() -> found(name, value));
      if (field.isPresent()) {
        layout.addFields(field.get());
        row.addValues(Literals.toWire(value));
      }
    }
    return new ResultShape(layout.build(), row.build());
  }

  private static ResultField declared(HistoryPlan.ResultColumn column) {
    return ResultField.newBuilder()
        .setName(column.name())
        .setType(ResultField.Type.valueOf(column.kind().name()))
        .setScale(column.scale())
        .setSummed(column.kind() == HistoryPlan.Kind.NUMBER)
        .build();
  }

  private static boolean holds(ResultField field, Value value) {
    return value instanceof Value.Null
        || (field.getSummed()
            ? ResultCipher.unitsOf(value, field.getScale()).isPresent()
            : typeOf(value) == field.getType());
  }

  /** Nothing for the NULL of a column that the app no longer has. */
  private static Optional<ResultField> found(String name, Value value) {
    int scale = value instanceof Value.Decimal number ? Math.max(0, number.value().scale()) : 0;
    return value instanceof Value.Null
        ? Optional.empty()
        : Optional.of(
            ResultField.newBuilder().setName(name).setType(typeOf(value)).setScale(scale).build());
  }

  private static ResultField.Type typeOf(Value value) {
    if (value instanceof Value.Text) {
      return ResultField.Type.TEXT;
    } else if (value instanceof Value.Bool) {
      return ResultField.Type.BOOLEAN;
    }
    return value instanceof Value.Time ? ResultField.Type.TIME : ResultField.Type.NUMBER;
  }
}

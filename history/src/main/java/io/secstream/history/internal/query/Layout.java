package io.secstream.history.internal.query;

import io.secstream.compiler.internal.logical.RowSheets;
import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.history.internal.form.ResultColumns;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.KeptField;
import io.secstream.protocol.internal.wire.ResultField;
import io.secstream.protocol.internal.wire.ResultLayout;
import io.secstream.schema.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the parts of one layout offer a query.
 *
 * @param fields those that it has, by name
 * @param summands what its sums are totals of. A formula's inputs are places in {@code fields}
 * @param kind what its entries are. Readings are rows
 */
record Layout(
    long paneMillis,
    List<Stored> fields,
    String timeField,
    Optional<String> deviceField,
    Map<Expr, SlotPlace> summands,
    ResultLayout.Kind kind) {
  /** A field, the column that it is opened from, and how the database finds it. */
  record Stored(String name, ValueType type, int column, KeptField.Index index, String delimiter) {
    boolean isOrdered() {
      return index == KeptField.Index.OPE || index == KeptField.Index.MOPE;
    }
  }

  record SlotPlace(int column, int slot) {}

  /** The most that a field's type can say. A result with more is summed whole, and then rounded. */
  private static final int MAX_SCALE = 18;

  /**
   * How a field is ordered is for the app's latest contract to say, wherever it has the field
   * indexed.
   */
  static Layout ofReadings(KeptContract kept, KeptContract latest) {
    DeviceContract contract = Contracts.fromWire(kept.getContract());
    List<Stored> fields =
        kept.getFieldsList().stream()
            .map(
                field ->
                    new Stored(
                        field.getName(),
                        contract.typeOf(field.getName()),
                        field.getColumn(),
                        indexOf(field, latest),
                        field.getDelimiter()))
            .toList();
    List<String> names = fields.stream().map(Stored::name).toList();
    Map<Expr, SlotPlace> summands = new HashMap<>();
    for (int place = 0; place < contract.columns().size(); place++) {
      if (contract.columns().get(place) instanceof Column.Packed packed) {
        for (Slot slot : packed.slots()) {
          Expr value = formulaOf(slot.field(), contract, names);
          summands.putIfAbsent(
              slot.content() == Slot.Content.VALUE ? value : presenceOf(value),
              new SlotPlace(place, packed.slots().indexOf(slot)));
        }
      }
    }
    return new Layout(
        contract.pane().toMillis(),
        fields,
        contract.timeField(),
        Optional.ofNullable(contract.deviceField()),
        summands,
        ResultLayout.Kind.ROWS);
  }

  static Layout ofResults(ResultLayout layout) {
    Answers.require(
        layout.getPaneMillis() > 0
            && layout.getPaneMillis() < TimeCuts.ALL_PANES.getUntilMillis() / 2,
        "results with an impossible step");
    List<Stored> fields = new ArrayList<>();
    Map<Expr, SlotPlace> summands = new HashMap<>();
    int column = ResultColumns.FIRST_SUM;
    for (ResultField field : layout.getFieldsList()) {
      if (field.getSummed()) {
        summands.put(presenceOf(Expr.input(fields.size())), new SlotPlace(column, 0));
        summands.put(Expr.input(fields.size()), new SlotPlace(column++, 1));
      }
      fields.add(sealed(field.getName(), typeOf(field)));
    }
    fields.add(sealed(RowSheets.TIME, new ValueType.Temporal(ValueType.Temporal.YEAR_1_MILLIS)));
    return new Layout(
        layout.getPaneMillis(),
        fields,
        RowSheets.TIME,
        Optional.empty(),
        summands,
        layout.getKind());
  }

  /** Whether an entry can be counted without being opened. */
  boolean countable() {
    return kind == ResultLayout.Kind.ROWS;
  }

  /** In any case, as in SQL. */
  Optional<Stored> field(String name) {
    return fields.stream().filter(field -> field.name().equalsIgnoreCase(name)).findFirst();
  }

  boolean isDevice(Stored field) {
    return deviceField.equals(Optional.of(field.name()));
  }

  private static KeptField.Index indexOf(KeptField field, KeptContract latest) {
    boolean ordered =
        field.getIndex() == KeptField.Index.OPE || field.getIndex() == KeptField.Index.MOPE;
    return latest.getFieldsList().stream()
        .filter(later -> ordered && later.getName().equalsIgnoreCase(field.getName()))
        .findFirst()
        // A field that has since become high is not to reveal its order now.
        .map(
            later ->
                later.getIndex() == KeptField.Index.NONE
                    ? KeptField.Index.EQUALITY
                    : later.getIndex())
        .orElse(field.getIndex());
  }

  /** Over the app's own fields, which are all that the compiler derives from. */
  private static Expr formulaOf(String field, DeviceContract contract, List<String> names) {
    if (names.contains(field)) {
      return Expr.input(names.indexOf(field));
    }
    List<DeviceContract.TypedField> all =
        Stream.concat(contract.fields().stream(), contract.derivation().fields().stream()).toList();
    return contract
        .derivation()
        .formulas()
        .get(contract.indexOf(field) - contract.fields().size())
        .substitute(place -> formulaOf(all.get(place).name(), contract, names));
  }

  private static Expr presenceOf(Expr value) {
    return Expr.call(
        Op.IF, Conditions.not(Expr.call(Op.IS_NULL, value)), Expr.Literal.ONE, Expr.Literal.ZERO);
  }

  private static Stored sealed(String name, ValueType type) {
    return new Stored(name, type, ResultColumns.SEALED, KeptField.Index.NONE, "");
  }

  private static ValueType typeOf(ResultField field) {
    return ValueType.of(
        switch (field.getType()) {
          case NUMBER -> Field.decimal("value", Math.min(MAX_SCALE, field.getScale()));
          case TEXT -> Field.string("value");
          case BOOLEAN -> Field.bool("value");
          case TIME -> Field.timestamp("value");
          case TYPE_UNSPECIFIED, UNRECOGNIZED ->
              throw Format.KEPT_ROW.malformed(
                  "a column is of a type that this release does not know");
        });
  }
}

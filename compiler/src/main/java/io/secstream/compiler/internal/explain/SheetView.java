package io.secstream.compiler.internal.explain;

import io.secstream.compiler.internal.typing.FormulaText;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stream or table: what its author declared, beside the contract that came of it. */
final class SheetView {
  /** What its records are. */
  enum Kind {
    STREAM,
    TABLE,
    REENCRYPTED
  }

  private final Kind kind;
  private final DeviceContract contract;
  private final StreamSchema schema;
  private final @Nullable TablePlan table;
  private final List<HistoryPlan.Stored> stored;

  SheetView(Plan plan, StreamSchema schema) {
    String name = schema.name();
    this.contract = plan.contract(name);
    this.schema = schema;
    this.stored = plan.history().stream(name).map(HistoryPlan.KeptStream::fields).orElse(List.of());
    this.table = plan.hasSource(name) ? null : plan.table(name);
    this.kind =
        table != null ? Kind.TABLE : plan.isReencrypted(name) ? Kind.REENCRYPTED : Kind.STREAM;
  }

  Kind kind() {
    return kind;
  }

  String name() {
    return contract.stream();
  }

  DeviceContract contract() {
    return contract;
  }

  boolean isTable() {
    return table != null;
  }

  /** What one record is called. */
  String unit() {
    return kind == Kind.STREAM ? "reading" : "row";
  }

  /** The field of which the cloud sees the pane, if there is one. */
  Optional<String> timeField() {
    return Optional.ofNullable(table == null ? contract.timeField() : table.timeField());
  }

  boolean isDevice(String field) {
    return field.equals(contract.deviceField());
  }

  /** The declared fields, with the parts of composites. */
  List<Field> fields() {
    return schema.fields().stream()
        .filter(field -> !(isTable() && field.name().equals(TablePlan.UNUSED_TIME)))
        .toList();
  }

  boolean declares(String field) {
    return schema.fields().stream().anyMatch(each -> each.name().equals(field));
  }

  /** The names of all of the contract's values, by the places at which formulas read them. */
  List<String> valueNames() {
    return Stream.concat(contract.fields().stream(), contract.derivation().fields().stream())
        .map(DeviceContract.TypedField::name)
        .toList();
  }

  /** A value in terms of declared fields: itself, or the formula that the compiler gave it. */
  Expr meaningOf(String value) {
    return declares(value) ? Expr.input(contract.indexOf(value)) : formulaOf(value);
  }

  Expr formulaOf(String derived) {
    int number = contract.indexOf(derived) - contract.fields().size();
    return contract.derivation().formulas().get(number);
  }

  String sql(Expr formula) {
    return new FormulaText(valueNames()).of(formula);
  }

  /** A value's name in a query, where those of a table need the table's before them. */
  String qualified(String value) {
    return isTable() ? name() + "." + value : value;
  }

  /** Whether a formula makes the one from the other, directly or through further fields. */
  boolean derives(String derived, String source) {
    return contract.sourcesOf(derived).stream()
        .anyMatch(input -> input.equals(source) || derives(input, source));
  }

  List<SentColumn> columns() {
    return IntStream.range(0, contract.columns().size()).mapToObj(this::column).toList();
  }

  SentColumn column(int place) {
    return new SentColumn(this, place);
  }

  /** How history finds the values of a column. */
  HistoryPlan.Index indexOn(int column) {
    return stored.stream()
        .filter(field -> field.column() == column)
        .map(HistoryPlan.Stored::index)
        .findFirst()
        .orElse(HistoryPlan.Index.NONE);
  }

  /** The columns that hold a declared field, or a value that the compiler derives from it. */
  List<SentColumn> columnsOf(String field) {
    return columns().stream().filter(column -> column.fields().contains(field)).toList();
  }
}

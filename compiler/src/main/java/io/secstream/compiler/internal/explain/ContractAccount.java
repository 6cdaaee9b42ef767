package io.secstream.compiler.internal.explain;

import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Field;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Says what a device contract derives, sends and reveals of each field. */
record ContractAccount(SheetView sheet, Leakage leakage) {
  Explanation.StreamEntry stream() {
    return new Explanation.StreamEntry(
        sheet.name(),
        sheet.kind().name().toLowerCase(Locale.ROOT),
        sheet.contract().pane().toMillis(),
        sheet.contract().sharing().aggregateMillis(),
        sheet.contract().sharing().pack(),
        bytesOf(sheet.columns()),
        leakage.ofSheet(sheet));
  }

  List<Explanation.FieldEntry> fields() {
    return sheet.fields().stream().map(this::field).toList();
  }

  List<Explanation.DerivedValue> derived() {
    return sheet.contract().derivation().fields().stream()
        .map(DeviceContract.TypedField::name)
        .map(
            name ->
                new Explanation.DerivedValue(
                    sheet.name(),
                    name,
                    sheet.sql(sheet.formulaOf(name)),
                    sheet.columns().stream()
                        .filter(column -> column.values().contains(name))
                        .map(SentColumn::scheme)
                        .distinct()
                        .toList()))
        .toList();
  }

  private Explanation.FieldEntry field(Field field) {
    String name = field.name();
    List<SentColumn> columns = sheet.columnsOf(name);
    Stream<Scheme> pane = sheet.timeField().filter(name::equals).map(time -> Scheme.PANE).stream();
    Stream<Scheme> sent = Stream.concat(pane, columns.stream().map(SentColumn::scheme));
    Stream<String> indexed =
        columns.stream()
            .filter(column -> column.orderIndex() == HistoryPlan.Index.OPE)
            .map(column -> HistoryAccount.OPE);
    return new Explanation.FieldEntry(
        sheet.name(),
        name,
        Phrases.sensitivity(field),
        Stream.concat(sent.map(Scheme::label), indexed).distinct().toList(),
        columns.stream()
            .filter(column -> column.scheme().hasKey())
            .map(column -> column.column().key())
            .distinct()
            .toList(),
        bytesOf(columns),
        columns.stream()
            .flatMap(column -> column.fields().stream())
            .filter(other -> !other.equals(name))
            .distinct()
            .toList(),
        leakage.ofField(sheet, name));
  }

  private static Explanation.Bytes bytesOf(List<SentColumn> columns) {
    return columns.stream()
        .map(SentColumn::bytes)
        .reduce(Explanation.Bytes.NONE, Explanation.Bytes::plus);
  }
}

package io.secstream.compiler.internal.explain;

import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.SingleForms;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what a device contract sends and reveals of each field. */
final class ContractAccount {

  private final DeviceContract contract;

  private final Set<String> declared;

  ContractAccount(DeviceContract contract, StreamSchema schema) {
    this.declared = schema.fields().stream().map(Field::name).collect(Collectors.toSet());
    this.contract = contract;
  }

  Explanation.StreamEntry stream() {
    return new Explanation.StreamEntry(
        contract.stream(), contract.pane().toMillis(), bytesOf(contract.columns()));
  }

  Explanation.FieldEntry field(Field field) {
    String name = field.name();
    List<Column> columns =
        contract.columns().stream().filter(column -> declaredIn(column).contains(name)).toList();
    Set<Scheme> schemes = new LinkedHashSet<>();
    Set<String> leakage = new LinkedHashSet<>();
    if (name.equals(contract.timeField())) {
      schemes.add(Scheme.PANE);
      leakage.add("the time, rounded down to " + Phrases.duration(contract.pane()));
    }
    for (Column column : columns) {
      schemes.add(contract.schemeInForce(column));
      leakage.addAll(leakageOf(column, name));
    }
    if (name.equals(contract.deviceField())) {
      leakage.add("which readings share a sender, by its pseudonym");
    }
    return new Explanation.FieldEntry(
        contract.stream(),
        name,
        field.sensitivity().name().toLowerCase(Locale.ROOT),
        List.copyOf(schemes),
        columns.stream()
            .filter(column -> contract.schemeInForce(column).hasKey())
            .map(Column::key)
            .toList(),
        bytesOf(columns),
        othersIn(columns.stream(), name),
        List.copyOf(leakage));
  }

  static List<String> fieldsOf(Column column) {
    return column instanceof Column.Packed packed
        ? packed.slots().stream().map(Slot::field).distinct().toList()
        : List.of(((Column.Single) column).field());
  }

  /** The fields that a column holds, or that the compiler derived its values from. */
  private List<String> declaredIn(Column column) {
    return fieldsOf(column).stream()
        .flatMap(
            field ->
                declared.contains(field) ? Stream.of(field) : contract.sourcesOf(field).stream())
        .distinct()
        .toList();
  }

  private List<String> leakageOf(Column column, String field) {
    Scheme scheme = contract.schemeInForce(column);
    return switch (scheme) {
      case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP, EC_ELGAMAL, ELGAMAL, RANDOM -> List.of();
      case SAHE, SMHE, SEARCH, PANE, PLAIN -> List.of(scheme.leakage());
      case DET, ORE -> {
        String relation = scheme == Scheme.DET ? "which equal" : "how they compare with";
        Stream<Column> family =
            contract.columns().stream().filter(other -> other.key().equals(column.key()));
        List<String> others = othersIn(family, field);
        yield others.isEmpty()
            ? List.of(scheme.leakage())
            : List.of(scheme.leakage(), relation + " a value of " + String.join(" or ", others));
      }
    };
  }

  private List<String> othersIn(Stream<Column> columns, String field) {
    return columns
        .flatMap(column -> declaredIn(column).stream())
        .filter(other -> !other.equals(field))
        .distinct()
        .toList();
  }

  private Explanation.Bytes bytesOf(List<Column> columns) {
    return columns.stream()
        .map(this::bytesOf)
        .reduce(Explanation.Bytes.NONE, Explanation.Bytes::plus);
  }

  private Explanation.Bytes bytesOf(Column column) {
    Scheme scheme = contract.schemeInForce(column);
    if (column instanceof Column.Packed packed) {
      int bytes = PackedForms.widthBytes(packed, scheme);
      return new Explanation.Bytes(bytes, bytes);
    }
    Column.Single single = (Column.Single) column;
    return new Explanation.Bytes(
        SingleForms.minBytes(single, scheme), SingleForms.maxBytes(single, scheme));
  }
}

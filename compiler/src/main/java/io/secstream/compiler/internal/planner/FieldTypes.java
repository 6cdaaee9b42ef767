package io.secstream.compiler.internal.planner;

import static java.util.Objects.requireNonNull;

import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.plan.Derivation;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The fields of one contract: the values that a device accepts for each, those that it derives, and
 * the pane on which the times depend.
 */
final class FieldTypes {
  private static final Duration PANE_OF_UNREAD_STREAM = Duration.ofDays(1);

  private final Sheet sheet;
  private final Duration pane;
  private final Map<String, ValueType> byField = new LinkedHashMap<>();
  private final Map<String, Sensitivity> sensitivities = new HashMap<>();
  private final Map<Expr, String> byFormula = new LinkedHashMap<>();

  FieldTypes(LogicalStream logical) {
    sheet = logical.sheet();
    List<Windows> windows = logical.windows();
    pane =
        windows.stream()
            .map(Windows::coarsestPane)
            .reduce(Windows::commonStep)
            .orElse(PANE_OF_UNREAD_STREAM);
    long earliestMillis = ValueType.Temporal.YEAR_1_MILLIS;
    for (Windows each : windows) {
      earliestMillis = Math.max(earliestMillis, each.earliestMillisFor(pane));
    }
    for (Field field : sheet.fields()) {
      byField.put(field.name(), ValueType.of(field));
      sensitivities.put(field.name(), field.sensitivity());
    }
    if (!sheet.isTable()) {
      byField.put(sheet.schema().time().name(), new ValueType.Temporal(earliestMillis));
    }
  }

  String stream() {
    return sheet.name();
  }

  Duration pane() {
    return pane;
  }

  ValueType of(String field) {
    return requireNonNull(byField.get(field), field);
  }

  Sensitivity sensitivityOf(String field) {
    return requireNonNull(sensitivities.get(field), field);
  }

  /**
   * The field that holds a formula over the sheet's fields. A new one is as sensitive as its most
   * sensitive input, and has a name that tells the cloud nothing.
   */
  String fieldFor(Expr formula) {
    if (formula instanceof Expr.Input input) {
      return sheet.fields().get(input.place()).name();
    }
    return byFormula.computeIfAbsent(formula, this::derive);
  }

  List<DeviceContract.TypedField> given() {
    return all().subList(0, sheet.givenFields());
  }

  Derivation derivation(String salt) {
    List<Expr> formulas =
        Stream.concat(sheet.formulas().stream(), byFormula.keySet().stream()).toList();
    return Contracts.derivation(all().subList(sheet.givenFields(), byField.size()), formulas, salt);
  }

  private String derive(Expr formula) {
    String name = "$" + (byFormula.size() + 1);
    while (byField.containsKey(name)) {
      name = "$" + name;
    }
    byField.put(name, new Typing(sheet.types()).of(formula).sendable().orElseThrow());
    sensitivities.put(
        name,
        formula.inputs().stream()
            .map(place -> sheet.fields().get(place).sensitivity())
            .max(Comparator.naturalOrder())
            .orElseThrow());
    return name;
  }

  private List<DeviceContract.TypedField> all() {
    return byField.entrySet().stream()
        .map(field -> new DeviceContract.TypedField(field.getKey(), field.getValue()))
        .toList();
  }
}

package io.secstream.compiler.internal.planner;

import static java.util.Objects.requireNonNull;

import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Windows;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The values that a device accepts for each field, and the pane on which the times depend. */
final class FieldTypes {
  private static final Duration PANE_OF_UNREAD_STREAM = Duration.ofDays(1);

  private final String stream;
  private final Duration pane;
  private final Map<String, ValueType> byField = new LinkedHashMap<>();

  FieldTypes(LogicalStream logical) {
    stream = logical.name();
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
    logical.schema().fields().forEach(field -> byField.put(field.name(), ValueType.of(field)));
    byField.put(logical.schema().time().name(), new ValueType.Temporal(earliestMillis));
  }

  String stream() {
    return stream;
  }

  Duration pane() {
    return pane;
  }

  ValueType of(String field) {
    return requireNonNull(byField.get(field), field);
  }

  List<DeviceContract.TypedField> inSchemaOrder() {
    return byField.entrySet().stream()
        .map(field -> new DeviceContract.TypedField(field.getKey(), field.getValue()))
        .toList();
  }
}

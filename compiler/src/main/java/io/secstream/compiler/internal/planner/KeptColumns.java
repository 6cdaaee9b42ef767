package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.logical.LogicalHistory;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * Asks for what any later question about a kept stream may need: each field in a column that can be
 * opened, and each number's count and total.
 */
final class KeptColumns {
  private KeptColumns() {}

  static HistoryPlan.KeptStream bind(
      LogicalHistory.KeptSheet kept, FieldTypes types, QueryColumns columns) {
    Sheet sheet = kept.sheet();
    List<HistoryPlan.Stored> stored = new ArrayList<>();
    for (int place = 0; place < sheet.fields().size(); place++) {
      Field field = sheet.fields().get(place);
      String name = field.name();
      HistoryPlan.Index index = kept.indexes().get(place);
      int column = index == HistoryPlan.Index.NONE ? columns.carried(name) : columns.compared(name);
      stored.add(new HistoryPlan.Stored(name, column, index, field.delimiter()));
      if (types.of(name) instanceof ValueType.Numeric range && !sheet.isDevice(name)) {
        columns.totalled(Slot.presence(name));
        columns.totalled(Slot.value(name, range));
      }
    }
    return new HistoryPlan.KeptStream(sheet.name(), kept.retention(), stored);
  }
}

package io.secstream.runtime.internal.trusted;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Query;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.runtime.internal.stage.WindowFinder;
import io.secstream.runtime.internal.state.StateWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Finishes a query. Keys are decrypted before they are compared, so partial sums of all partitions
 * and key sets meet in one total. Where the cloud could not group, single readings arrive in their
 * place.
 */
final class QueryOperator implements TrustedOperator {
  private static final Set<Query.Kind> MEASURES =
      EnumSet.of(Query.Kind.COUNT, Query.Kind.SUM, Query.Kind.AVG);

  private final Query query;
  private final Source source;
  private final Opener opener;
  private final WindowFinder windows;
  private final List<String> measures;
  private final OpenResults open;

  QueryOperator(String name, Query query, Source source, Opener opener, Consumer<Result> results) {
    this.query = query;
    this.source = source;
    this.opener = opener;
    this.windows = new WindowFinder(query.windows());
    this.measures =
        query.outputs().stream()
            .filter(output -> MEASURES.contains(output.kind()))
            .map(output -> requireNonNull(output.field()))
            .distinct()
            .toList();
    this.open = new OpenResults(name, this::finish, results);
  }

  @Override
  public void accept(Partial partial) {
    List<Value> key = List.of();
    try {
      key = keyOf(openByField(partial.getKeysList()));
      OpenResults.Entry entry = entry(partial.getWindowStartMillis(), key);
      Totals totals = new Totals(measures.size(), entry.values());
      totals.addReadings(partial.getReadings());
      for (SumCell cell : partial.getSumsList()) {
        add(opener.sums().columnOf(cell).slots(), opener.sums().open(cell), totals);
      }
      entry.setValues(totals.toValues());
    } catch (DamagedCiphertextException e) {
      entry(partial.getWindowStartMillis(), key).fail(e.getMessage());
    }
  }

  @Override
  public void accept(Row reading) {
    List<Value> key = List.of();
    try {
      Map<Boolean, List<SingleCell>> cells =
          reading.getCellsList().stream()
              .map(Cell::getSingle)
              .collect(
                  Collectors.partitioningBy(
                      cell -> query.keyFields().contains(opener.single(cell).field())));
      Map<String, Value> fields = openByField(requireNonNull(cells.get(true)));
      key = keyOf(fields);
      fields.putAll(openByField(requireNonNull(cells.get(false))));
      OpenResults.Entry entry = entry(reading.getTimeMillis(), key);
      Totals totals = new Totals(measures.size(), entry.values());
      totals.addReadings(1);
      for (int measure = 0; measure < measures.size(); measure++) {
        add(measure, valueOf(measures.get(measure), fields), totals);
      }
      entry.setValues(totals.toValues());
    } catch (DamagedCiphertextException e) {
      entry(reading.getTimeMillis(), key).fail(e.getMessage());
    }
  }

  @Override
  public void advance(long watermark) {
    open.advance(watermark);
  }

  @Override
  public void drain(StateWriter state) {
    open.drain(state);
  }

  @Override
  public void restore(StateEntry entry) {
    open.restore(entry.getResult());
  }

  private OpenResults.Entry entry(long timeMillis, List<Value> key) {
    Window window = windows.containing(timeMillis);
    long expiry = window.endMillis() + source.corrections().toMillis();
    return open.change(window.startMillis(), key, window.endMillis(), expiry);
  }

  private Map<String, Value> openByField(List<SingleCell> cells) throws DamagedCiphertextException {
    Map<String, Value> fields = new HashMap<>();
    for (SingleCell cell : cells) {
      fields.put(opener.single(cell).field(), opener.open(cell));
    }
    return fields;
  }

  private List<Value> keyOf(Map<String, Value> fields) {
    return query.keyFields().stream().map(field -> valueOf(field, fields)).toList();
  }

  private void add(List<Slot> slots, BigInteger[] sums, Totals totals) {
    for (int i = 0; i < sums.length; i++) {
      Slot slot = slots.get(i);
      int measure = measures.indexOf(slot.field());
      if (measure >= 0 && slot.content() == Slot.Content.PRESENCE) {
        totals.addCount(measure, sums[i]);
      } else if (measure >= 0) {
        totals.addSum(measure, new BigDecimal(sums[i], slot.range().scale()));
      }
    }
  }

  private static void add(int measure, Value value, Totals totals) {
    if (!(value instanceof Value.Null)) {
      totals.addCount(measure, BigInteger.ONE);
    }
    if (value instanceof Value.Decimal number) {
      totals.addSum(measure, number.value());
    }
  }

  private List<Value> finish(OpenResults.Entry entry) {
    Totals totals = new Totals(measures.size(), entry.values());
    Window window = windows.containing(entry.windowStartMillis());
    List<Value> columns = new ArrayList<>();
    for (Query.Output output : query.outputs()) {
      String field = Objects.requireNonNullElse(output.field(), "");
      int measure = measures.indexOf(field);
      columns.add(
          switch (output.kind()) {
            case WINDOW_START -> new Value.Time(window.startMillis());
            case WINDOW_END -> new Value.Time(window.endMillis());
            case KEY -> entry.keyValues().get(query.keyFields().indexOf(field));
            case COUNT_ROWS -> totals.readings();
            case COUNT -> totals.count(measure);
            case SUM -> totals.sum(measure, scaleOf(field));
            case AVG -> totals.mean(measure, scaleOf(field));
          });
    }
    return columns;
  }

  private int scaleOf(String field) {
    DeviceContract contract = source.contract();
    return ((ValueType.Numeric) contract.fields().get(contract.indexOf(field)).type()).scale();
  }

  private static Value valueOf(String field, Map<String, Value> fields) {
    Value value = fields.get(field);
    if (value == null) {
      throw Format.STAGE_RECORD.malformed("it lacks the field '" + field + "'");
    }
    return value;
  }
}

package io.secstream.runtime.internal.query;

import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.query.TableJoin;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.Window;
import io.secstream.runtime.internal.stage.WindowFinder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Turns the records of one feed into the keys and measures that they add to groups. */
final class Gatherer {
  private final Gather gather;
  private final ClearTables tables;
  private final WindowFinder slices;
  private final Set<Integer> keyInputs = new HashSet<>();

  Gatherer(Gather gather, ClearTables tables) {
    this.gather = gather;
    this.tables = tables;
    this.slices = new WindowFinder(gather.windows());
    gather.keys().forEach(key -> keyInputs.addAll(key.inputs()));
  }

  Gather gather() {
    return gather;
  }

  Window sliceOf(Opened record) {
    return slices.containing(record.timeMillis());
  }

  /** A line for each joined row that passes the filter: the key as its id, and the measures. */
  List<Line> linesOf(Opened record) {
    List<Value> row = rowOf(record);
    if (record.failure() != null) {
      return List.of(
          Line.failed(
              hasKey(record) ? Line.evaluate(gather.keys(), row) : List.of(), record.failure()));
    }
    List<List<Value>> rows = List.of(row);
    try {
      for (TableJoin join : gather.joins()) {
        List<List<Value>> joined = new ArrayList<>();
        for (List<Value> each : rows) {
          joined.addAll(
              tables.join(join, record.timeMillis(), record.editionsBelow(), each).values());
        }
        rows = joined;
      }
    } catch (ClearTables.NoEditionException e) {
      return List.of(Line.failed(List.of(), String.valueOf(e.getMessage())));
    }
    List<Line> lines = new ArrayList<>(rows.size());
    for (List<Value> each : rows) {
      if (gather.filter().holds(each)) {
        List<Value> measures =
            gather.measures().stream().map(measure -> measure.argument().evaluate(each)).toList();
        lines.add(new Line(Line.evaluate(gather.keys(), each), measures, null));
      }
    }
    return lines;
  }

  private List<Value> rowOf(Opened record) {
    Gather.Layout layout = gather.layout();
    if (record.cells().size() != layout.cells().size()) {
      throw Format.STAGE_RECORD.malformed("it has other cells than '" + gather.feed() + "' sends");
    }
    List<Value> row = new ArrayList<>(Line.nulls(layout.width()));
    Window slice = sliceOf(record);
    row.set(Rel.WINDOW_START, new Value.Time(slice.startMillis()));
    row.set(Rel.WINDOW_END, new Value.Time(slice.endMillis()));
    row.set(layout.readings(), Value.of(record.readings()));
    for (int i = 0; i < layout.cells().size(); i++) {
      row.set(layout.cells().get(i), Value.from(record.cells().get(i)));
    }
    for (Gather.Total total : layout.totals()) {
      if (total.sum() >= record.sums().size()) {
        throw Format.STAGE_RECORD.malformed("it lacks a sum that '" + gather.feed() + "' sends");
      }
      List<Value> slots = record.sums().get(total.sum());
      row.set(total.place(), slots == null ? Value.ofNull() : slots.get(total.slot()));
    }
    return row;
  }

  /** Whether the damage leaves it known which group the record belongs to. */
  private boolean hasKey(Opened record) {
    List<Integer> places = gather.layout().cells();
    return keyInputs.stream()
            .noneMatch(place -> gather.joins().stream().anyMatch(join -> join.covers(place)))
        && IntStream.range(0, places.size())
            .noneMatch(i -> record.cells().get(i) == null && keyInputs.contains(places.get(i)));
  }
}

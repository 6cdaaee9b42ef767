package io.secstream.history.internal.query;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.history.internal.form.ResultColumns;
import io.secstream.history.internal.keys.HistoryKeys;
import io.secstream.history.internal.keys.ReadingKeys;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.window.Window;
import io.secstream.protocol.internal.wire.HistoryEntry;
import io.secstream.protocol.internal.wire.LayoutSelection;
import io.secstream.protocol.internal.wire.PartSelection;
import io.secstream.protocol.internal.wire.StoredPart;
import io.secstream.protocol.internal.wire.SummedGroup;
import io.secstream.protocol.internal.wire.SummedGroups;
import io.secstream.runtime.internal.stage.WindowFinder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks for one gather's share of the parts of one layout, and opens what comes. */
final class LayoutScan {
  /** A sum does not decrypt, though the entries in it may. */
  static final class DamagedSumException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DamagedSumException(@Nullable String reason) {
      super(reason);
    }
  }

  private final Pushdown plan;
  private final List<StoredPart> parts;
  private final HistoryKeys keys;
  private final Contributions out;
  private final Work work;
  private final WindowFinder slices;
  private final List<Integer> sumColumns;
  private final Map<Integer, Layout.Stored> read = new TreeMap<>();
  private final Map<Long, PartOpener> openers = new HashMap<>();

  LayoutScan(
      Pushdown plan, List<StoredPart> parts, HistoryKeys keys, Contributions out, Work work) {
    this.plan = plan;
    this.parts = parts;
    this.keys = keys;
    this.out = out;
    this.work = work;
    this.slices = new WindowFinder(plan.gather.windows());
    this.sumColumns =
        plan.totals.values().stream().map(Layout.SlotPlace::column).distinct().sorted().toList();
    read.putAll(plan.fields);
    read.keySet().retainAll(plan.read());
  }

  /**
   * Names every part. The conditions are of keys that only a part with entries in question needs.
   */
  LayoutSelection selection(TimeCuts cuts, HistoryClient service, BooleanSupplier hasTime) {
    LayoutSelection.Builder selection =
        LayoutSelection.newBuilder().addAllSummed(cuts.summed()).addAllListed(cuts.listed());
    read.values().stream().map(Layout.Stored::column).distinct().forEach(selection::addSentColumns);
    if (!cuts.summed().isEmpty()) {
      selection.addAllSumColumns(sumColumns);
      for (int place : plan.grouped) {
        Layout.Stored field = requireNonNull(plan.fields.get(place));
        var unused =
            plan.layout.isDevice(field)
                ? selection.setByDevice(true)
                : selection.addGroupColumns(field.column());
      }
      plan.extremes
          .values()
          .forEach(
              extreme ->
                  selection
                      .addExtremesBuilder()
                      .setColumn(extreme.field().column())
                      .setGreatest(extreme.greatest()));
    }
    for (StoredPart part : parts) {
      PartSelection.Builder own = PartSelection.newBuilder().setPart(part.getId());
      if (part.getPart().hasResults()) {
        selection.addSentColumns(ResultColumns.CAPSULE);
      } else if (cuts.summed().size() + cuts.listed().size() > 0
          && plan.among.size() + plan.ranges.size() + selection.getExtremesCount() > 0) {
        addConditions(keys.ofReadings(part.getPart()), selection, own, service, hasTime);
      }
      selection.addParts(own);
    }
    return selection.build();
  }

  void take(HistoryEntry entry) {
    long pane = entry.getReading().getPaneStartMillis();
    List<Value> row = emptyRow();
    work.entries++;
    try {
      Function<Layout.Stored, Value> values = openerOf(entry.getPart()).open(entry.getReading());
      read.forEach((place, field) -> row.set(place, values.apply(field)));
      if (!(row.get(plan.timePlace) instanceof Value.Time time)
          || time.epochMillis() < pane
          || time.epochMillis() - pane >= plan.layout.paneMillis()) {
        throw new InvalidCiphertextException(
            "a reading's time is not in the pane that its device gave");
      }
      if (plan.gather.filter().holds(inSlice(row, time.epochMillis()))) {
        out.add(
            time.epochMillis(),
            entry.getId(),
            outcomeOf(row, plan.gather.measures().stream().map(Measure::argument).toList()));
      }
    } catch (InvalidCiphertextException e) {
      out.fail(
          TimeCuts.span(pane, pane + plan.layout.paneMillis()),
          entry.getId(),
          String.valueOf(e.getMessage()));
    }
  }

  void take(SummedGroups groups) {
    Answers.require(
        groups.getGroupsList().stream()
            .allMatch(
                group ->
                    group.getEntries() >= 0 && group.getExtremesCount() == plan.extremes.size()),
        "sums that were not asked for");
    PartOpener opener = openerOf(groups.getPart());
    if (groups.getGroupsList().stream()
        .anyMatch(
            group -> group.getSumsCount() != (group.getEntries() == 0 ? 0 : sumColumns.size()))) {
      throw new DamagedSumException("a roll-up is damaged");
    }
    try {
      Iterator<List<Value>> totals = opener.totals(groups, sumColumns).iterator();
      for (SummedGroup group : groups.getGroupsList()) {
        List<Value> row =
            rowOf(
                group, Stream.generate(totals::next).limit(group.getSumsCount()).toList(), opener);
        work.groups++;
        if (plan.rest().holds(row)) {
          out.add(group.getFromMillis(), 0, outcomeOf(row, plan.measures));
        }
      }
    } catch (InvalidCiphertextException e) {
      throw new DamagedSumException(e.getMessage());
    }
  }

  private void addConditions(
      ReadingKeys keys,
      LayoutSelection.Builder selection,
      PartSelection.Builder part,
      HistoryClient service,
      BooleanSupplier hasTime) {
    plan.among.forEach(
        (field, values) -> {
          if (plan.layout.isDevice(field)) {
            selection.clearDevices().addAllDevices(values.stream().map(keys::pseudonymOf).toList());
          } else {
            part.addConditionsBuilder()
                .setColumn(field.column())
                .getAmongBuilder()
                .addAllValues(
                    values.stream().map(value -> keys.encrypt(field.column(), value)).toList());
          }
        });
    Set<Layout.Stored> ordered = new LinkedHashSet<>(plan.ranges.keySet());
    if (selection.getExtremesCount() > 0) {
      plan.extremes.values().forEach(extreme -> ordered.add(extreme.field()));
    }
    for (Layout.Stored field : ordered) {
      OrderIndex index = new OrderIndex(service, part.getPart(), keys, field);
      part.addOrders(index.prepare(hasTime));
      Optional.ofNullable(plan.ranges.get(field))
          .ifPresent(
              range ->
                  part.addConditionsBuilder()
                      .setColumn(field.column())
                      .setBetween(index.codesOf(range)));
    }
  }

  private List<Value> rowOf(SummedGroup group, List<List<Value>> sums, PartOpener opener) {
    List<Value> row = inSlice(emptyRow(), group.getFromMillis());
    row.set(plan.countPlace(), Value.of(group.getEntries()));
    plan.grouped.forEach(
        place ->
            row.set(
                place,
                opener.open(group.getSample()).apply(requireNonNull(plan.fields.get(place)))));
    plan.totals.forEach(
        (place, slot) ->
            row.set(
                place,
                sums.isEmpty()
                    ? Value.of(0)
                    : sums.get(sumColumns.indexOf(slot.column())).get(slot.slot())));
    Iterator<ByteString> extremes = group.getExtremesList().iterator();
    plan.extremes.forEach(
        (place, extreme) -> {
          ByteString bytes = extremes.next();
          if (!bytes.isEmpty()) {
            row.set(
                place,
                ((PartOpener.OfReadings) opener)
                    .keys()
                    .opener()
                    .open(extreme.field().column(), bytes));
          }
        });
    return row;
  }

  private List<Value> outcomeOf(List<Value> row, List<Expr> measures) {
    List<Value> outcome = new ArrayList<>();
    plan.gather.keys().forEach(key -> outcome.add(key.evaluate(row)));
    measures.forEach(measure -> outcome.add(measure.evaluate(row)));
    return outcome;
  }

  private List<Value> inSlice(List<Value> row, long timeMillis) {
    Window slice = slices.containing(timeMillis);
    row.set(Rel.WINDOW_START, new Value.Time(slice.startMillis()));
    row.set(Rel.WINDOW_END, new Value.Time(slice.endMillis()));
    return row;
  }

  private List<Value> emptyRow() {
    return new ArrayList<>(
        Collections.nCopies(
            plan.countPlace() + 1 + plan.totals.size() + plan.extremes.size(), Value.ofNull()));
  }

  private PartOpener openerOf(long part) {
    return openers.computeIfAbsent(
        part,
        absent ->
            PartOpener.of(
                parts.stream()
                    .filter(each -> each.getId() == part)
                    .findFirst()
                    .orElseThrow()
                    .getPart(),
                keys));
  }
}

package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.logical.Scan;
import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.plan.Constant;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.query.Cadence;
import io.secstream.protocol.internal.query.Check;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.query.Extreme;
import io.secstream.protocol.internal.query.Gather;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.window.Windowing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Gives a split gather its columns and constants, and so makes its operators. */
final class GatherBinder {
  /** The cloud's operator and the trusted tier's gather, each for the name of the former. */
  record Bound(Function<String, Operator> cloud, Function<String, Gather> trusted) {}

  private final GatherSplit split;
  private final Scan scan;
  private final CloudChecks checks;
  private final Function<String, FieldTypes> types;
  private final Function<String, QueryColumns> columns;
  private final List<Constant> constants;

  /** The two functions take the name of a stream or table. New constants are added to the list. */
  GatherBinder(
      GatherSplit split,
      Function<String, FieldTypes> types,
      Function<String, QueryColumns> columns,
      List<Constant> constants) {
    this.split = split;
    this.scan = split.logical().scan();
    this.checks = new CloudChecks(scan, split.cloud().cloudSides());
    this.types = types;
    this.columns = columns;
    this.constants = constants;
  }

  Bound bind(Cadence cadence) {
    String stream = scan.stream().name();
    Windowing windows = split.logical().windows();
    Selection selection = selection();
    List<ColumnRef> singles = new ArrayList<>();
    List<Extreme> extremes = new ArrayList<>();
    for (GatherSplit.Cell cell : split.cells()) {
      switch (cell.role()) {
        case KEY -> singles.add(compared(cell.value()));
        case CARRIED -> singles.add(carried(cell.value()));
        case LEAST ->
            extremes.add(
                new Extreme(
                    ordered(cell.value()).column(), false, checks.hasRank(cell.value(), this)));
        case GREATEST ->
            extremes.add(new Extreme(ordered(cell.value()).column(), true, Check.always()));
      }
    }
    split.lookedUp().forEach(this::carried);
    Map<Integer, QueryColumns.SlotPlace> slots = new TreeMap<>();
    split
        .totals()
        .forEach(
            (place, summand) -> slots.put(place, columns.apply(stream).totalled(slotOf(summand))));
    List<Integer> sums =
        slots.values().stream().map(QueryColumns.SlotPlace::column).distinct().sorted().toList();
    Gather.Layout layout =
        new Gather.Layout(
            split.width(),
            scan.types().width(),
            split.cells().stream().map(GatherSplit.Cell::place).toList(),
            slots.entrySet().stream()
                .map(
                    slot ->
                        new Gather.Total(
                            slot.getKey(),
                            sums.indexOf(slot.getValue().column()),
                            slot.getValue().slot()))
                .toList());
    boolean byPane = !split.joins().isEmpty();
    return new Bound(
        name ->
            split.forwardReason() == null
                ? new Operator.PartialSums(
                    name, stream, windows, cadence, selection, byPane, singles, sums, extremes)
                : new Operator.Forward(
                    name, stream, windows, /* correctable= */ true, selection, singles),
        name ->
            new Gather(
                name,
                stream,
                windows,
                layout,
                split.joins(),
                split.filter(),
                split.keys(),
                split.measures()));
  }

  ColumnRef carried(Expr value) {
    return column(value, QueryColumns::carried);
  }

  ColumnRef compared(Expr value) {
    return column(value, QueryColumns::compared);
  }

  ColumnRef ordered(Expr value) {
    return column(value, QueryColumns::ordered);
  }

  Check search(Expr field, Expr token, Expr delimiter) {
    String parting = ((Value.Text) delimiter.evaluate(List.of())).value();
    ColumnRef column = column(field, (own, name) -> own.searched(name, parting));
    return new Check.Search(column, constant(column, token.evaluate(List.of())));
  }

  ValueType typeOf(Expr value) {
    return types.apply(sheetOf(value)).of(fieldOf(value));
  }

  /** The id of the value in the column's form. */
  String constant(ColumnRef column, Value value) {
    String sheet = scan.sides().get(column.side()).name();
    for (Constant known : constants) {
      if (known.stream().equals(sheet)
          && known.column() == column.column()
          && Value.ORDER.compare(known.value(), value) == 0) {
        return known.id();
      }
    }
    constants.add(new Constant("$" + (constants.size() + 1), sheet, column.column(), value));
    return constants.get(constants.size() - 1).id();
  }

  private Selection selection() {
    List<Selection.Lookup> lookups = new ArrayList<>();
    List<Check> all = new ArrayList<>();
    for (List<JoinSplit.KeyPair> pairs : split.cloud().cloudKeys()) {
      lookups.add(
          new Selection.Lookup(
              scan.sides().get(lookups.size() + 1).name(),
              pairs.stream().map(pair -> compared(Expr.input(pair.probe()))).toList(),
              pairs.stream().map(pair -> compared(Expr.input(pair.key())).column()).toList()));
      // As bytes NULL equals NULL, but it joins nothing.
      for (JoinSplit.KeyPair pair : pairs) {
        Expr probe = Expr.input(pair.probe());
        if (scan.types().of(probe).nullable()) {
          all.add(
              new Check.Among(
                  compared(probe), List.of(constant(compared(probe), Value.ofNull())), true));
        }
      }
    }
    split.cloud().checks().forEach(check -> all.add(check.bind(this)));
    return new Selection(lookups, new Check.All(all));
  }

  private Slot slotOf(Expr summand) {
    Optional<Expr> counted =
        Conditions.indicated(summand)
            .flatMap(Conditions::requiredValue)
            .filter(Expr.Input.class::isInstance);
    return counted
        .map(field -> Slot.presence(fieldOf(field)))
        .orElseGet(() -> Slot.value(fieldOf(summand), (ValueType.Numeric) typeOf(summand)));
  }

  private ColumnRef column(Expr value, BiFunction<QueryColumns, String, Integer> use) {
    return new ColumnRef(sideOf(value), use.apply(columns.apply(sheetOf(value)), fieldOf(value)));
  }

  /** The field that holds the value, which the device derives if it is none of the schema's. */
  private String fieldOf(Expr value) {
    int offset = scan.offsetOf(sideOf(value));
    return types
        .apply(sheetOf(value))
        .fieldFor(value.substitute(place -> Expr.input(place - offset)));
  }

  private String sheetOf(Expr value) {
    return scan.sides().get(sideOf(value)).name();
  }

  private int sideOf(Expr value) {
    return scan.sideOf(value.inputs().get(0));
  }
}

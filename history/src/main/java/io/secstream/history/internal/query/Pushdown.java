package io.secstream.history.internal.query;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.Scan;
import io.secstream.compiler.internal.rewrite.CommonFactors;
import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.value.Ranks;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.KeptField;
import io.secstream.protocol.internal.wire.TimeSpan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much of a gather the database can do for one layout. It picks entries by time, device and
 * index. If all that remains reads only what it can group by, totals and extremes, it also sums
 * them.
 *
 * <p>Formulas read the scan's row. For a summed group, its count of entries follows that, then its
 * totals and extremes.
 */
final class Pushdown {
  /**
   * A longer list is checked in the trusted tier, since databases limit a statement's parameters.
   */
  private static final int MAX_CANDIDATES = 1000;

  /** The least or greatest value of an ordered field. */
  record Extreme(Layout.Stored field, boolean greatest) {}

  final LogicalGather gather;
  final Layout layout;

  /** The fields that the layout has, by their place in the scan's row. */
  final Map<Integer, Layout.Stored> fields = new TreeMap<>();

  final int timePlace;
  final Map<Layout.Stored, List<Value>> among = new LinkedHashMap<>();
  final Map<Layout.Stored, Interval> ranges = new LinkedHashMap<>();
  final Set<Integer> grouped = new TreeSet<>();
  final Map<Integer, Layout.SlotPlace> totals = new TreeMap<>();
  final Map<Integer, Extreme> extremes = new TreeMap<>();
  final List<Expr> measures = new ArrayList<>();

  private final List<Expr> rest = new ArrayList<>();
  private final Map<Expr, Layout.SlotPlace> summands = new HashMap<>();
  private final int countPlace;
  private final @Nullable String obstacle;
  private Interval times =
      Interval.of(Ranks.of(new ValueType.Temporal(ValueType.Temporal.YEAR_1_MILLIS)));

  Pushdown(LogicalGather gather, Shelf shelf, Layout layout) {
    this.gather = gather;
    this.layout = layout;
    Scan scan = gather.scan();
    countPlace = scan.types().width();
    timePlace = Rel.BOUNDS + scan.stream().placeOf(shelf.timeField());
    Map<String, Integer> places = new HashMap<>();
    for (int place = Rel.BOUNDS; place < countPlace; place++) {
      int own = place;
      shelf
          .fieldOf(layout, scan.fieldAt(place).name())
          .ifPresent(
              field -> {
                fields.put(own, field);
                places.put(field.name(), own);
              });
    }
    // A field that SQL cannot name gets a place that no formula reads.
    layout
        .summands()
        .forEach(
            (formula, slot) ->
                summands.put(
                    formula.substitute(
                        i -> Expr.input(places.getOrDefault(layout.fields().get(i).name(), -1))),
                    slot));
    Conditions conditions = new Conditions(scan.types());
    conditions.simplified(gather.filter()).conjuncts().stream()
        .filter(part -> !pushes(part))
        .forEachOrdered(rest::add);
    obstacle =
        findObstacle(new CommonFactors(conditions, this::isCommon, summands::containsKey))
            .orElse(null);
  }

  /** Why the trusted tier must open each entry, if it must. */
  Optional<String> obstacle() {
    return Optional.ofNullable(obstacle);
  }

  /** What the trusted tier checks of a summed group. */
  Expr rest() {
    return Expr.allOf(rest);
  }

  int countPlace() {
    return countPlace;
  }

  /** Empty if no entry can pass. */
  TimeSpan times() {
    boolean never =
        times.isEmpty()
            || among.values().stream().anyMatch(List::isEmpty)
            || ranges.values().stream().anyMatch(Interval::isEmpty);
    return never
        ? TimeCuts.span(0, 0)
        : TimeCuts.span(times.least().longValueExact(), times.greatest().longValueExact() + 1);
  }

  /** The places that an entry must be opened for. */
  Set<Integer> read() {
    Set<Integer> places = new TreeSet<>(Set.of(timePlace));
    Stream.of(
            Stream.of(gather.filter()),
            gather.keys().stream(),
            gather.measures().stream().map(Measure::argument))
        .flatMap(formulas -> formulas)
        .forEach(formula -> places.addAll(formula.inputs()));
    places.removeIf(place -> place < Rel.BOUNDS);
    return places;
  }

  /** Notes a condition that the database decides, and says if it is one. */
  private boolean pushes(Expr condition) {
    Layout.Stored field =
        condition.inputs().size() == 1 ? fields.get(condition.inputs().get(0)) : null;
    if (field == null) {
      return false;
    }
    Expr input = Expr.input(condition.inputs().get(0));
    if (input.equals(Expr.input(timePlace))) {
      Optional<Interval> left =
          Interval.leftBy(
              condition, input, new ValueType.Temporal(ValueType.Temporal.YEAR_1_MILLIS));
      left.ifPresent(interval -> times = times.within(interval));
      return left.isPresent();
    }
    Optional<List<Value>> candidates =
        isGroupable(field) ? candidatesOf(condition, input, field.type()) : Optional.empty();
    candidates.ifPresent(
        values ->
            among.merge(
                field, values, (these, those) -> these.stream().filter(those::contains).toList()));
    Optional<Interval> left =
        field.isOrdered() && candidates.isEmpty()
            ? Interval.leftBy(condition, input, field.type())
            : Optional.empty();
    left.ifPresent(interval -> ranges.merge(field, interval, Interval::within));
    return candidates.isPresent() || left.isPresent();
  }

  /** The values that pass an equality, an IN or an IS NULL, as the field has them. */
  private static Optional<List<Value>> candidatesOf(Expr condition, Expr input, ValueType type) {
    if (!(condition instanceof Expr.Call call)) {
      return Optional.of(List.of(new Value.Bool(true)));
    } else if (call.equals(Conditions.not(input))) {
      return Optional.of(List.of(new Value.Bool(false)));
    } else if (call.equals(Expr.call(Op.IS_NULL, input))) {
      return Optional.of(List.of(Value.ofNull()));
    }
    List<Expr> constants =
        call.operands().stream().filter(operand -> operand.inputs().isEmpty()).toList();
    boolean lists =
        call.op() == Op.EQUALS
            ? call.operands().contains(input)
            : (call.op() == Op.IN && call.operand(0).equals(input));
    if (!lists
        || constants.size() != call.operands().size() - 1
        || constants.size() > MAX_CANDIDATES) {
      return Optional.empty();
    }
    List<Value> values = constants.stream().map(constant -> constant.evaluate(List.of())).toList();
    return values.stream().anyMatch(Value.Quotient.class::isInstance)
        ? Optional.empty()
        : Optional.of(
            values.stream()
                .filter(value -> !(value instanceof Value.Null) && type.holds(value))
                .map(value -> type.accept("", value))
                .distinct()
                .toList());
  }

  private Optional<String> findObstacle(CommonFactors factors) {
    if (gather.purpose() != LogicalGather.Purpose.GROUPS || !layout.countable()) {
      return Optional.of("");
    }
    List<Optional<String>> obstacles = new ArrayList<>();
    rest.forEach(condition -> obstacles.add(group("filters by", condition)));
    gather.keys().forEach(key -> obstacles.add(group("groups by", key)));
    for (Measure measure : gather.measures()) {
      obstacles.add(
          measure.kind() == Measure.Kind.TOTAL
              ? total(measure.argument(), factors)
              : extreme(measure));
    }
    return obstacles.stream().flatMap(Optional::stream).findFirst();
  }

  private Optional<String> total(Expr argument, CommonFactors factors) {
    Optional<List<CommonFactors.Term>> terms = factors.termsOf(argument);
    if (terms.isEmpty()) {
      return Optional.of(
          "it needs the total of " + gather.scan().text().of(argument) + ", which is not stored");
    }
    Expr sum = Expr.Literal.ZERO;
    for (CommonFactors.Term term : terms.get()) {
      Layout.SlotPlace slot = summands.get(term.summand());
      int place = slot == null ? countPlace : nextPlace();
      if (slot != null) {
        totals.put(place, slot);
      }
      noteGrouping(term.factor());
      sum =
          Expr.call(
              Op.ADD,
              sum,
              Expr.call(
                  Op.MULTIPLY,
                  Expr.call(Op.COALESCE, term.factor(), Expr.Literal.ZERO),
                  Expr.input(place)));
    }
    measures.add(sum);
    return Optional.empty();
  }

  private Optional<String> extreme(Measure measure) {
    Layout.Stored field =
        measure.argument() instanceof Expr.Input input ? fields.get(input.place()) : null;
    if (field == null || !field.isOrdered()) {
      measures.add(measure.argument());
      return group("takes the " + measure.kind() + " of", measure.argument());
    }
    measures.add(Expr.input(nextPlace()));
    extremes.put(nextPlace(), new Extreme(field, measure.kind() == Measure.Kind.MAX));
    return Optional.empty();
  }

  private int nextPlace() {
    return countPlace + 1 + totals.size() + extremes.size();
  }

  private Optional<String> group(String use, Expr formula) {
    noteGrouping(formula);
    return ungroupableIn(formula)
        .map(field -> "it %s '%s', which has no index".formatted(use, field.name()));
  }

  private void noteGrouping(Expr formula) {
    formula.inputs().stream().filter(fields::containsKey).forEach(grouped::add);
  }

  /** Whether all entries of a group would give it the same value. */
  private boolean isCommon(Expr formula) {
    return ungroupableIn(formula).isEmpty();
  }

  private Optional<Layout.Stored> ungroupableIn(Expr formula) {
    return formula.inputs().stream()
        .flatMap(place -> Stream.ofNullable(fields.get(place)))
        .filter(field -> !isGroupable(field))
        .findFirst();
  }

  private boolean isGroupable(Layout.Stored field) {
    return field.index() != KeptField.Index.NONE || layout.isDevice(field);
  }
}

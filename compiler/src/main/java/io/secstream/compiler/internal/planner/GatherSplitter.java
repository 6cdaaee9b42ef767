package io.secstream.compiler.internal.planner;

import static io.secstream.protocol.internal.expr.Expr.Literal.ONE;
import static io.secstream.protocol.internal.expr.Expr.Literal.ZERO;
import static java.util.stream.Collectors.joining;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.Scan;
import io.secstream.compiler.internal.rewrite.CommonFactors;
import io.secstream.compiler.internal.rewrite.MaskedFilters;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.compiler.internal.typing.Typing;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.query.Measure;
import io.secstream.protocol.internal.query.TableJoin;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Splits a gather so that the cloud sums its readings, or else says what stands in the way.
 *
 * <p>The trusted tier can compute anything from what all readings of a partial sum have in common:
 * the window, the keys and the tables' rows. All else must be a total or an extreme.
 */
final class GatherSplitter {
  /** A summand must leave a ciphertext room for 2³² of its kind, under the shortest key. */
  private static final int MAX_SUMMAND_BITS = 512;

  private final LogicalGather gather;
  private final Scan scan;
  private final Typing types;
  private final JoinSplit cloud;
  private final MaskedFilters masks;
  private final List<Expr> residue;
  private final CommonFactors factors;
  private final Map<Expr, GatherSplit.Cell> keys = new LinkedHashMap<>();
  private final List<GatherSplit.Cell> extremes = new ArrayList<>();
  private final Map<Expr, Integer> totals = new LinkedHashMap<>();
  private int width;

  private GatherSplitter(LogicalGather gather) {
    this.gather = gather;
    this.scan = gather.scan();
    this.types = scan.types();
    this.cloud = JoinSplit.of(gather);
    this.width = types.width() + 1;
    Conditions conditions = new Conditions(types);
    this.masks =
        new MaskedFilters(
            conditions, Expr.allOf(cloud.rest().stream().filter(this::isOnDevice).toList()));
    this.residue = cloud.rest().stream().filter(part -> !isOnDevice(part)).toList();
    this.factors =
        new CommonFactors(conditions, formula -> secretIn(formula).isEmpty(), this::isSummand);
  }

  static GatherSplit split(LogicalGather gather, RewriteLog.Notes notes) {
    GatherSplitter splitter = new GatherSplitter(gather);
    return splitter
        .obstacle()
        .map(reason -> GatherSplit.forwarding(gather, splitter.cloud, reason))
        .orElseGet(() -> splitter.summed(notes));
  }

  private Optional<String> obstacle() {
    if (gather.purpose() == LogicalGather.Purpose.EACH_ROW) {
      return Optional.of(
          "it gives a row for each reading; aggregate over a window to keep the readings in the cloud");
    }
    String keyUse =
        gather.purpose() == LogicalGather.Purpose.GROUPS
            ? "it groups by, or counts the distinct values of,"
            : "it needs each reading's";
    List<Optional<String>> obstacles = new ArrayList<>();
    gather.keys().forEach(key -> obstacles.add(obstacle(keyUse, key)));
    cloud.trusted().forEach(join -> obstacles.add(obstacle("it joins on", join.condition())));
    residue.forEach(part -> obstacles.add(obstacle("it compares a table or a window with", part)));
    for (Measure measure : gather.measures()) {
      if (measure.kind() != Measure.Kind.TOTAL) {
        obstacles.add(obstacle("it takes the " + measure.kind() + " of", measure.argument()));
      } else if (factors.termsOf(measure.argument()).isEmpty()) {
        obstacles.add(
            obstacle(
                "it sums %s, which no device can send exactly, and so needs"
                    .formatted(scan.text().of(measure.argument())),
                measure.argument()));
      }
    }
    return obstacles.stream().flatMap(Optional::stream).findFirst();
  }

  private Optional<String> obstacle(String use, Expr formula) {
    return secretIn(formula)
        .map(
            field ->
                "%s '%s', which is high, so the cloud may not see which of its values are equal, or their order; make that field low, if the cloud may see this"
                    .formatted(use, field.name()));
  }

  /** A field of the formula by which the cloud may not group readings. */
  private Optional<Field> secretIn(Expr formula) {
    return formula.inputs().stream()
        .filter(place -> scan.sideOf(place) == 0)
        .map(scan::fieldAt)
        .filter(
            field ->
                field.sensitivity() == Sensitivity.HIGH && !scan.stream().isDevice(field.name()))
        .findFirst();
  }

  private GatherSplit summed(RewriteLog.Notes notes) {
    if (masks.fires()) {
      notes.add(MaskedFilters.NAME, "devices send zeros unless " + scan.text().of(masks.mask()));
    }
    List<Expr> groupKeys =
        gather.keys().stream().map(key -> fromKeys(key, GatherSplit.Role.KEY)).toList();
    List<TableJoin> joins =
        cloud.trusted().stream().map(join -> join.with(this::fromKeys)).toList();
    List<Expr> filter = new ArrayList<>(List.of(masks.anyPassed(this::total)));
    residue.forEach(part -> filter.add(fromKeys(part)));
    List<Measure> measures =
        gather.measures().stream()
            .map(
                measure ->
                    measure.with(
                        argument ->
                            measure.kind() == Measure.Kind.TOTAL
                                ? sum(argument, notes)
                                : extreme(measure)))
            .toList();
    Map<Integer, Expr> summands = new TreeMap<>();
    totals.forEach((summand, place) -> summands.put(place, summand));
    List<GatherSplit.Cell> cells =
        Stream.concat(keys.values().stream(), extremes.stream()).toList();
    return new GatherSplit(
        gather,
        cloud,
        null,
        width,
        cells,
        summands,
        joins,
        Expr.allOf(filter),
        groupKeys,
        measures);
  }

  private Expr sum(Expr argument, RewriteLog.Notes notes) {
    List<CommonFactors.Term> terms = factors.termsOf(argument).orElseThrow();
    Expr sum = ZERO;
    for (CommonFactors.Term term : terms) {
      Expr total = total(masks.masked(term.summand()));
      if (!term.factor().equals(ONE)) {
        total =
            Expr.call(Op.MULTIPLY, Expr.call(Op.COALESCE, fromKeys(term.factor()), ZERO), total);
      }
      sum = sum.equals(ZERO) ? total : Expr.call(Op.ADD, sum, total);
    }
    boolean counts = Conditions.indicated(argument).isPresent();
    if (!counts
        && terms.stream()
            .anyMatch(term -> !term.factor().equals(ONE) && !term.summand().equals(ONE))) {
      String parts =
          terms.stream()
              .map(
                  term ->
                      "(%s) * SUM(%s)"
                          .formatted(scan.text().of(term.factor()), scan.text().of(term.summand())))
              .collect(joining(" + "));
      notes.add(CommonFactors.NAME, "SUM(%s) is %s".formatted(scan.text().of(argument), parts));
    }
    return sum;
  }

  private Expr total(Expr summand) {
    if (summand instanceof Expr.Literal) {
      return summand.equals(ONE) ? Expr.input(types.width()) : ZERO;
    }
    return Expr.input(totals.computeIfAbsent(summand, absent -> width++));
  }

  /** A mask hides which readings count, so then the cloud sends every distinct value. */
  private Expr extreme(Measure measure) {
    Expr value = measure.argument();
    if (masks.fires() || !isOnDevice(value) || !isRevealable(value) || !canOrder(value)) {
      return fromKeys(value);
    }
    extremes.add(
        new GatherSplit.Cell(
            width,
            value,
            measure.kind() == Measure.Kind.MIN
                ? GatherSplit.Role.LEAST
                : GatherSplit.Role.GREATEST));
    return Expr.input(width++);
  }

  private Expr fromKeys(Expr formula) {
    return fromKeys(formula, GatherSplit.Role.CARRIED);
  }

  /**
   * The formula over keys of partial sums, which it adds. {@code ofTables} is their role in a
   * table.
   */
  private Expr fromKeys(Expr formula, GatherSplit.Role ofTables) {
    if (formula instanceof Expr.Input input) {
      int side = scan.sideOf(input.place());
      if (side >= 0 && side < cloud.cloudSides()) {
        keys.putIfAbsent(
            formula,
            new GatherSplit.Cell(
                input.place(), formula, side == 0 ? GatherSplit.Role.KEY : ofTables));
      }
      return formula;
    } else if (isOnDevice(formula) && isRevealable(formula)) {
      return Expr.input(
          keys.computeIfAbsent(
                  formula, absent -> new GatherSplit.Cell(width++, formula, GatherSplit.Role.KEY))
              .place());
    }
    return formula.withOperands(operand -> fromKeys(operand, ofTables));
  }

  private boolean isOnDevice(Expr formula) {
    return scan.sidesOf(formula).equals(Set.of(0));
  }

  /** Which values of a + b are equal would tell more of a low a than which of its own are. */
  private boolean isRevealable(Expr formula) {
    Sensitivity sensitivity = scan.sensitivityOf(formula);
    return (formula instanceof Expr.Input || types.of(formula).sendable().isPresent())
        && (sensitivity == Sensitivity.NONE
            || (sensitivity == Sensitivity.LOW && formula.inputs().size() == 1));
  }

  private boolean canOrder(Expr formula) {
    return scan.sensitivityOf(formula) == Sensitivity.NONE
        || CloudChecks.hasRanks(types.of(formula));
  }

  private boolean isSummand(Expr formula) {
    try {
      return isOnDevice(formula) && fits(formula, MAX_SUMMAND_BITS);
    } catch (IllegalArgumentException tooLarge) {
      return false;
    }
  }

  private boolean fits(Expr formula, int bits) {
    return types.of(formula).sendable().orElse(null) instanceof ValueType.Numeric range
        && range.maxUnscaled().bitLength() <= bits;
  }
}

package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.logical.LogicalGather;
import io.secstream.compiler.internal.logical.Scan;
import io.secstream.compiler.internal.typing.Conditions;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.query.TableJoin;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Which of a gather's joins and conditions the cloud takes. It takes the first joins, for as long
 * as they are inner ones on equal values that it may see to be equal.
 *
 * @param cloudKeys for each of the cloud's joins, the pairs of fields that must be equal
 * @param trusted the other joins
 * @param rest the conditions that are neither a key, a check nor part of a trusted join
 */
record JoinSplit(
    List<List<KeyPair>> cloudKeys,
    List<CloudChecks.Unbound> checks,
    List<TableJoin> trusted,
    List<Expr> rest) {
  /** The places of a field of an earlier side, and of one of the table. */
  record KeyPair(int probe, int key) {}

  static JoinSplit of(LogicalGather gather) {
    Scan scan = gather.scan();
    List<Expr> written = new ArrayList<>(List.of(gather.filter()));
    scan.joins().stream()
        .filter(join -> !join.outer())
        .forEach(join -> written.add(join.condition()));
    List<Expr> pool =
        new ArrayList<>(new Conditions(scan.types()).simplified(Expr.allOf(written)).conjuncts());
    List<List<KeyPair>> cloudKeys = new ArrayList<>();
    List<TableJoin> trusted = new ArrayList<>();
    for (int number = 0; number < scan.joins().size(); number++) {
      int side = number + 1;
      TableJoin join = scan.joins().get(number);
      List<Expr> own =
          pool.stream()
              .filter(
                  part ->
                      scan.sidesOf(part).stream().max(Integer::compare).equals(Optional.of(side)))
              .toList();
      List<Expr> keys = own.stream().filter(part -> isCloudKey(part, scan)).toList();
      if (join.outer()) {
        trusted.add(join);
      } else if (keys.isEmpty() || !trusted.isEmpty()) {
        trusted.add(join.with(same -> Expr.allOf(own)));
        pool.removeAll(own);
      } else {
        cloudKeys.add(
            keys.stream()
                .map(key -> new KeyPair(key.inputs().get(0), key.inputs().get(1)))
                .toList());
        pool.removeAll(keys);
      }
    }
    CloudChecks cloud = new CloudChecks(scan, 1 + cloudKeys.size());
    List<CloudChecks.Unbound> checks = new ArrayList<>();
    List<Expr> rest = new ArrayList<>();
    pool.forEach(part -> cloud.of(part).ifPresentOrElse(checks::add, () -> rest.add(part)));
    return new JoinSplit(cloudKeys, checks, trusted, rest);
  }

  /** The reading, and the tables that the cloud joins it with. */
  int cloudSides() {
    return 1 + cloudKeys.size();
  }

  /** A low value must not meet a public one, which would reveal it. */
  private static boolean isCloudKey(Expr condition, Scan scan) {
    if (!(condition instanceof Expr.Call call)
        || call.op() != Op.EQUALS
        || !call.operands().stream()
            .allMatch(operand -> operand instanceof Expr.Input input && input.place() >= Rel.BOUNDS)
        || scan.sidesOf(call).size() != 2) {
      return false;
    }
    Field probe = scan.fieldAt(call.inputs().get(0));
    Field key = scan.fieldAt(call.inputs().get(1));
    return probe.sensitivity() == key.sensitivity()
        && key.sensitivity() != Sensitivity.HIGH
        && Families.widened(ValueType.of(probe), ValueType.of(key)).isPresent();
  }
}

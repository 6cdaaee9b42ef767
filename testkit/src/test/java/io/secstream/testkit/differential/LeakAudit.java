package io.secstream.testkit.differential;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks a plan against the sensitivities that the generator declared, without the compiler. */
final class LeakAudit {
  private static final Set<Scheme> REVEALING =
      Set.of(Scheme.DET, Scheme.ORE, Scheme.SEARCH, Scheme.PLAIN);

  private static final String CANARY_TEXT = "qzx";
  private static final long CANARY_DIGITS = 7391;
  private static final Pattern CANARY = Pattern.compile("qzx|\\b7\\.?3\\.?9\\.?10*\\b");

  private LeakAudit() {}

  /** A literal that is compared with secret fields only, and so must never reach the cloud. */
  static Optional<Value> canaryFor(Domain domain) {
    Field field = domain.field();
    if (field.sensitivity() == Sensitivity.NONE) {
      return Optional.empty();
    }
    return switch (field.type()) {
      case STRING -> Optional.of(new Value.Text(CANARY_TEXT));
      case INT, DECIMAL ->
          Optional.of(
              new Value.Decimal(BigDecimal.valueOf(CANARY_DIGITS, Math.min(3, field.scale()))));
      default -> Optional.empty();
    };
  }

  static boolean holdsCanary(Plan plan) {
    return CANARY.matcher(PlanJson.write(plan)).find();
  }

  static void requireNoLeak(GeneratedApp app, Plan plan) {
    app.streams().forEach(stream -> requireSafeColumns(stream.relation(), plan));
    app.tables().forEach(table -> requireSafeColumns(table.relation(), plan));
    if (!app.options().plaintext()) {
      Plan cloud = plan.forCloud();
      assertThat(PlanJson.write(cloud)).as("the cloud's plan").doesNotContainPattern(CANARY);
      assertThat(cloud.constants()).as("the cloud's constants").isEmpty();
    }
  }

  private static void requireSafeColumns(Relation sheet, Plan plan) {
    DeviceContract contract = plan.contract(sheet.sql());
    Map<String, Sensitivity> declared = new HashMap<>();
    sheet.columns().forEach(c -> declared.put(c.sql(), requireNonNull(c.origin()).sensitivity()));
    for (Column column : contract.columns()) {
      Scheme scheme = column.key().scheme();
      Sensitivity most =
          scheme == Scheme.PLAIN
              ? Sensitivity.NONE
              : REVEALING.contains(scheme) ? Sensitivity.LOW : Sensitivity.HIGH;
      List<String> fields =
          column instanceof Column.Packed packed
              ? packed.slots().stream().map(Slot::field).toList()
              : List.of(((Column.Single) column).field());
      for (String field : fields) {
        assertThat(sensitivityOf(field, contract, declared))
            .as("the sensitivity of %s.%s, which is under %s", sheet.sql(), field, scheme)
            .isLessThanOrEqualTo(most);
      }
    }
  }

  /** What the compiler derives is as sensitive as anything that its formula reads. */
  private static Sensitivity sensitivityOf(
      String field, DeviceContract contract, Map<String, Sensitivity> declared) {
    Sensitivity own = declared.get(field);
    if (own != null) {
      return own;
    }
    List<String> names =
        Stream.concat(contract.fields().stream(), contract.derivation().fields().stream())
            .map(DeviceContract.TypedField::name)
            .toList();
    Expr formula =
        contract.derivation().formulas().get(names.indexOf(field) - contract.fields().size());
    return Collections.max(
        formula.inputs().stream()
            .map(place -> sensitivityOf(names.get(place), contract, declared))
            .toList());
  }
}

package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.rewrite.PackingLayout;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Constant;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The last guard, which shares no reasoning with the planner: it reads only the schemas and the
 * finished plan, and refuses a column that reveals too much or could overflow.
 */
public final class PlanCheck {
  private final StreamSchema schema;

  private final DeviceContract contract;

  private PlanCheck(StreamSchema schema, DeviceContract contract) {
    this.schema = schema;
    this.contract = contract;
  }

  public static void verify(Plan plan, List<StreamSchema> streams) {
    for (StreamSchema schema : streams) {
      DeviceContract contract = plan.contract(schema.name());
      PlanCheck check = new PlanCheck(schema, contract);
      contract.columns().forEach(check::verify);
      plan.history().stream(schema.name()).ifPresent(kept -> kept.fields().forEach(check::verify));
    }
    plan.constants().forEach(constant -> verify(constant, plan));
  }

  private static void verify(Constant constant, Plan plan) {
    Column column = plan.contract(constant.stream()).columns().get(constant.column());
    boolean fits =
        column instanceof Column.Packed packed
            ? packed.slots().stream()
                .allMatch(
                    slot ->
                        slot.content() == Slot.Content.PRESENCE
                            || slot.range().holds(constant.value()))
            : switch (column.key().scheme()) {
              case DET, ORE, PLAIN -> ((Column.Single) column).holds(constant.value());
              case ELGAMAL, SMHE -> constant.value() instanceof Value.Decimal;
              case SEARCH ->
                  constant.value() instanceof Value.Text || constant.value() instanceof Value.Null;
              default -> false;
            };
    if (!fits
        || plan.constants().stream().filter(other -> other.id().equals(constant.id())).count()
            > 1) {
      throw refusal(
          constant.stream(), "the " + constant + " is there twice, or does not fit its column");
    }
  }

  private void verify(Column column) {
    Scheme scheme = column.key().scheme();
    if (column instanceof Column.Single single) {
      requireAllowed(scheme, single.field());
      return;
    }
    Column.Packed packed = (Column.Packed) column;
    for (Slot slot : packed.slots()) {
      requireAllowed(scheme, slot.field());
      if (slot.content() == Slot.Content.VALUE && !holdsField(slot)) {
        throw refusal("the slot of '" + slot.field() + "' cannot hold all of its values");
      }
    }
    if (scheme.isAdditive() && packed.totalBits() > PackingLayout.capacityBits(scheme)) {
      throw refusal(
          "sums under the %s need %d bits, but a ciphertext holds %d"
              .formatted(column.key(), packed.totalBits(), PackingLayout.capacityBits(scheme)));
    }
  }

  private void verify(HistoryPlan.Stored stored) {
    String name = stored.field();
    if (stored.index() != HistoryPlan.Index.NONE && sensitivityOf(name) == Sensitivity.HIGH) {
      throw refusal("'" + name + "' is high, but an index would reveal which values are equal");
    }
    if (!(contract.columns().get(stored.column()) instanceof Column.Single single
        && single.field().equals(name))) {
      throw refusal("history would keep another column for '" + name + "'");
    }
  }

  private void requireAllowed(Scheme scheme, String name) {
    Sensitivity sensitivity = sensitivityOf(name);
    boolean allowed =
        switch (scheme) {
          case PAILLIER,
              PAILLIER_3072,
              PAILLIER_SUBGROUP,
              SAHE,
              EC_ELGAMAL,
              ELGAMAL,
              SMHE,
              RANDOM ->
              true;
          case DET, ORE, SEARCH -> sensitivity != Sensitivity.HIGH;
          case PLAIN, PANE -> sensitivity == Sensitivity.NONE;
        };
    if (!allowed) {
      throw refusal(
          "'%s' is %s, but %s would reveal %s"
              .formatted(
                  name,
                  sensitivity.name().toLowerCase(Locale.ROOT),
                  scheme.label(),
                  scheme.leakage()));
    }
  }

  private boolean holdsField(Slot slot) {
    ValueType.Numeric room = slot.range();
    if (!(field(slot.field()).map(ValueType::of).orElseGet(() -> contract.typeOf(slot.field()))
            instanceof ValueType.Numeric own)
        || own.scale() > room.scale()) {
      return false;
    }
    BigInteger factor = BigInteger.TEN.pow(room.scale() - own.scale());
    return own.minUnscaled().multiply(factor).compareTo(room.minUnscaled()) >= 0
        && own.maxUnscaled().multiply(factor).compareTo(room.maxUnscaled()) <= 0;
  }

  /** What the compiler derives is as sensitive as anything that it is made of. */
  private Sensitivity sensitivityOf(String name) {
    return field(name)
        .map(Field::sensitivity)
        .or(
            () ->
                contract.sourcesOf(name).stream()
                    .flatMap(source -> field(source).stream())
                    .map(Field::sensitivity)
                    .max(Comparator.naturalOrder()))
        .orElseThrow(() -> refusal("a column holds the unknown field '" + name + "'"));
  }

  private Optional<Field> field(String name) {
    return schema.fields().stream().filter(field -> field.name().equals(name)).findFirst();
  }

  private InvalidAppException refusal(String problem) {
    return refusal(schema.name(), problem);
  }

  private static InvalidAppException refusal(String stream, String problem) {
    return new InvalidAppException(
        "stream '" + stream + "'",
        "the plan is unsafe: " + problem + "; this is a fault of SecStream, please report it");
  }
}

package io.secstream.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.expr.Op;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.Contract;
import io.secstream.schema.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DerivedFieldsTest {
  private static final ValueType.Numeric SMALL =
      new ValueType.Numeric(1, BigInteger.valueOf(-100), BigInteger.valueOf(100));

  @Test
  void aDerivedValueIsRoundedOnceAndRefusedOutsideItsRange() {
    DeviceContract contract = dividingBy(3, "salt");

    assertThat(contract.derive(reading(contract, -2)).get(2))
        .isEqualTo(Value.from(new BigDecimal("-0.7")));
    assertThatThrownBy(() -> contract.accept(reading(contract, 31)))
        .hasMessage("share: 10.3 is outside the range -10 to 10");
    assertThatThrownBy(() -> contract.inFieldOrder(Map.of("share", 1)))
        .hasMessageContaining("derived");
  }

  @Test
  void formulasReachTheDeviceButNotTheCloud() {
    DeviceContract contract = dividingBy(987_654, "pepper");
    Plan plan =
        new Plan(
            "app",
            ZoneOffset.UTC,
            List.of(new Source(contract, Duration.ZERO, Duration.ZERO)),
            List.of(),
            List.of(),
            List.of());

    assertThat(Contracts.fromWire(Contracts.toWire(contract))).isEqualTo(contract);
    assertThat(PlanJson.read(PlanJson.write(plan))).isEqualTo(plan);
    assertThat(PlanJson.write(plan)).contains("987654", "pepper");
    assertThat(PlanJson.write(plan.forCloud())).doesNotContain("987654", "pepper");
    assertThat(Contracts.id(contract.forCloud())).isEqualTo(Contracts.id(contract));
  }

  @Test
  void theIdChangesWithALiteralAndCannotBeGuessedWithoutTheSalt() {
    assertThat(
            Stream.of(dividingBy(3, "salt"), dividingBy(4, "salt"), dividingBy(3, "other"))
                .map(Contracts::id))
        .doesNotHaveDuplicates();
  }

  @Test
  void aContractWhoseFormulaWasAlteredIsRefused() {
    Contract.Builder wire = Contracts.toWire(dividingBy(3, "salt")).toBuilder();
    Contract otherLiteral =
        wire.clone().setFormulas(Contracts.toWire(dividingBy(4, "salt")).getFormulas()).build();
    wire.getFormulasBuilder().getFormulasBuilder(0).removeSteps(0);

    assertThatThrownBy(() -> Contracts.fromWire(otherLiteral))
        .hasMessageContaining("does not match its id");
    assertThatThrownBy(() -> Contracts.fromWire(wire.build()))
        .hasMessageContaining("a step that cannot be taken");
  }

  private static List<Value> reading(DeviceContract contract, int n) {
    return contract.inFieldOrder(Map.of("ts", Instant.EPOCH, "n", n));
  }

  private static DeviceContract dividingBy(int divisor, String salt) {
    return new DeviceContract(
        "readings",
        Topic.stream("app", "readings", 1),
        List.of(
            new DeviceContract.TypedField("ts", new ValueType.Temporal(0)),
            new DeviceContract.TypedField("n", ValueType.of(Field.integer("n")))),
        null,
        "ts",
        Duration.ofHours(1),
        List.of(new Column.Single(Billing.CARRY_KEY, "share", SMALL)),
        false,
        Contracts.derivation(
            List.of(new DeviceContract.TypedField("share", SMALL)),
            List.of(Expr.call(Op.DIVIDE, Expr.input(1), Expr.literal(divisor))),
            salt));
  }
}

package io.secstream.testkit;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.COMPARE;
import static io.secstream.api.Operation.EQUALS;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.keymanager.internal.KeyManager;
import io.secstream.keymanager.internal.KeySet;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** C3P0's two invariants, from an app's text to the keys that come out of the key manager. */
class KeyInvariantsTest {
  /** Only its declarations matter here. */
  @EncOperations(
      field = {"drawn", "fed_in"},
      value = ADD)
  @EncOperations(field = "heat", value = ADD)
  @EncOperations(
      field = {"low_mark", "high_mark"},
      value = {COMPARE, EQUALS})
  @EncOperations(field = "grade", value = COMPARE)
  public static final class Declared extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("net");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.subtract(reading.field("drawn"), reading.field("fed_in")));
    }
  }

  private static final Plan PLAN =
      TopologyCompiler.compile(topology(), CompileOptions.defaults().withAdditive(Scheme.SAHE))
          .plan();

  private final KeyManager manager = new KeyManager(PLAN);
  private final KeySet north = manager.newEpoch("north");

  @Test
  void i1FieldsThatMeetInAnOperationShareItsKey() {
    assertThat(keyOf("readings", "drawn", Scheme.SAHE))
        .isEqualTo(keyOf("readings", "fed_in", Scheme.SAHE));
    assertThat(keyOf("readings", "low_mark", Scheme.ORE))
        .isEqualTo(keyOf("readings", "high_mark", Scheme.ORE));
    assertThat(keyOf("readings", "street", Scheme.DET))
        .isEqualTo(keyOf("streets", "name", Scheme.DET));
  }

  @Test
  void i2AnotherFamilyOrAnotherKindOfOperationHasAnotherKey() {
    assertThat(
            List.of(
                keyOf("readings", "drawn", Scheme.SAHE),
                keyOf("readings", "heat", Scheme.SAHE),
                keyOf("readings", "low_mark", Scheme.ORE),
                keyOf("readings", "low_mark", Scheme.DET),
                keyOf("readings", "grade", Scheme.ORE),
                keyOf("readings", "street", Scheme.DET),
                keyOf("readings", "tariff", Scheme.DET)))
        .extracting(key -> HexFormat.of().formatHex(key.reveal(), 0, 16))
        .doesNotHaveDuplicates();
  }

  @Test
  void noKeyIsSharedBetweenGroupsOrEpochs() {
    manager.newEpoch("south");
    manager.newEpoch("north");

    assertThat(
            manager.forTrustedTier().keySets().stream()
                .flatMap(keys -> keys.material().values().stream()))
        .hasSizeGreaterThan(20)
        .doesNotHaveDuplicates();
  }

  private SecretBytes keyOf(String sheet, String field, Scheme scheme) {
    Column column =
        PLAN.contract(sheet).columns().stream()
            .filter(each -> each.key().scheme() == scheme)
            .filter(
                each ->
                    each instanceof Column.Single single
                        ? single.field().equals(field)
                        : ((Column.Packed) each)
                            .slots().stream().anyMatch(slot -> slot.field().equals(field)))
            .findFirst()
            .orElseThrow(() -> new AssertionError(field + " is not under " + scheme));
    return manager.forTrustedTier().keySet(north.id()).orElseThrow().get(column.key());
  }

  private static SecTopology topology() {
    StreamSchema.Builder readings =
        StreamSchema.builder("readings")
            .device(Field.string("meter"))
            .time(Field.timestamp("ts"))
            .lateness(Duration.ZERO);
    Stream.of("drawn", "fed_in", "heat")
        .forEach(name -> readings.field(Field.decimal(name, 0).withRange(0, 100)));
    Stream.of("low_mark", "high_mark", "grade")
        .forEach(
            name ->
                readings.field(
                    Field.decimal(name, 0).withRange(0, 100).withSensitivity(Sensitivity.LOW)));
    Stream.of("street", "tariff")
        .forEach(name -> readings.field(Field.string(name).withSensitivity(Sensitivity.LOW)));
    return SecTopology.builder("invariants").stream(readings.build())
        .table(
            TableSchema.builder("streets")
                .field(Field.string("name").withSensitivity(Sensitivity.LOW))
                .build())
        .vertex("declared", Declared.class, Grouping.shuffle("readings"))
        .query(
            "counted",
            """
            SELECT r.tariff, COUNT(*) AS n
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR)) AS r
            JOIN streets AS s ON r.street = s.name
            GROUP BY r.window_start, r.window_end, r.tariff
            """)
        .build();
  }
}

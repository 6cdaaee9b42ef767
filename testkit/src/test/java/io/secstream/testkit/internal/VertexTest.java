package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.drive;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.vertex;
import static io.secstream.testkit.internal.Apps.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.Context;
import io.secstream.api.Grouping;
import io.secstream.api.SecCombiner;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Sensitivity;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VertexTest {
  private static final Grouping BY_METER = Grouping.fields(STREAM, "meter");

  /** By device a vertex runs in the cloud; over all readings, in the trusted tier. */
  private static PlanDriver in(Tier tier, Class<? extends SecVertex> type) {
    PlanDriver driver =
        drive(vertex(meters(), type, tier == Tier.CLOUD ? BY_METER : Grouping.global(STREAM)));
    assertThat(driver.plan().stagesIn(tier).get(0).operators())
        .singleElement()
        .isInstanceOf(Operator.RunVertex.class);
    return driver;
  }

  private static List<String> rowsFor(PlanDriver driver, Number... values) {
    for (Number value : values) {
      driver.publish(STREAM, reading("a", 0, value));
    }
    return driver.rows("v");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CLOUD", "TRUSTED"})
  void addSkipsNullAndIsNullOnlyIfAllTermsAre(Tier tier) {
    assertThat(rowsFor(in(tier, Vertices.RunningTotal.class), null, null, 10, null, -99.5))
        .containsExactly("", "", "10.00", "10.00", "-89.50");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CLOUD", "TRUSTED"})
  void subtractReadsNullAsZeroAndEqualValuesGiveZero(Tier tier) {
    assertThat(rowsFor(in(tier, Vertices.Step.class), 5, 5, -100, 100, null))
        .containsExactly("5.00", "0.00", "-105.00", "200.00", "-100.00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CLOUD", "TRUSTED"})
  void equalsTellsNullFromEmptyStateAndFromText(Tier tier) {
    PlanDriver driver = in(tier, Vertices.Moves.class);
    for (String street : Arrays.asList(null, null, "Elm", "Elm", "elm", null)) {
      driver.publish(STREAM, with(reading("a", 0, 1), "street", street));
    }
    assertThat(driver.rows("v")).containsExactly("", "Elm", "elm", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CLOUD", "TRUSTED"})
  void fieldsNamedTogetherAddAcrossScales(Tier tier) {
    PlanDriver driver = in(tier, Vertices.Difference.class);
    driver.publish(STREAM, with(reading("a", 0, 2.25), "pulses", 10));
    assertThat(driver.rows("v")).containsExactly("-6.75");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CLOUD", "TRUSTED"})
  void anUndeclaredOperationNamesTheFieldTheLineAndTheAnnotation(Tier tier) {
    assertThatThrownBy(() -> rowsFor(in(tier, Vertices.Undeclared.class), 1))
        .hasMessageStartingWith("vertex 'v' failed at Vertices.java:")
        .hasMessageEndingWith("add @EncOperations(field = \"kw\", value = ADD)");
    assertThatThrownBy(() -> rowsFor(in(tier, Vertices.AcrossFamilies.class), 1))
        .hasMessageContaining("@EncOperations(field = {\"kw\", \"pulses\"}, value = ADD)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CLOUD", "TRUSTED"})
  void aPeriodicTimerFollowsTheWatermarkAndStopsAtTheEnd(Tier tier) {
    PlanDriver driver = in(tier, Vertices.Heartbeat.class);
    driver.publish(STREAM, with(reading("a", 0, 1), "ts", at(0).plusSeconds(42)));
    driver.watermark(at(2));
    assertThat(driver.rows("v"))
        .containsExactly(at(0).toString(), at(1).toString(), at(2).toString());
    driver.end();
    assertThat(driver.rows("v")).hasSize(4);
  }

  @Test
  void aSumGoesOnInFurtherCiphertextsAndIsRefusedWhenThoseAreFull() {
    PlanDriver driver = in(Tier.CLOUD, Vertices.Doubling.class);
    Number[] values = new Number[16];
    Arrays.fill(values, -100);

    assertThat(rowsFor(driver, values))
        .startsWith("-461168601842738790400.00")
        .endsWith("-7378697629483820646400.00");
    assertThatThrownBy(() -> rowsFor(driver, 1)).hasMessageContaining("could overflow");
  }

  @ParameterizedTest
  @ValueSource(strings = {"NONE", "LOW", "HIGH"})
  void eachDeviceHasItsOwnStateWhateverItsSensitivity(Sensitivity meter) {
    PlanDriver driver =
        drive(
            vertex(
                meters(meter, Sensitivity.HIGH, Sensitivity.HIGH),
                Vertices.RunningTotal.class,
                BY_METER));
    for (int round = 0; round < 2; round++) {
      driver.publish(STREAM, reading("a", 0, 1));
      driver.publish(STREAM, reading("b", 0, 10));
    }
    assertThat(driver.rows("v")).containsExactlyInAnyOrder("1.00", "2.00", "10.00", "20.00");
  }

  @Test
  void aDevicesStateFollowsItToNewKeys() {
    PlanDriver driver = in(Tier.CLOUD, Vertices.RunningTotal.class);
    assertThat(rowsFor(driver, 1)).containsExactly("1.00");
    driver.rotate(0);
    assertThat(rowsFor(driver, 2)).containsExactly("1.00", "3.00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CLOUD", "TRUSTED"})
  void subkeysListsEachNextSubkeyOnceAcrossRestartsAndNewKeys(Tier tier) {
    PlanDriver driver = in(tier, Vertices.StreetsByMinute.class);
    driver.publish(STREAM, with(reading("a", 0, 1), "street", "Elm"));
    driver.publish(STREAM, with(reading("a", 1, 2), "street", "Elm"));
    driver.retire(driver.rotate(0));
    driver.publish(STREAM, with(reading("a", 1, 4), "street", "Elm"));
    driver.publish(STREAM, with(reading("a", 1, 8), "street", null));
    driver.watermark(at(10));
    assertThat(driver.rows("v"))
        .containsExactlyInAnyOrder(
            "Elm," + at(0) + ",1.00", "Elm," + at(1) + ",6.00", "," + at(1) + ",8.00");

    driver.publish(STREAM, with(reading("a", 10, 16), "street", "Oak"));
    driver.end();
    assertThat(driver.rows("v")).hasSize(4).endsWith("Oak," + at(10) + ",16.00");
  }

  @Test
  void theCloudRefusesArithmeticOnASecretThatWasListed() {
    SecTopology app =
        vertex(
            meters(Sensitivity.LOW, Sensitivity.LOW, Sensitivity.LOW),
            Vertices.AddsToSubkeys.class,
            BY_METER);
    assertThatThrownBy(() -> rowsFor(drive(app), 1))
        .hasMessageContaining("'kw' came from Context.subkeys");
  }

  @Test
  void aShuffledVertexIsRefusedState() {
    PlanDriver driver =
        drive(vertex(meters(), Vertices.RunningTotal.class, Grouping.shuffle(STREAM)));
    assertThatThrownBy(() -> rowsFor(driver, 1)).hasMessageContaining("use Grouping.fields");
  }

  @Test
  void aCombinerMergesPartitionsGroupsAndEpochsAsSoonAsTheTimerIsDue() {
    SecTopology app =
        vertex(meters(), Vertices.CombinedQuarterly.class, Grouping.fields(STREAM, "street"));
    PlanDriver driver = new PlanDriver(app, CompileOptions.defaults().withPartitions(3), 2, 5);
    for (int i = 0; i < 12; i++) {
      driver.publish(STREAM, reading("meter-" + i, i, i));
      if (i == 6) {
        driver.rotate(1);
      }
    }
    driver.watermark(at(15));
    assertThat(driver.rows("v")).containsExactly("2024-05-01T10:15:00Z,Elm Row,12,66.00");
    assertThat(driver.results("v").get(0).revision()).isZero();
  }

  @Test
  void aCombinersKeyThatIsAFractionComesOutAsADecimal() {
    PlanDriver driver = drive(vertex(meters(), CountByAThird.class, Grouping.global(STREAM)));
    driver.publish(STREAM, reading("a", 0, 1));
    driver.publish(STREAM, reading("b", 0, 1));
    driver.end();

    assertThat(driver.rows("v")).containsExactly("0.333333333,2");
    assertThat(driver.results("v").get(0).key()).singleElement().isInstanceOf(Value.Decimal.class);
  }

  static final class CountByAThird extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("third", "n");
    }

    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(15);
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      SecField one = SecOper.add(context.state("empty").get(), 1);
      context.emit(SecOper.divide(one, 3), one);
    }

    @Override
    public Optional<SecCombiner> combiner() {
      return Optional.of(
          new SecCombiner() {
            @Override
            public List<String> keyFields() {
              return List.of("third");
            }

            @Override
            public SecTuple combine(SecTuple left, SecTuple right) {
              return left.with("n", SecOper.add(left.field("n"), right.field("n")));
            }
          });
    }
  }
}

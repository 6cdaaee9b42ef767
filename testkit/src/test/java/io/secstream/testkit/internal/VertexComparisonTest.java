package io.secstream.testkit.internal;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.COMPARE;
import static io.secstream.api.Operation.EQUALS;
import static io.secstream.api.Operation.MATCH;
import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.altered;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.readingOf;
import static io.secstream.testkit.internal.Apps.vertex;
import static io.secstream.testkit.internal.Apps.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class VertexComparisonTest {
  private static final Field LIMIT =
      Field.decimal("limit", 3).withRange(-500, 500).withSensitivity(Sensitivity.LOW);
  private static final Field WORD = Field.string("word").withSensitivity(Sensitivity.LOW);

  @EncOperations(
      field = {"kw", "limit"},
      value = COMPARE)
  static final class AgainstLimit extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("kw", "order");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(
          reading.field("kw"), SecOper.compare(reading.field("kw"), context.constant("limit")));
    }
  }

  /** The greatest of the day's readings and of the initial value. */
  @EncOperations(
      field = {"kw", "limit"},
      value = COMPARE)
  static final class Peak extends Vertices.OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      State peak = context.state("limit");
      peak.set(
          SecOper.compare(reading.field("kw"), peak.get()) > 0 ? reading.field("kw") : peak.get());
      context.setTimer(at(24 * 60));
    }

    @Override
    public void onTimer(Context context) {
      SecField peak = context.state("limit").get();
      context.emit(peak);
      context.emit(SecOper.compare(peak, context.constant("limit")));
    }
  }

  @EncOperations(
      field = {"tags", "word"},
      value = MATCH)
  @EncOperations(
      field = {"street", "word"},
      value = EQUALS)
  static final class Tagged extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("tags", "matches", "equals");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      State previous = context.state("previous");
      SecField word = context.constant("word");
      context.emit(
          previous.get(),
          SecOper.match(previous.get(), word),
          SecOper.equals(reading.field("street"), word));
      previous.set(reading.field("tags"));
    }
  }

  @EncOperations(
      field = "kw",
      value = {ADD, COMPARE})
  static final class AboveFive extends Vertices.OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.compare(reading.field("kw"), 5));
    }
  }

  @EncOperations(
      field = "kw",
      value = {ADD, COMPARE})
  static final class TotalAboveReading extends Vertices.OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.compare(SecOper.add(reading.field("kw"), 1), reading.field("kw")));
    }
  }

  @EncOperations(
      field = "street",
      value = {EQUALS, MATCH})
  static final class PlainWords extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("equals", "matches");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(
          SecOper.equals(reading.field("street"), "Elm Row"),
          SecOper.match(reading.field("street"), "Row"));
    }
  }

  private static StreamSchema.Builder withKw(Sensitivity kw) {
    return meters(Sensitivity.LOW, Sensitivity.LOW, kw);
  }

  private static List<String> rowsFor(PlanDriver driver, Number... values) {
    for (Number value : values) {
      driver.publish(STREAM, reading("a", 0, value));
    }
    return driver.rows("v");
  }

  private static List<String> numbers(List<String> rows) {
    return rows.stream().map(row -> row.replaceAll("(\\.\\d\\d)0\\b", "$1")).toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"PAILLIER", "PLAINTEXT", "TRUSTED"})
  void aLowNumberComparesWithAConstantAndNullComesFirst(Mode mode) {
    PlanDriver driver =
        mode.drive(
            vertex(
                withKw(Sensitivity.LOW),
                AgainstLimit.class,
                mode.grouping().withConstant(LIMIT, 0)),
            1);

    assertThat(numbers(rowsFor(driver, null, -100, -1.1, -0.0, 0.0, 0.5)))
        .containsExactly(",-1", "-100.00,-1", "-1.10,-1", "0.00,0", "0.00,0", "0.50,1");
  }

  @Test
  void eachKeySetGetsTheConstantAndTheCloudsPlanDoesNot() {
    BigDecimal secret = new BigDecimal("41.999");
    PlanDriver driver =
        Mode.PAILLIER.drive(
            vertex(
                withKw(Sensitivity.LOW),
                AgainstLimit.class,
                Grouping.shuffle(STREAM).withConstant(LIMIT, secret)),
            1);
    for (int epoch = 0; epoch < 2; epoch++) {
      driver.publish(STREAM, reading("a", 0, 42));
      driver.publish(STREAM, reading("b", 0, 41.99));
      driver.rotate(0);
      driver.rotate(1);
    }

    assertThat(driver.rows("v"))
        .containsExactlyInAnyOrder("42.00,1", "42.00,1", "41.99,-1", "41.99,-1");
    assertThat(driver.tally().getKeySetsList()).hasSize(4);
    assertThat(PlanJson.write(driver.plan())).contains("41.999");
    assertThat(PlanJson.read(PlanJson.write(driver.plan()))).isEqualTo(driver.plan());
    assertThat(PlanJson.write(driver.plan().forCloud())).doesNotContain("41.999", "41999");
  }

  @ParameterizedTest
  @EnumSource(names = {"PAILLIER", "PLAINTEXT", "TRUSTED"})
  void stateStartsAtItsInitialValueAndATimerHasTheConstantsToo(Mode mode) {
    for (int highest : List.of(3, 30)) {
      PlanDriver driver =
          mode.drive(
              vertex(
                  withKw(Sensitivity.LOW), Peak.class, mode.grouping().withInitialValue(LIMIT, 7)),
              highest);
      rowsFor(driver, 1, highest, null, 2);
      driver.end();

      assertThat(numbers(driver.rows("v")))
          .isEqualTo(highest == 3 ? List.of("7.00", "0") : List.of("30.00", "1"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PAILLIER", "PLAINTEXT", "TRUSTED"})
  void aLowTextMatchesAndEqualsAConstantAlsoFromState(Mode mode) {
    StreamSchema.Builder stream =
        meters().field(Field.string("tags").withDelimiter(";").withSensitivity(Sensitivity.LOW));
    PlanDriver driver =
        mode.drive(vertex(stream, Tagged.class, mode.grouping().withConstant(WORD, "Elm Row")), 1);
    for (String tags : Arrays.asList("a;Elm Row", "Elm;Row", null, "Elm Row")) {
      driver.publish(STREAM, with(with(reading("a", 0, 1), "tags", tags), "street", tags));
      driver.rows("v");
    }

    assertThat(driver.rows("v"))
        .containsExactly(
            ",false,false", "a;Elm Row,true,false", "Elm;Row,false,false", ",false,true");
  }

  @Test
  void aValueUnderAnotherKeyIsSetAsideAndStopsNothing() {
    PlanDriver driver =
        Mode.PAILLIER.drive(
            vertex(
                withKw(Sensitivity.LOW),
                AgainstLimit.class,
                Grouping.shuffle(STREAM).withConstant(LIMIT, 0)),
            1);
    ByteString foreign = readingOf(driver.encrypt(STREAM, reading("b", 0, 1))).getColumns(0);
    driver.send(
        altered(
            driver,
            driver.encrypt(STREAM, reading("a", 0, 1)),
            sent -> sent.setColumns(0, foreign)));

    assertThat(rowsFor(driver, 2)).containsExactly("2.00,1");
    assertThat(driver.setAside()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(classes = {AboveFive.class, TotalAboveReading.class})
  void whatTheCloudCannotCompareIsRefusedWithAMendThatWorks(Class<? extends SecVertex> type) {
    Grouping each = Grouping.shuffle(STREAM);

    assertThatThrownBy(
            () -> rowsFor(Mode.PAILLIER.drive(vertex(withKw(Sensitivity.LOW), type, each), 1), 6))
        .hasMessageContaining("make 'kw' high");
    assertThat(rowsFor(Mode.TRUSTED.drive(vertex(withKw(Sensitivity.HIGH), type, each), 1), 6))
        .containsExactly("1");
    assertThat(rowsFor(Mode.PAILLIER.drive(vertex(withKw(Sensitivity.NONE), type, each), 1), 6))
        .containsExactly("1");
  }

  @Test
  void aPublicTextTakesPlainOperandsInTheCloud() {
    StreamSchema.Builder stream = meters(Sensitivity.LOW, Sensitivity.NONE, Sensitivity.HIGH);

    assertThat(
            rowsFor(
                Mode.PAILLIER.drive(vertex(stream, PlainWords.class, Grouping.shuffle(STREAM)), 1),
                1))
        .containsExactly("true,true");
  }
}

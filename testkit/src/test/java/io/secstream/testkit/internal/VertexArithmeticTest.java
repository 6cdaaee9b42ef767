package io.secstream.testkit.internal;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.MULTIPLY;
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
import io.secstream.api.SecCombiner;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.device.internal.Outgoing;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VertexArithmeticTest {
  private static final BigDecimal NINE_TENTHS = new BigDecimal("0.9");

  @EncOperations(field = "kw", value = ADD)
  static final class Decayed extends Vertices.OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      SecField value = reading.field("kw");
      for (int i = 0; i < 100; i++) {
        value = SecOper.multiply(value, NINE_TENTHS);
      }
      context.emit(value);
    }
  }

  @EncOperations(field = "kw", value = ADD)
  static final class Smoothed extends Vertices.OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      State level = context.state("level");
      level.set(SecOper.add(SecOper.multiply(level.get(), NINE_TENTHS), reading.field("kw")));
      context.setTimer(at(24 * 60));
    }

    @Override
    public void onTimer(Context context) {
      context.emit(context.state("level").get());
    }
  }

  @EncOperations(field = "kw", value = ADD)
  static final class Cancelled extends Vertices.OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      SecField kw = reading.field("kw");
      context.emit(SecOper.add(kw, SecOper.negate(kw)));
      context.emit(SecOper.multiply(kw, 0));
      context.emit(SecOper.multiply(SecOper.divide(kw, 3), 3));
    }
  }

  @EncOperations(
      field = {"kw", "pulses"},
      value = MULTIPLY)
  static final class Ratios extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("product", "quotient");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(
          SecOper.multiply(reading.field("kw"), reading.field("pulses")),
          SecOper.divide(reading.field("kw"), reading.field("pulses")));
    }
  }

  @EncOperations(field = "pulses", value = MULTIPLY)
  static final class RunningProduct extends Vertices.OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      State product = context.state("product");
      SecField pulses = reading.field("pulses");
      product.set(product.isEmpty() ? pulses : SecOper.multiply(product.get(), pulses));
      context.emit(product.get());
    }
  }

  @EncOperations(field = "kw", value = ADD)
  static class Square extends Vertices.OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.power(SecOper.add(reading.field("kw"), reading.field("kw")), 2));
    }
  }

  @EncOperations(
      field = "kw",
      value = {ADD, MULTIPLY})
  static final class DeclaredSquare extends Square {}

  /** Adds up a third of each reading. */
  @EncOperations(field = "kw", value = ADD)
  static final class Thirds extends Vertices.OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.divide(reading.field("kw"), 3));
    }

    @Override
    public Optional<SecCombiner> combiner() {
      return Optional.of(
          new SecCombiner() {
            @Override
            public List<String> keyFields() {
              return List.of();
            }

            @Override
            public SecTuple combine(SecTuple left, SecTuple right) {
              return left.with("value", SecOper.add(left.field("value"), right.field("value")));
            }
          });
    }
  }

  private static PlanDriver drive(Mode mode, Class<? extends SecVertex> type, Number... values) {
    PlanDriver driver = mode.drive(vertex(meters(), type, mode.grouping()), 3);
    for (Number value : values) {
      driver.publish(STREAM, reading("a", 0, value));
    }
    return driver;
  }

  @ParameterizedTest
  @EnumSource
  void multiplyingByNineTenthsAHundredTimesIsExact(Mode mode) {
    assertThat(drive(mode, Decayed.class, -99.99).rows("v"))
        .containsExactly(new BigDecimal("-99.99").multiply(NINE_TENTHS.pow(100)).toPlainString());
  }

  @ParameterizedTest
  @EnumSource(names = {"PAILLIER", "SAHE", "TRUSTED"})
  void aDecayingStateIsExactAndThenRefusedByName(Mode mode) {
    PlanDriver driver =
        drive(mode, Smoothed.class, Collections.nCopies(100, -100).toArray(Number[]::new));
    driver.end();
    BigDecimal geometricSum =
        NINE_TENTHS.pow(100).subtract(BigDecimal.ONE).multiply(BigDecimal.valueOf(1000));

    assertThat(new BigDecimal(driver.rows("v").get(0))).isEqualByComparingTo(geometricSum);
    assertThatThrownBy(
            () ->
                drive(mode, Smoothed.class, Collections.nCopies(700, 1).toArray(Number[]::new))
                    .rows("v"))
        .hasMessageStartingWith("vertex 'v' failed at VertexArithmeticTest.java:")
        .hasMessageEndingWith("emit it and start a new one");
  }

  @ParameterizedTest
  @EnumSource
  void termsThatCancelGiveZeroAndOnlyNullGivesNull(Mode mode) {
    assertThat(drive(mode, Cancelled.class, 1.01, null).rows("v"))
        .containsExactly("0.00", "0.00", "1.01", "", "", "");
  }

  @ParameterizedTest
  @EnumSource(names = "EC_ELGAMAL", mode = EnumSource.Mode.EXCLUDE)
  void secretsMultiplyAndDivideWithZeroSignsAndNull(Mode mode) {
    PlanDriver driver = drive(mode, Ratios.class);
    Number[][] cases = {
      {7, 2}, {-2, -3}, {-0.01, 3}, {0, 5}, {5, 0}, {null, 2}, {2, null}, {100, Long.MIN_VALUE}
    };
    for (Number[] pair : cases) {
      driver.publish(STREAM, with(reading("a", 0, pair[0]), "pulses", pair[1]));
    }

    assertThat(driver.rows("v"))
        .map(row -> row.replaceAll("(,-?\\d+\\.\\d*?)0+$", "$1").replaceAll(",0\\.$", ",0"))
        .startsWith(
            "14.00,3.5", "6.00,0.666666667", "-0.03,-0.00333333333", "0.00,0", "0.00,", ",", ",")
        .last()
        .asString()
        .startsWith("-922337203685477580800.00,-0.0000000000000000108420217");
  }

  @ParameterizedTest
  @EnumSource(names = {"PAILLIER", "SAHE"})
  void aProductIsExactToItsBoundAndThenRefusedByName(Mode mode) {
    PlanDriver driver = drive(mode, RunningProduct.class);
    for (int i = 0; i < 30; i++) {
      driver.publish(STREAM, with(reading("a", 0, 0), "pulses", Long.MIN_VALUE));
    }
    assertThat(driver.rows("v")).endsWith(BigInteger.valueOf(Long.MIN_VALUE).pow(30).toString());

    driver.publish(STREAM, with(reading("a", 0, 0), "pulses", 1));
    assertThatThrownBy(() -> driver.rows("v")).hasMessageContaining("a product could overflow");
  }

  @ParameterizedTest
  @EnumSource(names = {"PAILLIER", "TRUSTED"})
  void aPowerOfASumNamesTheAnnotationToAdd(Mode mode) {
    assertThatThrownBy(() -> drive(mode, Square.class, 1).rows("v"))
        .hasMessageEndingWith("add @EncOperations(field = \"kw\", value = MULTIPLY)");
  }

  @Test
  void withThatAnnotationTheTrustedTierRunsItAndExplainSaysToSplitIt() {
    SecTopology app = vertex(meters(), DeclaredSquare.class, Grouping.shuffle(STREAM));
    PlanDriver driver = Mode.TRUSTED.drive(app, 1);
    driver.publish(STREAM, reading("a", 0, -1.5));

    assertThat(driver.rows("v")).containsExactly("9.0000");
    assertThat(TopologyCompiler.compile(app, CompileOptions.defaults()).explanation().toJson())
        .contains("split it into two vertices");
  }

  @Test
  void aCombinerMergesQuotientsBeforeTheyAreRounded() {
    PlanDriver driver = drive(Mode.PAILLIER, Thirds.class, 1, 1, 1, 1);
    driver.end();

    assertThat(driver.rows("v")).containsExactly("1.333333333");
  }

  @ParameterizedTest
  @EnumSource(names = {"PAILLIER", "SAHE"})
  void aCutOffFactorIsSetAsideAndADamagedOneFailsItsOwnRow(Mode mode) {
    PlanDriver driver = drive(mode, Ratios.class);
    Outgoing good = driver.encrypt(STREAM, with(reading("a", 0, 2), "pulses", 4));
    ByteString factor = readingOf(good).getColumns(1);
    byte[] damaged = factor.toByteArray();
    damaged[100] ^= 1;
    driver.send(
        altered(driver, good, sent -> sent.setColumns(1, factor.substring(0, factor.size() - 1))));
    driver.send(altered(driver, good, sent -> sent.setColumns(1, ByteString.copyFrom(damaged))));
    driver.publish(STREAM, with(reading("a", 0, 2), "pulses", 4));

    assertThat(driver.setAside()).hasSize(1);
    assertThat(driver.rows("v")).hasSize(2);
    assertThat(driver.rows("v").get(0)).startsWith("failed: a ciphertext of kw is damaged");
    assertThat(driver.rows("v").get(1)).startsWith("8.00,0.5");
  }
}

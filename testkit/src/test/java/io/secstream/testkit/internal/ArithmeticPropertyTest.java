package io.secstream.testkit.internal;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.EQUALS;
import static io.secstream.api.Operation.MULTIPLY;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random formulas give what fractions of {@link BigDecimal}s give. */
class ArithmeticPropertyTest {
  private static final int READINGS = Integer.getInteger("readings", 24);
  private static final int FORMULAS = 3;
  private static final BigDecimal CONSTANT = new BigDecimal("-2.125");
  private static final List<String> PLAIN = List.of("0", "1", "-1", "3", "0.9", "-0.25", "7");

  /** The formulas of each reading, in the order of its number. */
  private static final List<List<Formula>> PROGRAM = new ArrayList<>();

  /** NULL is null. */
  private record Ratio(BigDecimal above, BigDecimal below) {
    static final Ratio ZERO = of(BigDecimal.ZERO);

    static Ratio of(BigDecimal number) {
      return number == null ? null : new Ratio(number, BigDecimal.ONE);
    }

    static Ratio sum(Ratio a, Ratio b) {
      if (a == null || b == null) {
        return a == null ? b : a;
      }
      return new Ratio(
          a.above.multiply(b.below).add(b.above.multiply(a.below)), a.below.multiply(b.below));
    }

    static Ratio product(Ratio a, Ratio b) {
      return a == null || b == null
          ? null
          : new Ratio(a.above.multiply(b.above), a.below.multiply(b.below));
    }

    static Ratio negated(Ratio a) {
      return product(a, of(BigDecimal.valueOf(-1)));
    }

    static Ratio power(Ratio a, int exponent) {
      if (a == null || (exponent < 0 && a.above.signum() == 0)) {
        return null;
      }
      return exponent < 0
          ? power(new Ratio(/* above= */ a.below, /* below= */ a.above), -exponent)
          : new Ratio(a.above.pow(exponent), a.below.pow(exponent));
    }

    BigDecimal written() {
      try {
        return above.divide(below);
      } catch (ArithmeticException endless) {
        int decimals = Math.max(9, above.divide(below, new MathContext(9)).scale());
        return above.divide(below, decimals, RoundingMode.HALF_UP);
      }
    }
  }

  /** One computation on named values, as a vertex does it and as the reference does. */
  private record Formula(
      String text,
      Function<Function<String, SecField>, SecField> secret,
      Function<Map<String, Ratio>, Ratio> expected) {
    static Formula name(String name) {
      return new Formula(name, fields -> fields.apply(name), values -> values.get(name));
    }

    Formula then(String step, UnaryOperator<SecField> onSecret, UnaryOperator<Ratio> onExpected) {
      return new Formula(
          "(" + text + step + ")", secret.andThen(onSecret), expected.andThen(onExpected));
    }

    Formula with(
        String sign,
        Formula other,
        BinaryOperator<SecField> onSecret,
        BinaryOperator<Ratio> onExpected) {
      return new Formula(
          "(" + text + sign + other.text + ")",
          fields -> onSecret.apply(secret.apply(fields), other.secret.apply(fields)),
          values -> onExpected.apply(expected.apply(values), other.expected.apply(values)));
    }
  }

  /** Evaluates its reading's formulas. The first is kept, and is "last" for the meter's next. */
  abstract static class Evaluator extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("number", "formula", "value");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      int number = 0;
      while (!SecOper.equals(reading.field("number"), number)) {
        number++;
      }
      State last = context.state("last", reading.field("meter"));
      SecField before = last.get();
      Function<String, SecField> fields =
          name ->
              switch (name) {
                case "last" -> before;
                case "k" -> context.constant("k");
                default -> reading.field(name);
              };
      for (int i = 0; i < FORMULAS; i++) {
        SecField value = PROGRAM.get(number).get(i).secret().apply(fields);
        context.emit(number, i, value);
        if (i == 0) {
          last.set(value);
        }
      }
    }
  }

  @EncOperations(field = "meter", value = EQUALS)
  @EncOperations(field = "number", value = EQUALS)
  @EncOperations(
      field = {"a", "b", "k", "last"},
      value = ADD)
  @EncOperations(field = "price", value = MULTIPLY)
  static final class Sums extends Evaluator {}

  @EncOperations(field = "meter", value = EQUALS)
  @EncOperations(field = "number", value = EQUALS)
  @EncOperations(
      field = {"a", "b", "k", "last", "price"},
      value = MULTIPLY)
  static final class Products extends Evaluator {}

  @ParameterizedTest
  @EnumSource
  void sumsWithPublicFactorsAreExact(Mode mode) {
    assertExact(mode, Sums.class, true);
  }

  @ParameterizedTest
  @EnumSource(names = "EC_ELGAMAL", mode = EnumSource.Mode.EXCLUDE)
  void productsAndQuotientsAreExact(Mode mode) {
    assertExact(mode, Products.class, false);
  }

  private static void assertExact(Mode mode, Class<? extends SecVertex> vertex, boolean sums) {
    Random random = new Random(Long.getLong("seed", 11) + mode.name().hashCode());
    PlanDriver driver = mode.drive(app(mode, vertex), random.nextLong());
    Map<String, Ratio> last = new HashMap<>();
    Map<List<Value>, Ratio> expected = new HashMap<>();
    PROGRAM.clear();
    for (int number = 0; number < READINGS; number++) {
      String meter = "meter-" + random.nextInt(4);
      Map<String, Object> reading = Apps.reading(meter, 0, null);
      reading.keySet().retainAll(Set.of("meter", "ts"));
      reading.put("number", number);
      Map<String, Ratio> values = new HashMap<>();
      for (String field : List.of("a", "b", "price")) {
        BigDecimal value = valueOf(random, field.equals("b") ? 0 : 2);
        reading.put(field, value);
        values.put(field, Ratio.of(value));
      }
      values.put("k", Ratio.of(CONSTANT));
      values.put("last", last.getOrDefault(meter, Ratio.of(BigDecimal.TEN)));
      List<Formula> formulas = new ArrayList<>();
      for (int i = 0; i < FORMULAS; i++) {
        // What is kept starts afresh now and then, or it would outgrow any ciphertext.
        formulas.add(formula(random, 3, sums, i > 0 || number % 4 == 0));
        expected.put(
            List.of(Value.of(number), Value.of(i)), formulas.get(i).expected().apply(values));
      }
      last.put(meter, formulas.get(0).expected().apply(values));
      PROGRAM.add(formulas);
      driver.publish(Apps.STREAM, reading);
      if (random.nextBoolean()) {
        assertThat(driver.tally().getReadings()).isEqualTo(number + 1);
      }
    }

    assertThat(driver.results("v")).hasSize(expected.size());
    for (Result result : driver.results("v")) {
      assertThat(result.failure()).isNull();
      Ratio exact = expected.get(result.values().subList(0, 2));
      Value wanted = Value.from(exact == null ? null : exact.written());
      assertThat(result.values().get(2))
          .as(() -> PROGRAM.get(intAt(result, 0)).get(intAt(result, 1)).text())
          .usingComparator(Value.ORDER)
          .isEqualTo(wanted);
    }
  }

  private static Formula formula(Random random, int depth, boolean sums, boolean readsState) {
    if (depth == 0) {
      return Formula.name(
          List.of("a", "a", "b", "k", "last").get(random.nextInt(readsState ? 5 : 4)));
    }
    Formula left = formula(random, random.nextInt(depth), sums, readsState);
    Formula right = formula(random, depth - 1, sums, readsState);
    BigDecimal plain = new BigDecimal(PLAIN.get(random.nextInt(PLAIN.size())));
    int exponent = random.nextInt(6) - 2;
    BinaryOperator<Ratio> quotient = (a, b) -> Ratio.product(a, Ratio.power(b, -1));
    return switch (random.nextInt(10)) {
      case 0 ->
          right.then(
              "*" + plain, x -> SecOper.multiply(x, plain), x -> Ratio.product(x, Ratio.of(plain)));
      case 1 ->
          right.then(
              "/" + plain, x -> SecOper.divide(x, plain), x -> quotient.apply(x, Ratio.of(plain)));
      case 2 -> right.with("*", Formula.name("price"), SecOper::multiply, Ratio::product);
      case 3 -> right.with("/", Formula.name("price"), SecOper::divide, quotient);
      case 4 -> right.then(" negated", SecOper::negate, Ratio::negated);
      case 5 ->
          sums
              ? right.then(
                  "+" + plain, x -> SecOper.add(x, plain), x -> Ratio.sum(x, Ratio.of(plain)))
              : right.then(
                  "^" + exponent, x -> SecOper.power(x, exponent), x -> Ratio.power(x, exponent));
      case 6 ->
          sums
              ? left.with(
                  "-",
                  right,
                  SecOper::subtract,
                  (a, b) -> Ratio.sum(Ratio.sum(Ratio.ZERO, a), Ratio.negated(b)))
              : left.with("/", right, SecOper::divide, quotient);
      default ->
          sums
              ? left.with("+", right, SecOper::add, Ratio::sum)
              : left.with("*", right, SecOper::multiply, Ratio::product);
    };
  }

  private static BigDecimal valueOf(Random random, int scale) {
    return switch (random.nextInt(10)) {
      case 0 -> null;
      case 1 -> BigDecimal.ZERO;
      case 2 -> BigDecimal.valueOf(random.nextBoolean() ? 100 : -100);
      default -> BigDecimal.valueOf(random.nextInt(201) - 100, scale);
    };
  }

  private static int intAt(Result result, int place) {
    return ((Value.Decimal) result.values().get(place)).value().intValueExact();
  }

  private static SecTopology app(Mode mode, Class<? extends SecVertex> vertex) {
    StreamSchema.Builder stream =
        StreamSchema.builder(Apps.STREAM)
            .device(Field.string("meter"))
            .time(Field.timestamp("ts"))
            .field(Field.integer("number").withSensitivity(Sensitivity.NONE))
            .field(Field.decimal("a", 2).withRange(-100, 100))
            .field(Field.integer("b").withRange(-100, 100))
            .field(Field.decimal("price", 2).withRange(-100, 100).withSensitivity(Sensitivity.NONE))
            .lateness(Duration.ZERO);
    return Apps.vertex(
        stream,
        vertex,
        mode.grouping()
            .withConstant(Field.decimal("k", 3).withRange(-5, 5), CONSTANT)
            .withInitialValue(Field.integer("last").withRange(0, 1000), 10));
  }
}

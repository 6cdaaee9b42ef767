package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Chains.app;
import static io.secstream.testkit.internal.Chains.drive;
import static io.secstream.testkit.internal.Chains.hourly;
import static io.secstream.testkit.internal.Chains.publish;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.Operation;
import io.secstream.api.SecOper;
import io.secstream.api.SecTopology;
import io.secstream.api.SecTuple;
import io.secstream.compiler.internal.Compilation;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that go back to the cloud under another scheme. */
class ReencryptionTest {
  private static final String HOURS = hourly("SUM(x) AS x", "sums", "row_time", "");
  private static final String TOTAL = hourly("SUM(x) AS x", "products", "row_time", "");

  /** (a + b) × c, summed by the hour by a query and by a vertex. */
  private static SecTopology.Builder sumsOfProducts() {
    return app()
        .vertex("sums", Chains.Sum.class, Grouping.shuffle(STREAM))
        .vertex("products", Chains.Product.class, Grouping.shuffle("sums"))
        .query("total", TOTAL)
        .vertex("combined", Chains.HourlyX.class, Grouping.global("products"));
  }

  @ParameterizedTest
  @CsvSource({
    "PAILLIER,false,1",
    "SAHE,false,2",
    "SAHE,false,3",
    "SAHE,false,4",
    "EC_ELGAMAL,false,5",
    "PAILLIER,true,6"
  })
  void productsAreSummedInTheCloudAcrossKeySetsAndARotation(
      Scheme additive, boolean plaintext, long seed) {
    CompileOptions options =
        CompileOptions.defaults().withAdditive(additive).withPlaintext(plaintext);
    PlanDriver driver =
        drive(sumsOfProducts().reencrypt("sums", true).reencrypt("products", true), options, seed);
    Random random = new Random(seed);
    List<String> expected = new ArrayList<>();
    for (int hour = 0; hour < 2; hour++) {
      long tenths = 0;
      for (int i = 0; i < 12; i++) {
        int a = random.nextInt(-75, 76);
        int b = random.nextInt(-75, 76);
        int c = random.nextInt(-100, 101);
        publish(driver, "m" + i % 4, 60L * hour + 5L * i, a, b, c / 10.0);
        tenths += (long) (a + b) * c;
        if (hour == 0 && i == 5) {
          driver.rotate(0);
        }
      }
      expected.add(BigDecimal.valueOf(tenths, 1).toPlainString());
      driver.watermark(at(60L * hour + 59));
      assertThat(driver.rows("total")).hasSize(hour);
      driver.watermark(at(60L * hour + 60));
      assertThat(driver.rows("total")).isEqualTo(expected);
      assertThat(driver.rows("combined")).isEqualTo(expected);
    }

    assertThat(driver.rows("sums")).hasSize(24);
    assertThat(driver.tally().getReadings()).isEqualTo(24);
    assertThat(driver.tally().getKeySetsCount()).isEqualTo(plaintext ? 0 : 3);
    assertThat(driver.setAside()).isEmpty();
    assertThat(driver.plan().stage("cloud-products").operators())
        .hasExactlyElementsOfTypes(Operator.PartialSums.class, Operator.RunVertex.class);
    assertThat(driver.plan().stage("reencrypt-products").tier()).isEqualTo(Tier.TRUSTED);
    assertThat(driver.plan().inputsInUse()).containsExactly(STREAM);
  }

  @Test
  void failedRowFailsItsWindowThroughTwoReencryptions() {
    PlanDriver driver =
        drive(sumsOfProducts().reencrypt("sums", true).reencrypt("products", true), 1);
    publish(driver, "m1", 1, 1, 1, 1);
    publish(driver, "m1", 2, 100, 100, 1);
    publish(driver, "m1", 61, 2, 1, 1);
    driver.end();

    assertThat(driver.rows("products"))
        .containsExactly("2.0", "failed: a row of 'sums' failed", "3.0");
    assertThat(driver.rows("total")).containsExactly("failed: a row of 'products' failed", "3.0");
  }

  @Test
  void explainDrawsTheWayThroughTheTrustedTierAndBack() {
    Explanation explained =
        compile(sumsOfProducts().reencrypt("sums", true), Scheme.PAILLIER).explanation();

    assertThat(explained.operators())
        .filteredOn(
            operator -> operator.name().equals("products") && operator.tier().equals("cloud"))
        .flatExtracting(Explanation.OperatorEntry::inputs)
        .containsExactly(new Explanation.Input("sums", "trusted"));
    assertThat(explained.toSvg()).contains("takes each row of products");
  }

  @EncOperations(field = "a", value = Operation.ADD)
  static final class ClaimsLow extends Chains.ByMinute {
    @Override
    public List<Field> outputTypes() {
      return List.of(Field.integer("x").withSensitivity(Sensitivity.LOW));
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.add(reading.field("a"), 1));
    }
  }

  @Test
  void nothingIsReencryptedUnderASchemeThatCompares() {
    SecTopology.Builder app =
        app()
            .vertex("v", ClaimsLow.class, Grouping.shuffle(STREAM))
            .reencrypt("v", true)
            .query("q", hourly("x, MAX(x) AS most", "v", "row_time", ", x"));

    assertThat(compile(app, Scheme.PAILLIER).plan().contract("v").columns())
        .extracting(column -> column.key().scheme())
        .containsExactly(Scheme.RANDOM);
  }

  @Test
  void plannerFinishesUnlessRatesShowThatReencryptingCostsLess() {
    assertThat(reasons(compile(oneSum().rate(STREAM, 1000), Scheme.SAHE), false))
        .contains("about 12.1 ms a second, and finishing there 11.4");
    assertThat(reasons(compile(twoSums(), Scheme.SAHE), false))
        .contains("the app declares no rate");
    assertThat(reasons(compile(twoSums().rate(STREAM, 1000), Scheme.PAILLIER), false))
        .contains(
            "at 1000 rows a second, re-encrypting costs the trusted tier about 834 ms a second, and finishing there 22.8");
    assertThat(reasons(compile(twoSums().rate(STREAM, 1000), Scheme.SAHE), true))
        .contains("about 12.1 ms a second, and finishing there 22.8");
    assertThat(
            reasons(compile(twoSums().rate(STREAM, 1000).rate("sums", 0.0001), Scheme.SAHE), false))
        .contains("at 0.0001 rows a second");
  }

  @Test
  void appOverrulesThePlannerEitherWay() {
    assertThat(
            reasons(
                compile(twoSums().rate(STREAM, 1000).reencrypt("sums", false), Scheme.SAHE), false))
        .contains("the app rules that out");
    assertThat(reasons(compile(twoSums().reencrypt("sums", true), Scheme.PAILLIER), true))
        .contains("the app asks for re-encryption");
  }

  @Test
  void rowsWhoseNumberTheCloudDoesNotKnowAreNeverReencrypted() {
    assertRefused(sumsOfProducts().reencrypt("products", true), "it runs in the trusted tier");
    assertRefused(
        app()
            .vertex("hours", Chains.HourlyA.class, Grouping.global(STREAM))
            .query("q", "SELECT x FROM hours")
            .reencrypt("hours", true),
        "it has a combiner");
    assertRefused(
        app()
            .query("each", "SELECT a AS x FROM readings")
            .vertex("v", Chains.Running.class, Grouping.global("each"))
            .reencrypt("each", true),
        "it is a query");
  }

  @Test
  void mistypedNameGetsASuggestion() {
    assertRefused(twoSums().reencrypt("sum", true), "did you mean 'sums'?");
    assertRefused(twoSums().rate("reading", 1), "did you mean 'readings'?");
  }

  private static SecTopology.Builder oneSum() {
    return app().vertex("sums", Chains.Sum.class, Grouping.shuffle(STREAM)).query("hours", HOURS);
  }

  private static SecTopology.Builder twoSums() {
    return oneSum().query("days", HOURS.replace("HOUR", "DAY"));
  }

  private static Compilation compile(SecTopology.Builder app, Scheme additive) {
    return TopologyCompiler.compile(app.build(), CompileOptions.defaults().withAdditive(additive));
  }

  private static String reasons(Compilation compiled, boolean reencrypted) {
    assertThat(compiled.plan().isReencrypted("sums")).isEqualTo(reencrypted);
    return compiled.explanation().toJson();
  }

  private static void assertRefused(SecTopology.Builder app, String message) {
    assertThatThrownBy(() -> compile(app, Scheme.PAILLIER))
        .isInstanceOf(InvalidAppException.class)
        .hasMessageContaining(message);
  }
}

package io.secstream.topologies.internal.smartmeter;

import static io.secstream.topologies.internal.Playing.row;
import static io.secstream.topologies.internal.Playing.rows;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Tier;
import io.secstream.testkit.TopologyDriver;
import io.secstream.topologies.internal.Playing;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SmartMeterTest {
  private static final Tariff SECRET = Tariff.parse("test", "0.0731, 2, 0.4177, 21, 0.2903");
  private static final Instant JANUARY = Instant.parse("2025-01-01T00:00:00Z");
  private static final Instant FEBRUARY = Instant.parse("2025-02-01T00:00:00Z");

  @ParameterizedTest
  @ValueSource(strings = {"paillier", "sahe"})
  void allResultsEqualAPlainComputationAcrossAMonthsEnd(String additive) {
    Random random = new Random(additive.length());
    // Whole minutes are left out, so that those that remain have several slices to sort.
    List<MeterReading> all = MeterReading.generate(1, 5, 18 * 60);
    List<MeterReading> readings =
        IntStream.range(0, all.size() / 5)
            .filter(minute -> random.nextInt(40) == 0)
            .boxed()
            .flatMap(minute -> all.subList(5 * minute, 5 * minute + 5).stream())
            .toList();

    TopologyDriver driver =
        Playing.play(
            SmartMeter.topology(SECRET),
            additive,
            1,
            readings.stream().map(SmartMeterTest::fields).collect(Collectors.toList()));

    Function<MeterReading, Instant> minute = each -> each.time().truncatedTo(MINUTES);
    Function<MeterReading, Instant> slice =
        each -> each.time().minusSeconds(each.time().getEpochSecond() % 10);
    Function<MeterReading, Instant> month =
        each -> each.time().isBefore(FEBRUARY) ? JANUARY : FEBRUARY;
    Function<MeterReading, String> account = each -> row(month.apply(each), each.meter());
    assertThat(readings).map(month).contains(JANUARY, FEBRUARY);
    assertThat(rows(driver, "q1_readings"))
        .isEqualTo(sums(readings, minute, each -> BigDecimal.ONE));
    assertThat(rows(driver, "q2_consumption")).isEqualTo(sums(readings, minute, MeterReading::kw));
    assertThat(rows(driver, "q3_peaks")).isEqualTo(ranked(readings, minute, slice));
    assertThat(rows(driver, "q4_top_consumers"))
        .isEqualTo(ranked(readings, month, MeterReading::meter));
    assertThat(rows(driver, "q5_series")).isEqualTo(sums(readings, slice, MeterReading::kw));
    List<String> bills = sums(readings, account, each -> cost(each, 1200, 7, 1800, 17, 3000));
    assertThat(rows(driver, "q6_billing")).isEqualTo(bills);
    assertThat(rows(driver, "public_bills")).containsExactlyInAnyOrderElementsOf(bills);
    assertThat(rows(driver, "secret_bills"))
        .containsExactlyInAnyOrderElementsOf(
            sums(readings, account, each -> cost(each, 731, 2, 4177, 21, 2903)));
  }

  @Test
  void equalPeaksGoByTimeAndAMissingLoadComesLast() {
    TopologyDriver driver =
        TopologyDriver.builder(SmartMeter.withPublicTariff()).plaintext().build();
    driver.publish("readings", Map.of("meter", "a", "ts", JANUARY));
    driver.publish("readings", Map.of("meter", "b", "ts", JANUARY.plusSeconds(30), "kw", 2));
    driver.publish("readings", Map.of("meter", "c", "ts", JANUARY.plusSeconds(19), "kw", 2));
    driver.publish("readings", Map.of("meter", "d", "ts", JANUARY.plusSeconds(59), "kw", 3));
    driver.end();

    assertThat(rows(driver, "q3_peaks"))
        .containsExactly(
            row(JANUARY, JANUARY.plusSeconds(50), 3),
            row(JANUARY, JANUARY.plusSeconds(10), 2),
            row(JANUARY, JANUARY.plusSeconds(30), 2),
            row(JANUARY, JANUARY, null));
    for (String bills : List.of("q6_billing", "public_bills", "secret_bills")) {
      assertThat(rows(driver, bills)).contains(row(JANUARY, "a", null), row(JANUARY, "d", "0.006"));
    }
  }

  @Test
  void eachQueryCanRunAloneOnSumsFromTheCloud() {
    SecTopology app = SmartMeter.withPublicTariff();
    assertThat(app.queries())
        .hasSize(6)
        .allSatisfy(
            query -> {
              SecTopology alone =
                  SecTopology.builder("alone").stream(app.streams().get(0))
                      .query(query.name(), query.sql())
                      .build();
              assertThat(planOf(alone).stagesIn(Tier.CLOUD).get(0).operators())
                  .hasExactlyElementsOfTypes(Operator.PartialSums.class);
            });
  }

  @Test
  void oneCiphertextOfTheLoadServesAllThatTheCloudRuns() {
    Plan plan = planOf(SmartMeter.withPublicTariff());

    assertThat(plan.source("readings").contract().columns())
        .extracting(column -> column.key().scheme())
        .containsExactlyInAnyOrder(Scheme.DET, Scheme.PAILLIER, Scheme.PLAIN);
    assertThat(plan.stagesIn(Tier.CLOUD).get(0).operators())
        .filteredOn(Operator.RunVertex.class::isInstance)
        .extracting(Operator::name)
        .containsExactlyInAnyOrder("public_bills", "use_by_hour");
  }

  @Test
  void cloudsPlanIsTheSameWhateverTheSecretTariff() {
    Plan secret = planOf(SmartMeter.topology(SECRET));
    Plan other = planOf(SmartMeter.withPublicTariff());

    assertThat(unsalted(secret)).isNotEqualTo(unsalted(other));
    assertThat(unsalted(secret.forCloud())).isEqualTo(unsalted(other.forCloud()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.55",
        "0.55,9,0.2,8,0.3",
        "0.55,7,0.2,25,0.3",
        "0.55555,7,0.2,17,0.3",
        "0.55,7,x,17,1"
      })
  void wrongTariffIsRefusedWithoutBeingQuoted(String text) {
    assertThatThrownBy(() -> Tariff.parse("TARIFF", text))
        .hasMessageStartingWith("TARIFF must be")
        .hasMessageNotContaining("0.55");
  }

  /** Each compilation draws a new salt for the digest of the devices' formulas. */
  private static String unsalted(Plan plan) {
    return PlanJson.write(plan).replaceAll("\"(salt|digest)\" : .*", "");
  }

  private static Plan planOf(SecTopology topology) {
    return TopologyCompiler.compile(topology, CompileOptions.defaults()).plan();
  }

  private static Map<String, ?> fields(MeterReading reading) {
    return Map.of("meter", reading.meter(), "ts", reading.time(), "kw", reading.kw());
  }

  /** Prices are in ten-thousandths. */
  private static BigDecimal cost(
      MeterReading reading, int night, int dayFrom, int day, int eveningFrom, int evening) {
    long hour = reading.time().getEpochSecond() / 3600 % 24;
    int price = hour >= eveningFrom ? evening : hour >= dayFrom ? day : night;
    return reading
        .kw()
        .multiply(BigDecimal.valueOf(price, 4))
        .divide(BigDecimal.valueOf(60), 30, RoundingMode.UP);
  }

  private static <K> Map<K, BigDecimal> totals(
      List<MeterReading> readings,
      Function<MeterReading, K> key,
      Function<MeterReading, BigDecimal> term) {
    return readings.stream().collect(Collectors.toMap(key, term, BigDecimal::add, TreeMap::new));
  }

  private static List<String> sums(
      List<MeterReading> readings,
      Function<MeterReading, ?> key,
      Function<MeterReading, BigDecimal> term) {
    return totals(readings, key, term).entrySet().stream()
        .map(sum -> row(sum.getKey(), sum.getValue()))
        .toList();
  }

  private static <K> List<String> ranked(
      List<MeterReading> readings,
      Function<MeterReading, Instant> window,
      Function<MeterReading, K> key) {
    List<String> rows = new ArrayList<>();
    new TreeMap<>(readings.stream().collect(Collectors.groupingBy(window)))
        .forEach(
            (start, own) ->
                totals(own, key, MeterReading::kw).entrySet().stream()
                    .sorted(Comparator.comparing(sum -> sum.getValue().negate()))
                    .forEach(sum -> rows.add(row(start, sum.getKey(), sum.getValue()))));
    return rows;
  }
}

package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.at;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.tumble;
import static io.secstream.testkit.internal.Apps.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.Inheritance;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Sensitivity;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * Whole plans on random data, with repeats, disorder, rotations and crashes, against plain Java.
 */
class ExactnessPropertyTest {
  private static final List<String> STREETS =
      Arrays.asList("Hidden Lane", "Private Close", "Süd", null);

  /** The driver's short keys make the kinds of Paillier alike. */
  private static final List<Scheme> ADDITIVE =
      List.of(Scheme.PAILLIER, Scheme.PAILLIER, Scheme.SAHE, Scheme.SAHE, Scheme.EC_ELGAMAL);

  private record Sample(String meter, String street, int minute, BigDecimal kw) {}

  @Property(tries = 60, seed = "20240501", shrinking = ShrinkingMode.OFF)
  void resultsEqualAPlainComputationAndTheCloudHoldsNoSecret(
      @ForAll long seed,
      @ForAll Sensitivity meter,
      @ForAll Sensitivity street,
      @ForAll Sensitivity kw) {
    SplittableRandom random = new SplittableRandom(seed);
    boolean plaintext = random.nextInt(6) == 0;
    CompileOptions options =
        new CompileOptions(
            random.nextInt(1, 5),
            random.nextInt(1, 4),
            plaintext,
            random.nextBoolean() ? 5 : 1L << 32,
            ADDITIVE.get(random.nextInt(ADDITIVE.size())),
            "salt",
            Inheritance.NONE);
    Grouping byStreet = Grouping.fields(STREAM, "street");
    SecTopology.Builder app =
        SecTopology.builder("test").stream(meters(meter, street, kw).build())
            .query(
                "streets", tumble("window_end, street, COUNT(*), SUM(kw)", "'15' MINUTE", "street"))
            .query("meters", tumble("window_end, meter, COUNT(*), SUM(kw)", "'1' HOUR", "meter"))
            .vertex(
                "vertex",
                random.nextBoolean() ? Vertices.CombinedQuarterly.class : Vertices.Quarterly.class,
                byStreet);
    PlanDriver driver = new PlanDriver(app.build(), options, random.nextInt(1, 3), seed);

    List<Sample> samples = play(driver, random);

    List<String> byQuarter = expected(samples, 15, Sample::street);
    assertThat(driver.rows("streets")).containsExactlyInAnyOrderElementsOf(byQuarter);
    assertThat(driver.rows("vertex")).containsExactlyInAnyOrderElementsOf(byQuarter);
    assertThat(driver.rows("meters"))
        .containsExactlyInAnyOrderElementsOf(expected(samples, 60, Sample::meter));
    assertThat(driver.tally().getReadings()).isEqualTo(samples.size());
    assertThat(cloudHolds(driver, "Hidden Lane"))
        .isEqualTo(plaintext || street == Sensitivity.NONE);
    assertThat(cloudHolds(driver, "household")).isEqualTo(plaintext || meter == Sensitivity.NONE);
  }

  private static List<Sample> play(PlanDriver driver, SplittableRandom random) {
    List<Sample> samples = new ArrayList<>();
    for (int start = 0; start < 100; start += 10) {
      List<Outgoing> records = new ArrayList<>();
      for (int i = 0; i < 12; i++) {
        Sample sample =
            new Sample(
                "household-" + random.nextInt(6),
                STREETS.get(i == 0 ? 0 : random.nextInt(STREETS.size())),
                start + random.nextInt(25),
                random.nextInt(5) == 0
                    ? null
                    : BigDecimal.valueOf(random.nextInt(-10_000, 10_001), 2));
        samples.add(sample);
        Outgoing record =
            driver.encrypt(
                STREAM,
                with(
                    reading(sample.meter(), sample.minute(), sample.kw()),
                    "street",
                    sample.street()));
        records.addAll(Collections.nCopies(random.nextInt(4) == 0 ? 2 : 1, record));
      }
      Collections.shuffle(records, new Random(random.nextLong()));
      records.forEach(driver::send);
      driver.watermark(at(start + 10));
      if (random.nextInt(8) == 0) {
        driver.rotate(0);
      }
    }
    driver.end();
    return samples;
  }

  private static List<String> expected(
      List<Sample> samples, int minutes, Function<Sample, String> key) {
    return samples.stream()
        .collect(
            Collectors.groupingBy(
                sample ->
                    at((sample.minute() / minutes + 1L) * minutes)
                        + ","
                        + Objects.toString(key.apply(sample), "")))
        .entrySet()
        .stream()
        .map(group -> group.getKey() + "," + group.getValue().size() + "," + sum(group.getValue()))
        .toList();
  }

  private static String sum(List<Sample> samples) {
    return samples.stream()
        .map(Sample::kw)
        .filter(Objects::nonNull)
        .reduce(BigDecimal::add)
        .map(BigDecimal::toPlainString)
        .orElse("");
  }

  private static boolean cloudHolds(PlanDriver driver, String text) {
    return driver.cloudRecords().stream()
        .anyMatch(bytes -> bytes.toString(StandardCharsets.ISO_8859_1).contains(text));
  }
}

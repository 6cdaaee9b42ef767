package io.secstream.topologies.internal.heartbeat;

import static io.secstream.topologies.internal.Playing.row;
import static io.secstream.topologies.internal.Playing.rows;
import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.testkit.TopologyDriver;
import io.secstream.testkit.internal.PlanDriver;
import io.secstream.topologies.internal.Playing;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeartbeatTest {
  private static final SecTopology APP = new Heartbeat().topology();

  /** What the days of one day, week, month and year have in common. */
  private static final List<Function<LocalDate, Object>> PERIODS =
      List.of(
          day -> day,
          day ->
              day.get(IsoFields.WEEK_BASED_YEAR) * 100 + day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
          YearMonth::from,
          LocalDate::getYear);

  @ParameterizedTest
  @ValueSource(strings = {"paillier", "sahe"})
  void meansEqualAPlainComputationAcrossTheNewYear(String additive) {
    List<Beat> beats = Beat.generate(additive.length(), 4, 35);

    TopologyDriver driver =
        Playing.play(
            APP,
            additive,
            2,
            beats.stream().map(HeartbeatTest::fields).collect(Collectors.toList()));

    List<String> personal = new ArrayList<>();
    Set<String> everyone = new HashSet<>();
    for (Beat beat : beats) {
      List<Beat> own =
          beats.stream().filter(other -> other.person().equals(beat.person())).toList();
      Instant minute = beat.time().truncatedTo(MINUTES);
      if (beat.bpm().isEmpty()) {
        personal.add(row(minute, "request", beat.person(), means(own, beat.time().plusMillis(1))));
        everyone.add(row(minute, "request", means(beats, minute.plusSeconds(60))));
      }
      Instant midnight = beat.time().truncatedTo(DAYS).plus(1, DAYS);
      String report = row(midnight, "day_end", beat.person(), means(own, midnight));
      if (!personal.contains(report)) {
        personal.add(report);
      }
      everyone.add(row(midnight, "day_end", means(beats, midnight)));
    }
    assertThat(driver.runsInCloud("personal")).isTrue();
    assertThat(rows(driver, "personal"))
        .anyMatch(row -> row.contains("request"))
        .containsExactlyInAnyOrderElementsOf(personal);
    assertThat(rows(driver, "everyone")).containsExactlyInAnyOrderElementsOf(everyone);
  }

  @Test
  void requestCostsOneDecryptionForItsFourMeansAndOneForTheirCheck() {
    // Opening a secret name would count too, since the driver's restarts empty the cache of names.
    StreamSchema beats = APP.streams().get(0);
    StreamSchema.Builder publicNames =
        StreamSchema.builder("beats")
            .device(Field.string("person").withSensitivity(Sensitivity.NONE))
            .time(beats.time())
            .lateness(beats.lateness());
    beats.fields().stream().skip(2).forEach(publicNames::field);
    SecTopology personal =
        SecTopology.builder("personal").stream(publicNames.build())
            .vertex("personal", PersonalMeans.class, Grouping.fields("beats", "person"))
            .build();
    PlanDriver driver = new PlanDriver(personal, CompileOptions.defaults(), 1, 1);
    Instant now = Instant.parse("2025-03-12T10:00:00Z");
    for (int daysAgo : new int[] {30, 7, 1, 0}) {
      driver.publish(
          "beats",
          Map.of(
              "person",
              "a",
              "ts",
              now.minus(daysAgo, DAYS),
              "bpm",
              60 + 12 * Math.min(daysAgo, 8)));
    }
    driver.watermark(now);
    long before = driver.tally().getTrustedDecryptions();

    driver.publish("beats", Map.of("person", "a", "ts", now));

    assertThat(driver.rows("personal"))
        .last()
        .isEqualTo("2025-03-12T10:00:00Z,request,a,60,66.0,92,108.00");
    assertThat(driver.tally().getTrustedDecryptions() - before).isEqualTo(2);
  }

  private static Map<String, ?> fields(Beat beat) {
    Map<String, Object> fields = new HashMap<>(Map.of("person", beat.person(), "ts", beat.time()));
    beat.bpm().ifPresent(bpm -> fields.put("bpm", bpm));
    return fields;
  }

  /** Of the pulses before this time, in the periods of the moment before it. */
  private static String means(List<Beat> beats, Instant until) {
    LocalDate day = LocalDate.ofInstant(until.minusMillis(1), UTC);
    List<Object> means = new ArrayList<>();
    for (Function<LocalDate, Object> period : PERIODS) {
      IntSummaryStatistics pulses =
          beats.stream()
              .filter(beat -> beat.time().isBefore(until))
              .filter(
                  beat ->
                      period.apply(LocalDate.ofInstant(beat.time(), UTC)).equals(period.apply(day)))
              .flatMapToInt(beat -> beat.bpm().stream())
              .summaryStatistics();
      means.add(
          pulses.getCount() == 0
              ? null
              : BigDecimal.valueOf(pulses.getSum())
                  .divide(BigDecimal.valueOf(pulses.getCount()), 9, RoundingMode.HALF_UP));
    }
    return row(means.toArray());
  }
}

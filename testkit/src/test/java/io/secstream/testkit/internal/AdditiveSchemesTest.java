package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.altered;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.query;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.readingOf;
import static io.secstream.testkit.internal.Apps.tumble;
import static io.secstream.testkit.internal.Apps.vertex;
import static io.secstream.testkit.internal.Apps.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.plan.Scheme;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An app means the same under each additive scheme. */
class AdditiveSchemesTest {
  private static final Grouping BY_METER = Grouping.fields(STREAM, "meter");
  private static final SecTopology PER_METER =
      query(meters(), tumble("meter, SUM(kw)", "'1' HOUR", "meter"));

  private static PlanDriver under(Scheme scheme, SecTopology app) {
    return new PlanDriver(
        app, CompileOptions.defaults().withPartitions(1).withAdditive(scheme), 1, 7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SAHE", "EC_ELGAMAL"})
  void aVertexSubtractsReadingsAndFieldsThatShareAKey(Scheme scheme) {
    PlanDriver steps = under(scheme, vertex(meters(), Vertices.Step.class, BY_METER));
    Arrays.asList(5, 5, -100, 100, null).forEach(kw -> steps.publish(STREAM, reading("a", 0, kw)));
    assertThat(steps.rows("v")).containsExactly("5.00", "0.00", "-105.00", "200.00", "-100.00");

    PlanDriver fields = under(scheme, vertex(meters(), Vertices.Difference.class, BY_METER));
    fields.publish(STREAM, with(reading("a", 0, 2.25), "pulses", 10));
    assertThat(fields.rows("v")).containsExactly("-6.75");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SAHE", "EC_ELGAMAL"})
  void theWidestValuesSumExactly(Scheme scheme) {
    PlanDriver driver = under(scheme, query(meters(), tumble("SUM(pulses), SUM(kw)", "'1' HOUR")));
    for (String meter : List.of("a", "a", "b")) {
      driver.publish(STREAM, with(reading(meter, 0, -100), "pulses", Long.MIN_VALUE));
    }
    driver.end();
    assertThat(driver.rows("q")).containsExactly("-27670116110564327424,-300.00");
  }

  @Test
  void twoColumnsOfOneKeyHaveDifferentMasks() {
    PlanDriver driver = under(Scheme.SAHE, vertex(meters(), Vertices.Difference.class, BY_METER));
    List<ByteString> columns =
        readingOf(driver.encrypt(STREAM, with(reading("a", 0, 1), "pulses", 1))).getColumnsList();
    assertThat(columns).hasSize(3).doesNotHaveDuplicates();
  }

  @Test
  void aReadingUnderAnotherSequenceNumberFailsItsOwnResult() {
    PlanDriver driver = under(Scheme.SAHE, PER_METER);
    driver.publish(STREAM, reading("a", 0, 1));
    driver.send(altered(driver, driver.encrypt(STREAM, reading("b", 0, 2)), r -> r.setSequence(9)));
    driver.end();
    assertThat(driver.rows("q"))
        .containsExactly(
            "a,1.00", "failed: a ciphertext of kw is damaged, or was made under another key");
  }

  @Test
  void aSumOverVeryManyDevicesIsSentInPartsThatFitARecord() {
    PlanDriver driver = under(Scheme.SAHE, query(meters(), tumble("SUM(kw)", "'1' HOUR")));
    for (int meter = 0; meter < 9000; meter++) {
      driver.publish(STREAM, reading("meter-" + meter, 0, 1));
    }
    driver.end();
    assertThat(driver.rows("q")).containsExactly("9000.00");
    assertThat(driver.tally().getTrustedDecryptions()).isEqualTo(3);
    assertThat(driver.cloudRecords()).allMatch(record -> record.size() < 250_000);
  }

  @Test
  void aPointOffTheCurveOrAWipedColumnIsSetAside() {
    PlanDriver driver = under(Scheme.EC_ELGAMAL, query(meters(), tumble("SUM(kw)", "'1' HOUR")));
    driver.publish(STREAM, reading("a", 0, 1));
    Outgoing good = driver.encrypt(STREAM, reading("a", 0, 2));
    byte[] bytes = readingOf(good).getColumns(0).toByteArray();
    // No point of P-256 has x = 1.
    Arrays.fill(bytes, 1, 33, (byte) 0);
    bytes[32] = 1;
    driver.send(
        altered(driver, good, reading -> reading.setColumns(0, ByteString.copyFrom(bytes))));
    driver.send(
        altered(
            driver,
            good,
            reading -> reading.setColumns(0, ByteString.copyFrom(new byte[bytes.length]))));
    driver.end();
    assertThat(driver.rows("q")).containsExactly("1.00");
    assertThat(driver.setAside()).hasSize(2);
  }
}

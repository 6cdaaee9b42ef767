package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.altered;
import static io.secstream.testkit.internal.Apps.drive;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.query;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.readingOf;
import static io.secstream.testkit.internal.Apps.tumble;
import static io.secstream.testkit.internal.Apps.withBytes;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.value.TwosComplement;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.SetAside;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;

class BadRecordTest {
  private final PlanDriver driver =
      drive(query(meters(), tumble("meter, SUM(kw)", "'1' HOUR", "meter")));

  @Test
  void aRepeatCountsOnceInAnyOrder() {
    Outgoing five = driver.encrypt(STREAM, reading("a", 0, 5));
    Outgoing seven = driver.encrypt(STREAM, reading("a", 1, 7));
    List.of(seven, five, seven, five, seven).forEach(driver::send);
    driver.end();
    assertThat(driver.rows("q")).containsExactly("a,12.00");
    assertThat(driver.tally().getDuplicates()).isEqualTo(3);
  }

  @Test
  void aRecordCutOffAnywhereIsKeptAsideAndTheStreamGoesOn() {
    driver.publish(STREAM, reading("a", 0, 1));
    Outgoing whole = driver.encrypt(STREAM, reading("a", 1, 50));
    for (int length = 0; length < whole.envelope().size(); length++) {
      driver.send(withBytes(whole, whole.envelope().substring(0, length)));
    }
    driver.publish(STREAM, reading("a", 2, 2));
    driver.end();
    assertThat(driver.rows("q")).containsExactly("a,3.00");
    assertThat(driver.setAside())
        .hasSize(whole.envelope().size())
        .extracting(SetAside::getReason)
        .containsOnly(SetAside.Reason.UNDECODABLE, SetAside.Reason.FORGED_READING);
  }

  @Test
  void eachKindOfUnusableRecordIsNamedAndCanBeSentAgainWhenMended() throws IOException {
    Outgoing good = driver.encrypt(STREAM, reading("a", 0, 1));
    int sum = paillierColumn();
    driver.send(altered(driver, good, reading -> reading.setContract(1)));
    driver.send(altered(driver, good, reading -> reading.setKeySet(0)));
    driver.send(
        altered(
            driver, good, reading -> reading.setPaneStartMillis(reading.getPaneStartMillis() + 1)));
    driver.send(altered(driver, good, reading -> reading.setBoot(ByteString.EMPTY)));
    driver.send(altered(driver, good, reading -> reading.addColumns(ByteString.EMPTY)));
    driver.send(
        altered(
            driver,
            good,
            reading -> reading.setColumns(sum, reading.getColumns(sum).substring(1))));
    driver.send(
        withBytes(
            good,
            Envelope.parseFrom(good.envelope()).toBuilder().setVersion(2).build().toByteString()));
    driver.send(good);
    driver.end();
    assertThat(driver.rows("q")).containsExactly("a,1.00");
    assertThat(driver.setAside().stream().map(SetAside::getDetail))
        .containsExactly(
            "the device has another contract",
            "key set 0000000000000000 has not been published",
            "not a valid envelope: its time is not the start of a pane",
            "not a valid envelope: its device, boot id or sequence number is wrong",
            "not a valid envelope: it has 3 columns, but its contract has 2",
            "not a valid envelope: column " + sum + " does not have the form of its scheme",
            "the envelope has format version 2, but this release reads up to 1; upgrade SecStream");
  }

  @Test
  void aDamagedSumFailsItsOwnResultAndNoOther() {
    driver.publish(STREAM, reading("a", 0, 1));
    driver.publish(STREAM, reading("b", 0, 2));
    driver.send(flipLastBit(driver.encrypt(STREAM, reading("b", 1, 3)), paillierColumn()));
    driver.publish(STREAM, reading("b", 60, 4));
    driver.end();
    assertThat(driver.rows("q"))
        .containsExactly(
            "a,1.00",
            "failed: a ciphertext of kw is damaged, or was made under another key",
            "b,4.00");
  }

  @Test
  void aDamagedKeyFailsVisiblyInItsWindow() {
    driver.send(flipLastBit(driver.encrypt(STREAM, reading("a", 0, 3)), 1 - paillierColumn()));
    driver.end();
    assertThat(driver.rows("q"))
        .containsExactly("failed: a ciphertext of meter fails its authentication");
  }

  @Test
  void aWellFormedValueOutsideItsRangeIsAnErrorAndNeverAResult() {
    SecTopology app = query(meters(), tumble("SUM(kw)", "'1' HOUR"));
    PlanDriver plain = new PlanDriver(app, CompileOptions.defaults().withPlaintext(true), 1, 1);
    Outgoing hundred = plain.encrypt(STREAM, reading("a", 0, 100));
    ByteString packed = readingOf(hundred).getColumns(0);
    byte[] doubled =
        TwosComplement.toBytes(new BigInteger(packed.toByteArray()).shiftLeft(1), packed.size());
    plain.send(
        altered(plain, hundred, reading -> reading.setColumns(0, ByteString.copyFrom(doubled))));
    plain.end();
    assertThat(plain.rows("q"))
        .containsExactly("failed: a ciphertext of kw sums to a value outside its bounds");
  }

  private int paillierColumn() {
    return driver.plan().source(STREAM).contract().columns().get(0) instanceof Column.Packed
        ? 0
        : 1;
  }

  private Outgoing flipLastBit(Outgoing record, int column) {
    byte[] bytes = readingOf(record).getColumns(column).toByteArray();
    bytes[bytes.length - 1] ^= 1;
    return altered(
        driver, record, reading -> reading.setColumns(column, ByteString.copyFrom(bytes)));
  }
}

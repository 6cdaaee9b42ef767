package io.secstream.testkit.internal;

import static io.secstream.testkit.internal.Apps.STREAM;
import static io.secstream.testkit.internal.Apps.altered;
import static io.secstream.testkit.internal.Apps.meters;
import static io.secstream.testkit.internal.Apps.query;
import static io.secstream.testkit.internal.Apps.reading;
import static io.secstream.testkit.internal.Apps.readingOf;
import static io.secstream.testkit.internal.Apps.tumble;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.device.internal.Outgoing;
import io.secstream.schema.Sensitivity;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many sums cross the tier boundary in few ciphertexts. */
class PostPackingTest {
  private static final int METERS = 100;
  private static final int CULPRIT = 40;
  private static final int SUM_COLUMN = 1;
  private static final String DAMAGED =
      "failed: a ciphertext of kw is damaged, or was made under another key";

  private final PlanDriver driver =
      new PlanDriver(
          query(
              meters(Sensitivity.NONE, Sensitivity.NONE, Sensitivity.HIGH),
              tumble("meter, SUM(kw)", "'1' HOUR", "meter")),
          CompileOptions.defaults().withPartitions(1),
          1,
          7);
  private final List<String> expected = new ArrayList<>();

  @Test
  void aFewDecryptionsOpenAllSums() {
    play(record -> record);
    assertThat(driver.rows("q")).isEqualTo(expected);
    assertThat(driver.tally().getTrustedDecryptions()).isLessThan(METERS / 10);
  }

  @Test
  void aDamagedSumFailsItsOwnResultAndNoOther() {
    play(record -> withSum(record, sum -> sum.flipBit(0)));
    expected.set(CULPRIT, DAMAGED);
    assertThat(driver.rows("q")).isEqualTo(expected);
  }

  /** The slots have 49 bits: 34 to count the values, and 15 for one of them. */
  @ParameterizedTest
  @ValueSource(ints = {49, 49 + 34})
  void aValueTooLargeForItsSlotCannotChangeItsNeighbours(int bit) {
    BigInteger modulus = publicKey().modulus();
    BigInteger shift = BigInteger.ONE.subtract(modulus.shiftLeft(bit));
    play(record -> withSum(record, sum -> sum.multiply(shift).mod(modulus.pow(2))));
    List<String> rows = new ArrayList<>(driver.rows("q"));
    assertThat(rows.remove(CULPRIT)).startsWith("failed");
    expected.remove(CULPRIT);
    assertThat(rows).isEqualTo(expected);
  }

  private void play(UnaryOperator<Outgoing> culprit) {
    for (int meter = 0; meter < METERS; meter++) {
      String name = "m%03d".formatted(meter);
      int kw = meter % 3 == 0 ? -100 : meter;
      Outgoing record = driver.encrypt(STREAM, reading(name, 0, kw));
      driver.send(meter == CULPRIT ? culprit.apply(record) : record);
      expected.add(name + "," + kw + ".00");
    }
    driver.end();
  }

  private PaillierPublicKey publicKey() {
    return driver.publicKeys().get(0).paillierKeys().values().iterator().next();
  }

  private Outgoing withSum(Outgoing record, UnaryOperator<BigInteger> change) {
    ByteString sum = readingOf(record).getColumns(SUM_COLUMN);
    byte[] changed =
        FixedWidth.encode(change.apply(new BigInteger(1, sum.toByteArray())), sum.size());
    return altered(
        driver, record, reading -> reading.setColumns(SUM_COLUMN, ByteString.copyFrom(changed)));
  }
}

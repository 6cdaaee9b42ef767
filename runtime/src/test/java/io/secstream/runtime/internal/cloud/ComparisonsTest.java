package io.secstream.runtime.internal.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.PlainConstants;
import io.secstream.protocol.internal.codec.SingleForms;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.keys.secret.SearchCipher;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ComparisonsTest {
  private static final SecretBytes KEY = SecretBytes.random(32);
  private static final ValueType.Temporal TIME = new ValueType.Temporal(0);
  private static final ValueType.Textual TEXT = new ValueType.Textual(600);
  private static final ValueType.Numeric NUMBER =
      new ValueType.Numeric(1, BigInteger.valueOf(-11), BigInteger.valueOf(5));

  private static final List<Column.Single> COLUMNS =
      List.of(
          new Column.Single(new KeyFamily(Scheme.ORE, "kw"), "kw", NUMBER),
          new Column.Single(new KeyFamily(Scheme.ORE, "ts"), "ts", TIME),
          new Column.Single(new KeyFamily(Scheme.PLAIN, ""), "tags", TEXT),
          Column.searchable(new KeyFamily(Scheme.SEARCH, "tags"), "tags", TEXT, ","));

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void valuesRiseFromNullToTheEndOfTheirRange(boolean plaintext) {
    assertRising(plaintext, 0, null, -1.1, -0.1, 0, 0.5);
    assertRising(plaintext, 1, null, Instant.EPOCH, Instant.parse("9999-12-31T23:59:59.999Z"));
    assertRising(plaintext, 2, null, "", "aa", "b");
  }

  @Test
  void anOrderedValueDecryptsAndADamagedCheckStillCompares() {
    OrderCipher cipher = new OrderCipher(KEY, COLUMNS.get(0));
    for (Value value : List.of(Value.ofNull(), Value.from(-1.1), Value.from(0.5))) {
      assertThat(cipher.decrypt(cipher.encrypt(value))).isEqualTo(value);
    }
    byte[] damaged = cipher.encrypt(Value.of(0));
    damaged[damaged.length - 1] ^= 1;

    assertThat(Comparisons.order(contract(false), 0).compare(damaged, cipher.encrypt(Value.of(0))))
        .isZero();
    assertThatThrownBy(() -> cipher.decrypt(damaged))
        .isInstanceOf(InvalidCiphertextException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSearchFindsWholeTokensOfAnyLength(boolean plaintext) {
    String longToken = "x".repeat(500);
    String text = "New York,,ok," + longToken;

    assertThat(Stream.of("New York", "ok", longToken))
        .allMatch(token -> finds(plaintext, text, token));
    assertThat(Stream.of("New", "OK", "", "New York,", null))
        .noneMatch(token -> finds(plaintext, text, token));
    assertThat(finds(plaintext, null, "ok")).isFalse();
  }

  @Test
  void theLongestTextHasTheGreatestSizeOfItsColumn() {
    Column.Single column =
        Column.searchable(
            new KeyFamily(Scheme.SEARCH, "tags"), "tags", new ValueType.Textual(5), "");

    assertThat(new SearchCipher(KEY, column).encrypt(Value.from("a b c")))
        .hasSize(SingleForms.maxBytes(column, Scheme.SEARCH));
  }

  private static void assertRising(boolean plaintext, int place, Object... values) {
    DeviceContract contract = contract(plaintext);
    Column.Single column = COLUMNS.get(place);
    List<byte[]> bytes =
        Arrays.stream(values)
            .map(Value::from)
            .map(
                contract.schemeInForce(column) == Scheme.ORE
                    ? new OrderCipher(KEY, column)::encrypt
                    : column.codec()::encode)
            .toList();
    for (int i = 0; i < values.length; i++) {
      for (int j = 0; j < values.length; j++) {
        assertThat(
                Integer.signum(
                    Comparisons.order(contract, place).compare(bytes.get(i), bytes.get(j))))
            .isEqualTo(Integer.compare(i, j));
      }
    }
  }

  private static boolean finds(boolean plaintext, String text, String token) {
    Column.Single column = COLUMNS.get(3);
    SearchCipher cipher = new SearchCipher(KEY, column);
    return Comparisons.search(contract(plaintext), 3)
        .test(
            plaintext ? column.codec().encode(Value.from(text)) : cipher.encrypt(Value.from(text)),
            plaintext
                ? PlainConstants.encode(column, Value.from(token))
                : ByteString.copyFrom(cipher.searchToken(Value.from(token))));
  }

  private static DeviceContract contract(boolean plaintext) {
    return new DeviceContract(
        "readings",
        Topic.stream("app", "readings", 1),
        List.of(
            new DeviceContract.TypedField("kw", NUMBER),
            new DeviceContract.TypedField("ts", TIME),
            new DeviceContract.TypedField("tags", TEXT)),
        null,
        "ts",
        Duration.ofHours(1),
        List.<Column>copyOf(COLUMNS),
        plaintext);
  }
}

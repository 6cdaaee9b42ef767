package io.secstream.cli.internal.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesTableTest extends IntakeFixture {
  private static final String GOOD = "{'meter': 'a', 'ts': 'T0', 'kw': 1.5}";
  private static final String READING = "a|" + T0 + "|1.500";

  private static String json(String... lines) {
    return String.join("\n", lines).replace('\'', '"').replace("T0", T0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        GOOD,
        "\uFEFF\r\n " + GOOD + " \r\n\r\n{}\n{'kw': null, 'note': ''}\n",
        "{' KW ': '1,5', 'Ts': 1714557600, 'METER': '\\u0061'}",
        "{'x': {'kw': [9, {}]}, 'y': NaN, 'y': 1, 'meter': 'a', 'ts': 'T0', 'kw': 15e-1}"
      })
  void keysMatchLikeHeadersAndOthersAreIgnored(String text) {
    assertThat(read(json(text))).containsExactly(READING);
    assertThat(rejections).isEmpty();
  }

  @Test
  void aGzippedFileIsReadAlike() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(json(GOOD).getBytes(UTF_8));
    }
    assertThat(read(packed.toByteArray())).containsExactly(READING);
  }

  @Test
  void numbersKeepDigitsThatADoubleWouldLose() {
    value = Field.decimal("kw", 2);
    assertThat(
            read(
                json(
                    GOOD.replace("1.5", "9007199254740993.01"),
                    GOOD.replace("1.5", "1.00499999999999999999"))))
        .containsExactly("a|" + T0 + "|9007199254740993.01", "a|" + T0 + "|1.00");
  }

  @Test
  void nullAbsentEmptyAndMarkedValuesAreNull() {
    value = value.withColumn(FileColumn.byFieldName().withMissing(List.of("-200", "NaN")));
    assertThat(
            read(
                json(
                    "{'meter': 'a', 'ts': 'T0'}",
                    GOOD.replace("1.5", "null"),
                    GOOD.replace("1.5", "''"),
                    GOOD.replace("1.5", "NaN"),
                    GOOD.replace("1.5", "-2.0e2"))))
        .hasSize(5)
        .containsOnly("a|" + T0 + "|");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'meter': 'a', 'ts': 'T0', 'kw': 1            | cut short
          {'meter': 'a', 'ts': 'T0', 'kw': 1,5}         | near character
          {'meter': 'a', 'ts': 'T0'}{'meter': 'b'}      | text follows
          {'meter': 'a', 'ts': 'T0', 'kw': 1, 'KW': 2}  | occurs twice
          {'meter': 'a', 'ts': 'T0', 'kw': [1]}         | array or object
          {'meter': 'a', 'ts': 'T0', 'kw': true}        | not a number
          {'meter': 'a', 'ts': 'T0', 'kw': 1e999999999} | too long
          {'meter': '\\ud800', 'ts': 'T0'}              | surrogate
          {'event': 'restart'}                          | no device
          [1, 2]                                        | not a JSON object
          connection lost                               | not valid JSON
          """)
  void aBadLineIsRejectedEvenIfItIsTheFirst(String line, String reason) {
    assertThat(read(json(line, GOOD))).containsExactly(READING);
    assertThat(onlyReason()).contains(reason);
    assertThat(rejections.get(0).row()).isEqualTo(json(line));
    assertThat(rejectedLines()).containsExactly(1L);
  }

  @Test
  void aLineThatIsTooDeepOrTooLongIsRejected() {
    String deep = "{'x': " + "[".repeat(100_000) + "]".repeat(100_000) + "}";
    assertThat(read(json(deep, GOOD))).containsExactly(READING);
    assertThat(onlyReason()).contains("nested more than 64");
    assertThat(read(json("{'x': '" + "y".repeat(Lines.MAX_CHARS) + "'}", GOOD))).hasSize(1);
    assertThat(onlyReason()).contains("more than 1000000 characters");
  }

  @Test
  void aColumnIsAKeyAPathOrAListAndANumberMeansTheFieldsName() {
    meter = meter.withColumn(column(7));
    time = time.withColumn(FileColumn.named(List.of("day", "clock")));
    value = value.withColumn(FileColumn.named(List.of("data.power")));
    assertThat(
            read(
                json(
                    "{'meter': 'a', 'clock': '10:00', 'day': '1 May 2024', 'Data': {'power': 1.5}}")))
        .containsExactly(READING);
  }

  @Test
  void aKeyThatNoLineHasIsRefusedWithASuggestion() {
    assertThat(refusal(() -> read(json(GOOD.replace("kw", "kwh")))))
        .contains("no line has a key named 'kw' (did you mean 'kwh'?)", "`column`");
  }

  @Test
  void otherJsonIsRefusedWithTheWayToConvertIt() {
    assertThat(refusal(() -> read(json("[", GOOD + ",", GOOD, "]")))).contains("jq -c '.[]'");
    assertThat(refusal(() -> read(json("{", "  'meter': 'a'", "}")))).contains("jq -c .");
  }
}

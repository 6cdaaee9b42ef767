package io.secstream.cli.internal.intake;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThousandsTest extends IntakeFixture {
  private static String[] many(int count, String cell, String... others) {
    return Stream.concat(Collections.nCopies(count, cell).stream(), Stream.of(others))
        .toArray(String[]::new);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "1,234.5|1234.500",
        "1.234,5|1234.500",
        "-1 234,5|-1234.500",
        "1\u00A0234,5|1234.500",
        "1\u202F234\u2009567.5|1234567.500",
        "1'234.5|1234.500",
        "1’234’567,5|1234567.500",
        "12,34,567.5|1234567.500",
        "1,23,45,678|12345678.000",
        "1,234,567|1234567.000",
        "1.234.567|1234567.000",
        "12 345|12345.000",
        "−1,234.567|-1234.567"
      })
  void aNumberWithOneMeaningIsReadBetweenAnySeparators(String cell, String expected) {
    for (char separator : ",;\t|".toCharArray()) {
      assertThat(values(separator, cell)).containsExactly(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1,23.5", "1,2345.6", "1234,567.8", "0,123.4", "1.234.5", "1 234'567", "1,234,56"})
  void groupsThatAreNoThousandsAreRejected(String cell) {
    assertThat(values(';', cell, "1")).containsExactly("1.000");
    assertThat(onlyReason()).contains("do not stand between thousands");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1,234 | 12.5      | 1234.000
          1,234 | 2,500.5   | 1234.000
          1,234 | 1,000,000 | 1234.000
          1.234 | 12,5      | 1234.000
          1.234 | 2.500,5   | 1234.000
          1,234 | 2.500,5   | 1.234
          1.234 | 2 500.5   | 1.234
          """)
  void theOtherNumbersDecideADoubtfulOne(String doubtful, String other, String expected) {
    for (char separator : ",;".toCharArray()) {
      assertThat(values(separator, doubtful, other)).hasSize(2).startsWith(expected);
    }
  }

  @Test
  void theSettingDecidesWhatNoNumberDoes() {
    assertThat(refusal(() -> values(',', "1,234"))).contains("`decimal_mark` to point or comma");

    value = marked(value, FileColumn.DecimalMark.POINT);
    assertThat(values(',', "1,234", "1.234", "2,5")).containsExactly("1234.000", "1.234");
    assertThat(onlyReason()).contains("'2,5'", "which is the point");
    value = marked(value, FileColumn.DecimalMark.COMMA);
    assertThat(values(',', "1,234", "1.234")).containsExactly("1.234", "1234.000");
    assertThat(read("{\"meter\": \"m\", \"ts\": 0, \"kw\": 1.234}")).isEmpty();
    assertThat(onlyReason()).contains("which is the comma");
  }

  @Test
  void oneFieldsSettingServesThoseWithoutTheirOwn() {
    String text = "meter;ts;kw\n1,234;" + T0 + ";1,234\n";
    meter = marked(Field.integer("meter"), FileColumn.DecimalMark.POINT);

    assertThat(read(text)).containsExactly("1234|" + T0 + "|1234.000");
    value = marked(value, FileColumn.DecimalMark.COMMA);
    assertThat(read(text)).containsExactly("1234|" + T0 + "|1.234");
  }

  private static Field marked(Field field, FileColumn.DecimalMark mark) {
    return field.withColumn(FileColumn.byFieldName().withDecimalMark(mark));
  }

  @Test
  void anotherColumnDecidesToo() {
    meter = Field.integer("meter");
    value = Field.integer("kw");

    assertThat(read("meter;ts;kw\n7,0;" + T0 + ";1.234\n")).containsExactly("7|" + T0 + "|1234");
  }

  @Test
  void oneTypoDoesNotMakeThousandsOfAColumn() {
    assertThat(refusal(() -> values(',', many(5, "1.234", "2,5")))).contains("line 2", "'1.234'");
    assertThat(values(',', many(5, "1.234", "0.125", "0.250", "2,5"))).startsWith("1.234");
    assertThat(onlyReason()).contains("'2,5'", "decimal mark, which is the point");
  }

  @Test
  void aColumnThatLeavesItsThousandsUngroupedMakesADoubtfulNumberAStray() {
    assertThat(values(';', "2500.5", "1.5", "1,234")).containsExactly("2500.500", "1.500");
    assertThat(onlyReason()).contains("'1,234' may have decimals or a separator of thousands");
    assertThat(values(';', "2500,5", "1,5", "12.345")).endsWith("12345.000");
  }

  @Test
  void aColumnThatDisagreesWithItsFileKeepsItsDoubt() {
    assertThat(values(';', "1,5", "2,5", "3,5", "1,234.5", "1,234"))
        .containsExactly("1.500", "2.500", "3.500");
    assertThat(rejectedLines()).containsExactly(5L, 6L);
  }

  @Test
  void aPointInJsonNeverSeparatesThousandsOfADoubtfulNumber() {
    String line = "{\"meter\": \"m\", \"ts\": \"" + T0 + "\", \"kw\": %s}\n";

    assertThat(read(line.formatted("1.234") + line.formatted("\"2,5\"").repeat(200)))
        .hasSize(200)
        .containsOnly("m|" + T0 + "|2.500");
    assertThat(rejectedLines()).containsExactly(1L);
  }

  @Test
  void aMissingMarkIsComparedWithWhatTheNumberMeans() {
    value = value.withColumn(FileColumn.byFieldName().withMissing(List.of("-9999", "1")));

    assertThat(values(';', "-9,999", "-9,999.0", "1,000", "2,000.5"))
        .containsExactly("", "", "1000.000", "2000.500");
  }

  @Test
  void anUnquotedCommaRejectsItsRowEvenIfAnEmptyColumnHasRoomForTheRest() {
    assertThat(read("meter,ts,kw,note\na,T,1,234.5,\nb,T,2,\nc,T,3,,\n".replace("T", T0)))
        .containsExactly("b|" + T0 + "|2.000", "c|" + T0 + "|3.000");
    assertThat(onlyReason()).contains("5 cells for 4 columns");
  }
}

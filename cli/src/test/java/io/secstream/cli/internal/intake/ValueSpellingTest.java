package io.secstream.cli.internal.intake;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueSpellingTest extends IntakeFixture {
  @ParameterizedTest
  @CsvSource({
    "-1.5e1, -15.000", "+2E-3, 0.002", "-0.000000000, 0.000", ".5, 0.500", "7., 7.000",
    "1.0005, 1.001", "-1.0005, -1.001", "−3, -3.000", "1e-999, 0.000", "1.234, 1.234",
    "9223372036854775.807, 9223372036854775.807"
  })
  void numbersAreReadExactly(String cell, String expected) {
    assertThat(values(',', cell)).containsExactly(expected);
  }

  @Test
  void anIntRoundsHalfAwayFromZero() {
    value = Field.integer("kw");
    assertThat(values(',', "12.0", "2.5", "-2.5", "1e3")).containsExactly("12", "3", "-3", "1000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NaN",
        "-Infinity",
        "0x1F",
        "1f",
        "1e",
        "-",
        ".",
        "(5)",
        "5-",
        "10²",
        "#N/A",
        "1_0"
      })
  void whatIsNoNumberIsRejected(String cell) {
    assertThat(values(',', cell, "1")).containsExactly("1.000");
    assertThat(onlyReason()).startsWith("kw: '" + cell + "' is not a number");
  }

  @Test
  void anAccountantsNegativeNumberIsNotPassedOffAsMissing() {
    assertThat(values(';', "(1,234.50)", "41,25-")).isEmpty();
    assertThat(rejections).hasSize(2).allMatch(row -> row.reason().contains("minus sign first"));
  }

  @Test
  void giantNumbersAreRejectedWithAShortReason() {
    assertThat(values(',', "1e999999999", "1e-999999999", "9".repeat(900_000), "1e999")).isEmpty();
    assertThat(rejections).hasSize(4).allMatch(rejection -> rejection.reason().length() < 200);
  }

  @Test
  void theContractGivesTheReasonForAValueOutOfRange() {
    value = value.withRange(0, 50);
    assertThat(values(',', "50.1", "50")).containsExactly("50.000");
    assertThat(onlyReason()).isEqualTo("kw: 50.1 is outside the range 0 to 50");
  }

  @Test
  void oneClearDecimalCommaDecidesForTheWholeFile() {
    assertThat(values(';', "1,234", "7", "0,125")).containsExactly("1.234", "7.000", "0.125");
    assertThat(values(',', "1,234", "2,5")).containsExactly("1.234", "2.500");
  }

  @Test
  void aCommaThatMaySeparateThousandsIsNotGuessed() {
    assertThat(refusal(() -> values(';', "7", "1,234")))
        .contains("line 3", "'1,234'", "`decimal_mark`");
  }

  @Test
  void aPointBetweenSemicolonsOrTabsIsDoubtedUnlessAllHaveTheFieldsThreeDecimals() {
    assertThat(values(';', "1.200", "3.000")).containsExactly("1.200", "3.000");
    assertThat(refusal(() -> values(';', "1.200", "3"))).contains("'1.200'", "thousands");
    value = Field.integer("kw");
    assertThat(refusal(() -> values('\t', "1.200"))).contains("'1.200'", "thousands");
  }

  @Test
  void missingMarksAreComparedAsNumbersWhereTheyAreNumbers() {
    value =
        value
            .withRange(0, 9)
            .withColumn(FileColumn.byFieldName().withMissing(List.of("-200", "n/a")));
    assertThat(values(';', "-200", "-200,0", "-2e2", "n/a", "", "2.5"))
        .containsExactly("", "", "", "", "", "2.500");
  }

  @Test
  void booleansHaveSeveralSpellings() {
    value = Field.bool("kw");
    assertThat(values(',', "TRUE", "no", "1", "Off", "2"))
        .containsExactly("true", "false", "true", "false");
    assertThat(onlyReason()).contains("true or false");
  }

  @Test
  void textThatLooksLikeANumberStaysText() {
    value = Field.string("kw");
    assertThat(values(',', "007", "1,234", "NULL")).containsExactly("007", "1,234", "NULL");
  }

  @Test
  void anEnumTakesOnlyItsValues() {
    value = Field.enumeration("kw", List.of("CSH", "CRD"));
    assertThat(values(',', " CSH ", "cash")).containsExactly("CSH");
    assertThat(onlyReason()).contains("CSH, CRD");
  }
}
